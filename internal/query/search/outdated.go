package search

import (
	"cmp"
	"slices"

	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/page/dialect"
	"wikitool/internal/page/terms"
	"wikitool/internal/query/links"
	"wikitool/internal/text/relpath"
)

// Outdated says why a page should no longer be relied on.
type Outdated struct {
	Status page.Status
	// Successors are the numbers of the pages that replace it, as far as the wiki names them.
	Successors []int
	// isOldVersion is true for a site's copy of an earlier version. It ranks below its successor even if the query is its name.
	isOldVersion bool
}

// findOutdated returns the pages that are marked as out of date, or that another page says it replaces.
func findOutdated(s *corpus.Snapshot) map[int]Outdated {
	outdated := map[int]Outdated{}
	s.Postings(terms.StatusKey, nil, func(n int, t terms.Term) { outdated[n] = Outdated{Status: page.Status(t.Count)} })
	markArchivedVersions(s, outdated)
	var naming []int
	s.Postings(terms.SuccessionKey, nil, func(n int, _ terms.Term) { naming = append(naming, n) })
	if len(naming) == 0 {
		return outdated
	}
	slices.Sort(naming)
	graph := links.Unresolved(s)
	targetOf := func(from int, ref page.Ref) (int, bool) {
		n, isPage := s.Find(graph.Resolver.Resolve(s.Path(from), ref).File)
		return n, isPage && n != from
	}
	replace := func(old, successor int) {
		o := outdated[old]
		if o.Status == page.Current {
			o.Status = page.Superseded
		}
		if !slices.Contains(o.Successors, successor) {
			o.Successors = append(o.Successors, successor)
		}
		outdated[old] = o
	}
	for _, n := range naming {
		for _, ref := range s.Page(n).Successors() {
			if successor, ok := targetOf(n, ref); ok {
				replace(n, successor)
			}
		}
	}
	for _, n := range naming {
		for _, ref := range s.Page(n).Predecessors() {
			if old, ok := targetOf(n, ref); ok {
				replace(old, n)
			}
		}
	}
	return outdated
}

// markArchivedVersions adds the pages that a site keeps of its earlier versions. The same page of the current version replaces each.
func markArchivedVersions(s *corpus.Snapshot, outdated map[int]Outdated) {
	if !slices.ContainsFunc(s.Sites.All(), func(site *dialect.Site) bool { return site.CurrentVersion != "" }) {
		return
	}
	for n := range s.Len() {
		site := s.Sites.Of(s.Path(n))
		if site == nil || site.CurrentVersion == "" {
			continue
		}
		archived := Outdated{Status: cmp.Or(outdated[n].Status, page.Archived), isOldVersion: true}
		stem := s.Sites.WikiPath(site.CurrentVersion + page.TrimExt(s.Sites.RepoPath(s.Path(n)))[len(site.Folder):])
		for _, extension := range page.Extensions() {
			if current, isPage := s.Find(stem + relpath.Wiki(extension)); isPage {
				archived.Successors = []int{current}
			}
		}
		outdated[n] = archived
	}
}

// liftSuccessors moves each hit that replaces a better one up to just before it. What found the old
// page is a reason to read the new one, however little of the query that has. The hits are in order.
func liftSuccessors(hits []Hit, outdated map[int]Outdated) []Hit {
	waiting := map[int]Hit{}
	isSuccessor := map[int]bool{}
	for _, o := range outdated {
		for _, n := range o.Successors {
			isSuccessor[n] = true
		}
	}
	if len(isSuccessor) == 0 {
		return hits
	}
	for _, h := range hits {
		if isSuccessor[h.Page] {
			waiting[h.Page] = h
		}
	}
	ordered := make([]Hit, 0, len(hits))
	// place puts the successors of a page, and theirs, before it. Each is taken from waiting once, so a circle ends.
	var place func(h Hit, successors []int)
	place = func(h Hit, successors []int) {
		for _, n := range successors {
			successor, isWaiting := waiting[n]
			if isWaiting && (successor.nameMatch >= h.nameMatch || outdated[h.Page].isOldVersion) {
				delete(waiting, n)
				successor.Score = h.Score
				place(successor, outdated[n].Successors)
			}
		}
		ordered = append(ordered, h)
	}
	for _, h := range hits {
		if _, isWaiting := waiting[h.Page]; isWaiting || !isSuccessor[h.Page] {
			delete(waiting, h.Page)
			place(h, outdated[h.Page].Successors)
		}
	}
	return ordered
}
