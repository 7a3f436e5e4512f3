// Package locate finds the page and the section that a person or an agent names.
//
// [Page] and [Section] take a command's argument, which may be a title or a heading in any case, and
// fail with the nearest names. Links inside pages are resolved by package links instead.
package locate

import (
	"context"
	"path"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/page/terms"
	"wikitool/internal/query/search"
	"wikitool/internal/text/near"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// Page finds the page of "PAGE" or "PAGE#SECTION", by path, name, title or
// alias. It looks only in the snapshot, never on disk.
func Page(ctx context.Context, s *corpus.Snapshot, address string) (number int, section string, err error) {
	address = strings.TrimSpace(address)
	if inner, ok := strings.CutPrefix(address, "[["); ok {
		address, _, _ = strings.Cut(strings.TrimSuffix(inner, "]]"), "|")
	}
	if len(address) > search.MaxQuery {
		return 0, "", fault.Usage(fault.CodeNoSuchPage, "the page's name is longer than the limit of 4 KiB").Then("Give its path.")
	}
	// A name may hold a "#" itself, so the longest name that exists wins.
	name := address
	for end := len(address); end > 0; end = strings.LastIndexByte(name, '#') {
		name = address[:end]
		switch found := candidates(s, strings.TrimSpace(name)); len(found) {
		case 0:
		case 1:
			return found[0], strings.TrimSpace(strings.TrimPrefix(address[end:], "#")), nil
		default:
			return 0, "", fault.Usage(fault.CodeAmbiguousPage, "%q names %d pages: %s", name, len(found), plain.List(paths(s, found), 10)).
				Then("Give one of those paths.")
		}
	}
	missing := fault.Usage(fault.CodeNoSuchPage, "there is no page %q", plain.Clip(name, 200))
	if nearest := nearestPages(ctx, s, name); len(nearest) > 0 {
		return 0, "", missing.Then("The nearest are: %s", plain.List(nearest, 5))
	}
	return 0, "", missing.Then("Use search or list to find its path.")
}

func paths(s *corpus.Snapshot, pages []int) []relpath.Wiki {
	names := make([]relpath.Wiki, len(pages))
	for i, n := range pages {
		names[i] = s.Path(n)
	}
	return names
}

// candidates returns the pages that fit name in the most exact way that any does.
func candidates(s *corpus.Snapshot, name string) []int {
	file := relpath.Wiki(strings.TrimPrefix(path.Clean(name), "/"))
	if target, ok := s.Symlinks[file]; ok {
		file = target
	}
	if i, ok := s.Find(file); ok {
		return []int{i}
	}
	want := page.Fold(file)
	var byPath, bySuffix, byTitle, byAlias, byField []int
	for i := range s.Len() {
		folded := page.Fold(s.Path(i))
		if bare := page.TrimExt(folded); folded == want || bare == want {
			if page.TrimExt(s.Path(i)) == file && len(byPath) > 0 && page.TrimExt(s.Path(byPath[0])) != file {
				byPath = nil
			}
			byPath = append(byPath, i)
		} else if strings.HasSuffix(folded, "/"+want) || strings.HasSuffix(bare, "/"+want) {
			bySuffix = append(bySuffix, i)
		}
	}
	s.Postings(terms.NameKey(name), nil, func(i int, _ terms.Term) {
		same := func(other string) bool { return page.Fold(other) == page.Fold(name) }
		if p := s.Page(i); same(p.Title) {
			byTitle = append(byTitle, i)
		} else if slices.ContainsFunc(p.Aliases, same) {
			byAlias = append(byAlias, i)
		} else if name != "" && same(p.DeclaredName()) {
			byField = append(byField, i)
		}
	})
	for _, found := range [...][]int{byPath, bySuffix, byTitle, byAlias, byField} {
		if len(found) > 0 {
			return slices.Sorted(slices.Values(found))
		}
	}
	return nil
}

func nearestPages(ctx context.Context, s *corpus.Snapshot, name string) []relpath.Wiki {
	names := make([]string, s.Len())
	for i := range names {
		names[i] = page.Name(s.Path(i))
	}
	closest := near.Closest(page.Name(name), names)
	var found []int
	for i, n := range names {
		if slices.Contains(closest, n) {
			found = append(found, i)
		}
	}
	words := strings.NewReplacer("-", " ", "_", " ", `"`, " ").Replace(page.Name(name))
	if res, err := search.Run(ctx, s, search.Request{Text: words, Wanted: 5}); err == nil && strings.TrimSpace(words) != "" {
		for _, h := range res.Hits[:min(len(res.Hits), 5)] {
			if !slices.Contains(found, h.Page) {
				found = append(found, h.Page)
			}
		}
	}
	return paths(s, found[:min(len(found), 5)])
}

// Section finds a section by its anchor, its heading's text in any case, or a
// path of headings joined by "#", "/", ">" or ".".
func Section(p *page.Page, name string) (int, error) {
	anchors := p.Anchors()
	if i, ok := anchors.Find(name); ok && i != page.NoSection {
		return i, nil
	}
	for _, separator := range [...]string{">", "/", "."} {
		steps := strings.Split(name, separator)
		for i := range steps {
			steps[i] = strings.TrimSpace(steps[i])
		}
		if i, ok := anchors.FindPath(steps); ok {
			return i, nil
		}
	}
	words := page.Hyphenate(name)
	hasThoseWords := func(s page.Section) bool { return page.Hyphenate(s.Title) == words }
	if i := slices.IndexFunc(p.Sections, hasThoseWords); i >= 0 && words != "" {
		return i, nil
	}
	var known []string
	for _, s := range p.Sections {
		known = append(known, s.Anchor)
	}
	alike := slices.DeleteFunc(slices.Clone(known), func(anchor string) bool { return !strings.Contains(anchor, page.Slug(name)) })
	missing := fault.Usage(fault.CodeNoSuchSection, "%s has no section %q%s", p.Path, plain.Clip(name, 200), near.Hint(page.Slug(name), known))
	if len(known) == 0 {
		return 0, missing.Then("The page has no headings; leave the section out.")
	}
	if len(alike) > 0 && len(alike) < len(known) {
		return 0, missing.Then("The nearest of its %d anchors: %s", len(known), plain.List(alike, 10))
	}
	return 0, missing.Then("Its anchors are: %s", plain.List(known, 40))
}
