package edit

import (
	"context"
	"maps"
	"slices"
	"strings"

	"wikitool/gates"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/page/markdown"
	"wikitool/internal/query/listblock"
	"wikitool/internal/text/near"
)

// tagRename is a tag's old name and its new one.
type tagRename struct{ from, to string }

// apply returns the name that a tag gets. One that is nested under the old tag keeps its own parts.
func (t tagRename) apply(tag string) (renamed string, isAffected bool) {
	depth := strings.Count(t.from, "/") + 1
	parts := strings.SplitN(tag, "/", depth+1)
	if len(parts) < depth || page.Fold(strings.Join(parts[:depth], "/")) != page.Fold(t.from) {
		return tag, false
	}
	return strings.Join(append([]string{t.to}, parts[depth:]...), "/"), true
}

// applyToItem is apply for an item of a field, which may have a hash, or be several tags with commas between.
func (t tagRename) applyToItem(item string) string {
	tags := strings.Split(item, ",")
	for i, written := range tags {
		tag := strings.TrimPrefix(strings.TrimSpace(written), "#")
		if renamed, isAffected := t.apply(tag); isAffected {
			tags[i] = strings.Replace(written, tag, renamed, 1)
		}
	}
	return strings.Join(tags, ",")
}

// RenameTag renames a tag and those nested under it, in fields, in the text and in the flags of list blocks.
func RenameTag(ctx context.Context, o Options, from, to string) (*Moved, error) {
	clean := func(tag string) string { return strings.Trim(strings.TrimPrefix(strings.TrimSpace(tag), "#"), "/") }
	t := tagRename{from: clean(from), to: clean(to)}
	if t.from == "" || t.to == "" || strings.ContainsAny(t.to, ",\r\n") {
		return nil, fault.Usage(fault.CodeUsage, "a tag needs a name, without a comma").Then("Write `wikitool mv --tag OLD NEW`, without the hash.")
	}
	return withEditor(ctx, o, func(e *editor) (*Moved, error) {
		r, err := e.newReshaping(ctx)
		if err != nil {
			return nil, err
		}
		return r.moved, r.renameTag(ctx, t)
	})
}

func (r *reshaping) renameTag(ctx context.Context, t tagRename) error {
	known := map[string]bool{}
	isFound := false
	for _, p := range r.before.Pages() {
		hasTag := false
		for _, tag := range p.Tags {
			known[tag] = true
			_, isAffected := t.apply(tag)
			hasTag = hasTag || isAffected
		}
		if !hasTag {
			continue
		}
		isFound = true
		if err := r.renameTagIn(p, t); err != nil {
			return err
		}
	}
	if !isFound {
		return fault.Usage(fault.CodeNoSuchTag, "no page has the tag %q%s", t.from, near.Hint(t.from, slices.Collect(maps.Keys(known)))).
			Then("`wikitool list --count-by tags` shows those in use.")
	}
	// A tag in a heading is a part of its anchor.
	if err := r.relink(ctx); err != nil {
		return err
	}
	if err := r.rewriteListFlags(ctx, t.applyToFlag); err != nil {
		return err
	}
	if err := r.check(ctx); err != nil {
		return err
	}
	return r.save(ctx)
}

func (r *reshaping) renameTagIn(p *page.Page, t tagRename) error {
	// What may not be renamed may not lose a line either.
	if r.protects(p.Path, gates.Renamed) {
		r.res.skip(p.Path, "%s is protected, so it keeps the old tag", p.Path)
		return nil
	}
	if p.Unreadable != "" {
		r.res.skip(p.Path, "%s keeps the old tag: %s", p.Path, p.Unreadable)
		return nil
	}
	d, err := r.open(p.Path)
	if err != nil {
		return err
	}
	d, err = r.renameTagInText(d, t)
	if err != nil {
		return err
	}
	key := d.Fields.Get("tags", "tag", "keywords").Key
	old := itemsOf(d, key).values()
	for i, item := range slices.Backward(old) {
		renamed := t.applyToItem(item)
		// A page that has both tags ends with one.
		staysAsThat := func(other string) bool { return sameItem(other, renamed) && t.applyToItem(other) == other }
		switch {
		case renamed == item:
		case slices.ContainsFunc(old, staysAsThat):
			d, err = r.withoutItem(d, key, i)
		default:
			d, err = r.withItemReplaced(d, key, i, renamed)
		}
		if err != nil {
			return err
		}
	}
	return r.set(p.Path, d.Text)
}

func (r *reshaping) renameTagInText(d *document, t tagRename) (*document, error) {
	if page.SyntaxOf(d.Path) != page.Markdown {
		return d, nil
	}
	scan := markdown.Scan(d.Path, d.Text, r.snapshot.ParseOptions(d.Path))
	var edits []page.Edit
	for _, at := range scan.TagsInText {
		renamed, isAffected := t.apply(d.Text[at.Start:at.End])
		if !isAffected {
			continue
		}
		if !markdown.IsTag(renamed) {
			return nil, fault.Usage(fault.CodeUsage, "%s:%d has the tag in its text, where #%s would be none", d.Path, scan.Lines.Line(at.Start), renamed).
				Then("Nothing was written. Choose a name with a letter, and no signs but _ - /.")
		}
		edits = append(edits, page.Edit{Start: at.Start, End: at.End, Text: renamed})
	}
	return r.parse(d.Path, page.Apply(d.Text, edits)), nil
}

func (t tagRename) applyToFlag(a listblock.Argument) string {
	if a.Flag == "tag" {
		return t.applyToItem(a.Value)
	}
	for _, test := range []string{"tags=", "tags==", "tags!="} {
		if tag, isOfTags := strings.CutPrefix(a.Value, test); a.Flag == "where" && isOfTags && t.applyToItem(tag) != tag {
			return test + t.applyToItem(tag)
		}
	}
	return a.Value
}
