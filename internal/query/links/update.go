package links

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/corpus/cache"
	"wikitool/internal/page"
	"wikitool/internal/page/dialect"
	"wikitool/internal/parallel"
	"wikitool/internal/text/relpath"
)

// Update returns the graph of a snapshot, given that of an earlier one, which may be nil. It reads
// only the pages that have changed, and those that looked up a name which has come or gone.
func Update(ctx context.Context, s *corpus.Snapshot, old *cache.Links) (*Graph, error) {
	g := Unresolved(s)
	g.kept = &cache.Links{Signature: signature(s), Files: s.Files, Pages: make([]cache.PageLinks, s.Len())}
	if old == nil || old.Signature != g.kept.Signature {
		old = &cache.Links{}
	}
	u := &update{Graph: g, old: old, changedNames: map[uint32]bool{}}
	u.matchPages()
	u.matchFiles()
	// All the aliases and addresses must be known before any link is resolved.
	if err := parallel.For(ctx, s.Len(), func(_, i int) { u.takeNames(i) }); err != nil {
		return nil, err
	}
	u.matchNames()
	digesters := make([]cache.Digester, parallel.Workers())
	if err := parallel.For(ctx, s.Len(), func(worker, i int) { u.takeLinks(i, &digesters[worker]) }); err != nil {
		return nil, err
	}
	sameLinks := func(a, b cache.PageLinks) bool { return a.Digest == b.Digest && a.Title == b.Title }
	if len(u.changedNames) == 0 && old.Signature != "" && slices.EqualFunc(old.Pages, g.kept.Pages, sameLinks) {
		g.kept = old
	}
	return g, nil
}

// Kept returns what the next Update starts from. That is what the last one was given if nothing has changed.
func (g *Graph) Kept() *cache.Links { return g.kept }

func signature(s *corpus.Snapshot) string {
	cfg := &s.Config
	return fmt.Sprintf("%s %#v %q %q %s %s", corpus.Signature(cfg), cfg.Links, cfg.Sources, s.Symlinks, s.Ignored().Signature(), s.Sites.Signature())
}

type update struct {
	*Graph
	old *cache.Links
	// before holds each page as it was, or nil for a new one.
	before []*cache.PageLinks
	// numberNow holds the present number of each old page, or NoPage.
	numberNow   []int
	isReordered bool
	// changedNames holds the hashes of those for which a look-up may give another answer.
	changedNames map[uint32]bool
}

func (u *update) matchPages() {
	u.before = make([]*cache.PageLinks, u.Snapshot.Len())
	u.numberNow = make([]int, len(u.old.Pages))
	for n := range u.old.Pages {
		old := &u.old.Pages[n]
		i, stays := u.numbers[old.Path]
		if stays {
			u.before[i] = old
		} else {
			i = NoPage
			u.changePath(old.Path)
			u.changeNames(old)
		}
		u.numberNow[n] = i
		u.isReordered = u.isReordered || i != n
	}
	for i, old := range u.before {
		if old == nil && len(u.old.Pages) > 0 {
			u.changePath(u.Snapshot.Path(i))
		}
	}
}

func (u *update) matchFiles() {
	if len(u.old.Pages) == 0 || slices.Equal(u.old.Files, u.Snapshot.Files) {
		return
	}
	for _, file := range u.old.Files {
		if !u.files[file] {
			u.changePath(file)
		}
	}
	for _, file := range u.Snapshot.Files {
		if _, was := slices.BinarySearch(u.old.Files, file); !was {
			u.changePath(file)
		}
	}
}

// changePath notes a file that has come or gone. Its folders may have done so with it.
func (u *update) changePath(file relpath.Wiki) {
	for ; file != "."; file = file.Dir() {
		u.changedNames[nameHash(nameKey(string(file)))] = true
	}
}

// changeNames notes the aliases and the addresses of a page, which it has gained or lost.
func (u *update) changeNames(p *cache.PageLinks) {
	for _, alias := range p.Aliases {
		u.changedNames[nameHash(page.Fold(alias))] = true
	}
	for _, address := range p.Addresses {
		u.changedNames[nameHash(dialect.Key(address))] = true
	}
}

func (u *update) matchNames() {
	var none cache.PageLinks
	for i, old := range u.before {
		old = cmp.Or(old, &none)
		if now := &u.kept.Pages[i]; !slices.Equal(old.Aliases, now.Aliases) || !slices.Equal(old.Addresses, now.Addresses) {
			u.changeNames(old)
			u.changeNames(now)
		}
	}
}

// isUnchanged reports whether page i has the bytes that it had. One that could not be read has no id to tell by.
func (u *update) isUnchanged(i int) bool {
	return u.before[i] != nil && u.before[i].Blob != "" && u.before[i].Blob == u.Snapshot.Blob(i)
}

// takeNames keeps no string of an older snapshot. Each is a part of a whole index, which it would hold in memory.
func (u *update) takeNames(i int) {
	kept := &u.kept.Pages[i]
	if u.isUnchanged(i) {
		*kept = *u.before[i]
	} else {
		p := u.Page(i)
		kept.Title = strings.Clone(p.Title)
		for _, alias := range p.Aliases {
			kept.Aliases = append(kept.Aliases, strings.Clone(alias))
		}
		for _, address := range p.Addresses {
			kept.Addresses = append(kept.Addresses, strings.Clone(address))
		}
	}
	kept.Path = u.Snapshot.Path(i)
	kept.Blob = u.Snapshot.Blob(i)
}

func (u *update) takeLinks(i int, digester *cache.Digester) {
	p := &u.kept.Pages[i]
	isChanged := func(name uint32) bool { return u.changedNames[name] }
	switch {
	case !u.isUnchanged(i), p.IsVolatile, slices.ContainsFunc(p.Lookups, isChanged):
		u.resolve(i, digester)
	case u.isReordered:
		p.Linked = u.renumber(p.Linked)
		p.OnlyListed = u.renumber(p.OnlyListed)
	}
}

func (u *update) renumber(old []int) []int {
	if len(old) == 0 {
		return nil
	}
	now := make([]int, len(old))
	for k, n := range old {
		now[k] = u.numberNow[n]
	}
	return now
}

func (u *update) resolve(i int, digester *cache.Digester) {
	var asked trace
	edges := u.resolvePage(u.tracing(&asked), i)
	p := &u.kept.Pages[i]
	p.Linked = linkedPages(i, edges)
	p.OnlyListed = onlyListed(u.Page(i), edges)
	p.OtherFiles = otherFiles(u.Page(i), edges)
	slices.Sort(asked.names)
	p.Lookups = slices.Clone(slices.Compact(asked.names))
	// An AsciiDoc page's links depend on the attributes of whatever includes it.
	p.IsVolatile = asked.leftWiki || page.SyntaxOf(p.Path) == page.AsciiDoc
	digester.Text(string(p.Path), p.Blob)
	for _, e := range edges {
		var shown relpath.Wiki
		if e.Page != NoPage {
			shown = u.Snapshot.Path(e.Page)
		}
		digester.Text(string(rune(e.Match)), string(e.File), string(e.AmbiguousMatch), string(shown))
		digester.Bool(e.IsIgnored)
	}
	p.Digest = digester.Sum()
}
