package edit

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"wikitool/gates"
	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/query/listblock"
	"wikitool/internal/query/locate"
	"wikitool/internal/text/relpath"
)

// A list block names pages, folders and tags in its flags. If those kept an old name, the next fix would empty the list.

// flagChange returns the value that an argument of a list block must have.
type flagChange func(listblock.Argument) string

// listFlagEdits returns the edits that make a change to the flags of a page's list blocks.
func listFlagEdits(p *page.Page, change flagChange) []page.Edit {
	var edits []page.Edit
	for _, block := range p.ListBlocks {
		arguments, _ := listblock.Arguments(block.Flags) // lint reports flags that cannot be read
		for _, a := range arguments {
			if value := change(a); value != a.Value {
				a.Value = value
				edits = append(edits, page.Edit{Start: block.FlagsStart + a.Start, End: block.FlagsStart + a.End, Text: a.String()})
			}
		}
	}
	return edits
}

func (c *changeSet) rewriteListFlags(ctx context.Context, change flagChange) error {
	after, err := c.snapshotAfter(ctx)
	if err != nil {
		return err
	}
	for i := range after.Len() {
		file := after.Path(i)
		edits := listFlagEdits(after.Page(i), change)
		if len(edits) == 0 || c.protects(file, gates.Modified) {
			continue
		}
		text, err := c.textOf(file)
		if err != nil {
			return err
		}
		if err := c.set(file, page.Apply(text, edits)); err != nil {
			return err
		}
	}
	return nil
}

// relationTest matches a relation that is written as a test of --where, up to its subject.
var relationTest = page.NewPattern("", `^(?:--[a-z-]+|links[-_]to|linked[-_]from) *[=!]?= *`)

// followMove returns the change that keeps each flag naming the page, the section, the file or the folder that it did.
func followMove(ctx context.Context, before, after *corpus.Snapshot, destination func(place) place) flagChange {
	moved := func(file relpath.Wiki) relpath.Wiki {
		return destination(place{file: file, section: page.NoSection}).file
	}
	follow := func(address string) string {
		old, isPage := placeOf(ctx, before, address)
		if !isPage {
			return string(moved(relpath.Wiki(address)))
		}
		want := destination(old)
		if now, _ := placeOf(ctx, after, address); now == want {
			return address
		}
		if number, isPage := after.Find(want.file); isPage && want.section != page.NoSection && want.section < len(after.Page(number).Sections) {
			section := after.Page(number).Sections[want.section]
			return string(want.file) + "#" + cmp.Or(section.Anchor, section.Title)
		}
		return string(want.file)
	}
	return func(a listblock.Argument) string {
		switch test, isRelation := relationTest.First(a.Value); {
		case a.Flag == listblock.Folder, a.Flag == "path":
			return followFolder(a.Value, moved)
		case slices.Contains([]string{"links-to", "linked-from", "mentions", "similar"}, a.Flag):
			return follow(a.Value)
		case a.Flag == "where" && isRelation:
			return test.Text(0) + follow(a.Value[test.End(0):])
		}
		return a.Value
	}
}

func placeOf(ctx context.Context, s *corpus.Snapshot, address string) (at place, isPage bool) {
	number, name, err := locate.Page(ctx, s, address)
	if err != nil {
		return place{}, false
	}
	at = place{file: s.Path(number), section: page.NoSection}
	if name != "" {
		at.section, err = locate.Section(s.Page(number), name)
	}
	return at, err == nil
}

// followListFlags keeps the flags of list blocks naming what a reshaping has moved.
func (r *reshaping) followListFlags(ctx context.Context) error {
	after, err := r.snapshotAfter(ctx)
	if err != nil {
		return err
	}
	return r.rewriteListFlags(ctx, followMove(ctx, r.snapshot, after, func(old place) place { return r.destination(old, "", page.Ref{}) }))
}

// followFolder moves the part of a glob that is a plain path.
func followFolder(pattern string, moved func(relpath.Wiki) relpath.Wiki) string {
	end := len(pattern)
	if wildcard := strings.IndexAny(pattern, "*?[{"); wildcard >= 0 {
		end = strings.LastIndexByte(pattern[:wildcard], '/') + 1
	}
	folder := strings.TrimSuffix(pattern[:end], "/")
	return string(moved(relpath.Wiki(folder))) + pattern[len(folder):]
}
