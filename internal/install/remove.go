package install

import (
	"context"
	"maps"
	"slices"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/jsonedit"
	"wikitool/internal/plain"
)

// Remove takes out what was installed for components, and leaves whatever has been changed since.
func Remove(ctx context.Context, o Options) (*Result, error) {
	t, err := openTarget(ctx, o.Target)
	if err != nil {
		return nil, err
	}
	defer t.unlock()
	res := &Result{Status: Removed, Target: t.dir, Risks: []Risk{}, Files: []string{}}
	for _, name := range o.IDs {
		all := slices.Sorted(maps.Keys(t.record.Components))
		ids := slices.DeleteFunc(slices.Clone(all), func(id string) bool { return id != name && !strings.HasSuffix(id, "/"+name) })
		if len(ids) != 1 {
			return nil, fault.Usage("no-such-component", "%q names %d of the components installed in %s", name, len(ids), t.dir).
				Then("Installed are: %s", plain.List(all, 30))
		}
		res.Components = append(res.Components, Choice{ids[0], "asked for"})
		if err := t.remove(ids[0], res); err != nil {
			return nil, err
		}
	}
	if res.Files = append(res.Files, slices.Sorted(maps.Keys(t.planned))...); o.DryRun {
		res.Status = Planned
		return res, nil
	}
	return res, t.commit()
}

func (t *target) remove(id string, res *Result) error {
	entry := t.record.Components[id]
	delete(t.record.Components, id)
	for _, file := range slices.Sorted(maps.Keys(entry.Files)) {
		switch now, err := t.read(file); {
		case err != nil:
			return err
		case now == nil || t.ownedByOther(file, id):
		case hash(now) == entry.Files[file]:
			t.planned[file] = content{}
		default:
			res.Notes = append(res.Notes, file+" has been changed since, and stays")
		}
	}
	if now, err := t.read(entry.SettingsFile); entry.SettingsFile == "" || now == nil && err == nil {
		return nil
	}
	return t.settings(entry.SettingsFile, func(doc *jsonedit.Document) (err error) {
		for _, leaf := range entry.Settings {
			switch {
			case err != nil || len(leaf.Path) == 0 || t.sharedLeaf(leaf, id):
			case leaf.Item:
				err = doc.DeleteItem(leaf.Value, leaf.Path...)
			case jsonedit.Equal(doc.Get(leaf.Path...), leaf.Value):
				err = doc.Delete(leaf.Path...)
			}
		}
		for _, made := range slices.Backward(entry.Made) {
			if value := string(doc.Get(made...)); err == nil && len(made) > 0 && (value == "{}" || value == "[]") {
				err = doc.Delete(made...)
			}
		}
		return err
	})
}
