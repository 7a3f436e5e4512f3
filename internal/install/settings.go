package install

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"wikitool/internal/jsonedit"
	"wikitool/internal/skills"
)

// setting is a value that an install put into a settings file.
type setting struct {
	skills.Leaf
	// Replaced is the user's own value, which a forced install overwrote and a removal puts back.
	Replaced json.RawMessage `json:"replaced,omitempty"`
}

func (s setting) is(leaf skills.Leaf) bool {
	return slices.Equal(s.Path, leaf.Path) && jsonedit.Equal(s.Value, leaf.Value)
}

func (c *installed) nameOf(leaf skills.Leaf) string {
	return strings.Join(leaf.Path, ".") + " in " + c.SettingsFile
}

// sharedWith returns another component's record of the same value, if there is one.
func (t *target) sharedWith(leaf skills.Leaf, id string) (setting, bool) {
	for other, c := range t.record.Components {
		if i := slices.IndexFunc(c.Settings, func(s setting) bool { return s.is(leaf) }); i >= 0 && other != id {
			return c.Settings[i], true
		}
	}
	return setting{}, false
}

// present returns what stands in a leaf's place, or nil. In a list that is an equal
// item, or else a hook that runs the same command, which is the leaf after an edit.
func present(doc *jsonedit.Document, leaf skills.Leaf) json.RawMessage {
	if !leaf.Item {
		return doc.Get(leaf.Path...)
	}
	type command struct{ Command string }
	commands := func(item json.RawMessage) []command {
		var hook struct{ Hooks []command }
		_ = json.Unmarshal(item, &hook) // an item that is no hook has none
		return slices.DeleteFunc(hook.Hooks, func(c command) bool { return c.Command == "" })
	}
	var edited json.RawMessage
	for _, item := range doc.Items(leaf.Path...) {
		if jsonedit.Equal(item, leaf.Value) {
			return item
		}
		if slices.ContainsFunc(commands(item), func(c command) bool { return slices.Contains(commands(leaf.Value), c) }) {
			edited = item
		}
	}
	return edited
}

// swap replaces the value from with the value to, in a leaf's place. Either may be nil.
func swap(doc *jsonedit.Document, leaf skills.Leaf, from, to json.RawMessage) (err error) {
	switch {
	case !leaf.Item && to == nil:
		return doc.Delete(leaf.Path...)
	case !leaf.Item:
		return doc.Set(to, leaf.Path...)
	case from != nil:
		err = doc.DeleteItem(from, leaf.Path...)
	}
	if err == nil && to != nil {
		_, err = doc.Append(to, leaf.Path...)
	}
	return err
}

// merge puts a component's settings into a file, in place of those of its earlier version.
func (in *installer) merge(doc *jsonedit.Document, id string, leaves []skills.Leaf) error {
	entry := in.record.Components[id]
	before := entry.Settings
	dropped := slices.DeleteFunc(slices.Clone(before), func(s setting) bool { return slices.ContainsFunc(leaves, s.is) })
	if _, err := in.unmerge(doc, id, entry, dropped); err != nil {
		return err
	}
	// One component may run the same command for several matchers, so its own items are never taken for edits.
	own := func(item json.RawMessage) bool {
		return slices.ContainsFunc(leaves, func(l skills.Leaf) bool { return l.Item && jsonedit.Equal(l.Value, item) })
	}
	entry.Settings = nil
	for _, leaf := range leaves {
		for n := 1; n < len(leaf.Path) || leaf.Item && n == len(leaf.Path); n++ {
			if doc.Get(leaf.Path[:n]...) == nil {
				entry.Made = append(entry.Made, leaf.Path[:n])
			}
		}
		record, recorded := in.sharedWith(leaf, id)
		if i := slices.IndexFunc(before, func(s setting) bool { return s.is(leaf) }); i >= 0 {
			record, recorded = before[i], true
		}
		old := present(doc, leaf)
		same := old != nil && jsonedit.Equal(old, leaf.Value)
		if leaf.Item && !same && (!recorded || own(old)) {
			old = nil
		}
		if !same {
			if old != nil {
				in.res.Replaced, record.Replaced = append(in.res.Replaced, entry.nameOf(leaf)), old
			}
			if err := swap(doc, leaf, old, leaf.Value); err != nil {
				return err
			}
		}
		// An equal value that was there before is the user's, and a removal must leave it.
		if !same || recorded {
			entry.Settings = append(entry.Settings, setting{leaf, record.Replaced})
		}
	}
	return nil
}

// unmerge takes settings out of a file, and names those that stay because they were changed.
func (t *target) unmerge(doc *jsonedit.Document, id string, entry *installed, settings []setting) (changed []string, err error) {
	for _, s := range settings {
		if _, shared := t.sharedWith(s.Leaf, id); shared || len(s.Path) == 0 {
			continue
		}
		if now := present(doc, s.Leaf); jsonedit.Equal(now, s.Value) {
			err = cmp.Or(err, swap(doc, s.Leaf, now, s.Replaced))
		} else if now != nil {
			changed = append(changed, entry.nameOf(s.Leaf))
		}
	}
	for _, made := range slices.Backward(entry.Made) {
		if value := string(doc.Get(made...)); len(made) > 0 && (value == "{}" || value == "[]") {
			err = cmp.Or(err, doc.Delete(made...))
		}
	}
	return changed, err
}
