package edit

import (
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

// followMove returns the change that keeps each flag naming the page, the file or the folder that it did.
func followMove(ctx context.Context, before, after *corpus.Snapshot, moved func(relpath.Wiki) relpath.Wiki) flagChange {
	return func(a listblock.Argument) string {
		if a.Flag == listblock.Folder || a.Flag == "path" {
			return followFolder(a.Value, moved)
		}
		if !slices.Contains([]string{"links-to", "linked-from", "mentions", "similar"}, a.Flag) {
			return a.Value
		}
		number, section, err := locate.Page(ctx, before, a.Value)
		if err != nil {
			return string(moved(relpath.Wiki(a.Value)))
		}
		want := moved(before.Path(number))
		if now, _, err := locate.Page(ctx, after, a.Value); err == nil && after.Path(now) == want {
			return a.Value
		}
		return strings.TrimSuffix(string(want)+"#"+section, "#")
	}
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
