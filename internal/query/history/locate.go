package history

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/query/locate"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// Located is a page that a user has named.
type Located struct {
	Target
	// MovedTo is the page's latest name, if the user gave one that it has lost.
	MovedTo relpath.Wiki
}

// Locate finds the page of "PAGE" or "PAGE#SECTION" among those that the wiki has now, and else among those that it has had.
func (h *History) Locate(now *corpus.Snapshot, address string) (Located, error) {
	number, section, errNow := locate.Page(h.ctx, now, address)
	readings := readingsOf(address)
	// exact is the first that could be a page's very path, or zero.
	var exact Target
	if i := slices.IndexFunc(readings, func(t Target) bool { return h.isPage(h.repoPath(t.Path)) }); i >= 0 {
		exact = readings[i]
	}
	var current Located
	if errNow == nil {
		current.Target = Target{Path: now.Path(number), Section: section}
		// The path of a deleted page must not be taken for a namesake in some folder.
		if exact.Path == "" || exact.Path == current.Path {
			return current, nil
		}
	}
	gone, err := h.formerPages(now, exact.Path)
	if err != nil {
		return Located{}, err
	}
	for _, reading := range readings {
		hasThatPath := func(p formerPage) bool { return p.Path == reading.Path || page.TrimExt(p.Path) == reading.Path }
		found := slices.DeleteFunc(slices.Clone(gone), func(p formerPage) bool { return !hasThatPath(p) })
		if len(found) == 0 && fault.Is(errNow, fault.CodeNoSuchPage) {
			found, err = h.thoseCalled(string(reading.Path), gone)
		}
		if err != nil {
			return Located{}, err
		}
		if len(found) > 0 {
			return theOnly(found, reading)
		}
	}
	return current, errNow
}

// readingsOf returns the ways to divide an address. A name may hold a "#" itself, so the longest comes first.
func readingsOf(address string) []Target {
	const most = 10
	var readings []Target
	for end := len(address); end > 0 && len(readings) < most; end = strings.LastIndexByte(address[:end], '#') {
		name := strings.TrimPrefix(path.Clean(strings.TrimSpace(address[:end])), "/")
		readings = append(readings, Target{Path: relpath.Wiki(name), Section: strings.TrimSpace(strings.TrimPrefix(address[end:], "#"))})
	}
	return readings
}

func theOnly(found []formerPage, named Target) (Located, error) {
	if len(found) == 1 {
		found[0].Section = named.Section
		return found[0].Located, nil
	}
	paths := make([]relpath.Wiki, len(found))
	for i, p := range found {
		paths[i] = p.Path
	}
	return Located{}, fault.Usage(fault.CodeAmbiguousPage, "%q names %d former pages: %s", named.Path, len(found), plain.List(paths, 10)).
		Then("Give one of those paths.")
}

// formerPage is a name that a page has had, with its last content.
type formerPage struct {
	Located
	blob plumbing.Hash
}

// formerPages lists the names that the wiki has lost, the latest first. It stops at the wanted one.
func (h *History) formerPages(now *corpus.Snapshot, wanted relpath.Wiki) ([]formerPage, error) {
	if h.Head.IsZero() {
		return nil, nil
	}
	var gone []formerPage
	// latest has each lost name that has been seen, with what the page is called now, or "".
	latest := map[relpath.Wiki]relpath.Wiki{}
	note := func(file relpath.Repo, blob plumbing.Hash, movedTo relpath.Repo) {
		name := h.wikiPath(file)
		if _, seen := latest[name]; seen || !h.isPage(file) || now.HasFile(name) {
			return
		}
		latest[name] = ""
		if movedTo != "" && h.isPage(movedTo) {
			latest[name] = cmp.Or(latest[h.wikiPath(movedTo)], h.wikiPath(movedTo))
		}
		gone = append(gone, formerPage{Located: Located{Target: Target{Path: name}, MovedTo: latest[name]}, blob: blob})
	}
	w, err := h.newWalk(h.Head, plumbing.ZeroHash)
	if err != nil {
		return nil, err
	}
	// A deletion need not be committed yet.
	committed, err := h.diffTrees("", plumbing.ZeroHash, w.steps[h.Head].Tree)
	if err != nil {
		return nil, err
	}
	for _, f := range committed {
		note(f.Path, f.After, "")
	}
	for s, err := range w.ownCommits() {
		if _, found := latest[wanted]; found || err != nil {
			return gone, err
		}
		for _, f := range s.Files {
			if f.From != "" {
				note(f.From, f.Before, f.Path)
			} else if f.After.IsZero() {
				note(f.Path, f.Before, "")
			}
		}
	}
	return gone, nil
}

// thoseCalled returns the former pages that have a name, in any case and in any folder, or else that title or alias.
func (h *History) thoseCalled(name string, gone []formerPage) ([]formerPage, error) {
	want := page.Fold(name)
	var found []formerPage
	add := func(p formerPage) {
		// A page that has moved twice is still one page.
		isSame := func(other formerPage) bool { return cmp.Or(other.MovedTo, other.Path) == cmp.Or(p.MovedTo, p.Path) }
		if !slices.ContainsFunc(found, isSame) {
			found = append(found, p)
		}
	}
	for _, p := range gone {
		if folded := "/" + page.Fold(p.Path); strings.HasSuffix(folded, "/"+want) || strings.HasSuffix(page.TrimExt(folded), "/"+want) {
			add(p)
		}
	}
	if len(found) > 0 {
		return found, nil
	}
	for _, p := range gone {
		v, err := h.version(h.repoPath(p.Path), p.blob)
		if err != nil {
			return nil, err
		}
		isWanted := func(title string) bool { return page.Fold(title) == want }
		if strings.Contains(page.Fold(v.Text), want) && (isWanted(v.Page().Title) || slices.ContainsFunc(v.Page().Aliases, isWanted)) {
			add(p)
		}
	}
	return found, nil
}
