package selection

import (
	"context"
	"maps"
	"slices"

	"wikitool/internal/page"
	"wikitool/internal/query/links"
	"wikitool/internal/query/search"
	"wikitool/internal/text/relpath"
)

type relationKind uint8

// The relations, the cheapest first.
const (
	linkedFrom relationKind = iota
	linksTo
	unlinked
	mentions
	similar
)

func (k relationKind) flag() string {
	return [...]string{"linked-from", "links-to", "unlinked", "mentions", "similar"}[k]
}

func relationNamed(flag string) (relationKind, bool) {
	for kind := range similar + 1 {
		if kind.flag() == flag {
			return kind, true
		}
	}
	return 0, false
}

// relation is one filter on how a page stands to another, its subject.
type relation struct {
	kind      relationKind
	subject   string
	isNegated bool
}

func (f Filter) relations() []relation {
	var all []relation
	add := func(kind relationKind, subjects ...string) {
		for _, subject := range subjects {
			all = append(all, relation{kind: kind, subject: subject})
		}
	}
	add(linkedFrom, f.LinkedFrom...)
	add(linksTo, f.LinksTo...)
	add(mentions, f.Mentions...)
	if f.Unlinked {
		add(unlinked, "")
	}
	if f.Similar != "" {
		add(similar, f.Similar)
	}
	return all
}

// fileSet holds the files that stand in a relation.
type fileSet map[relpath.Wiki]bool

// relater works relations out, and adds them to a selection.
type relater struct {
	Wiki
	graph *links.Graph
	sel   *Selection
}

func (r *relater) add(ctx context.Context, rel relation) error {
	if rel.kind == unlinked {
		linked := r.linkedFiles()
		r.sel.tests = append(r.sel.tests, func(file relpath.Wiki) bool { return linked[file] == rel.isNegated })
		return nil
	}
	subject, err := r.findSubject(ctx, rel)
	if err != nil {
		return err
	}
	var related fileSet
	switch rel.kind {
	case linkedFrom:
		related = r.targetsOf(subject)
	case linksTo:
		related = r.referrersOf(subject)
	case mentions:
		related, err = r.mentioning(ctx, subject, rel)
	default:
		related, err = r.similarTo(ctx, subject, rel)
	}
	r.sel.tests = append(r.sel.tests, func(file relpath.Wiki) bool { return file != subject.Path && related[file] != rel.isNegated })
	return err
}

// accepts reports whether page i passes all that has been worked out so far.
func (r *relater) accepts(i int) bool {
	return r.sel.passesTests(r.Snapshot.Path(i)) && r.sel.compiled.AcceptsPage(r.Snapshot, i)
}

// counts reports whether a reference is one of those that the relations go by.
func (r *relater) counts(ref page.Ref) bool { return r.Host == "" || !ref.Has(page.InListBlock) }

// fileOf returns the page that an edge shows, or else the file that it leads to.
func (r *relater) fileOf(e links.Edge) relpath.Wiki {
	if e.Page != links.NoPage {
		return r.graph.Snapshot.Path(e.Page)
	}
	return e.File
}

// linkedFiles returns all that another page, or a site's navigation, links to or cites.
func (r *relater) linkedFiles() fileSet {
	g := r.graph
	isLinked := make([]bool, g.Snapshot.Len())
	linked := fileSet{}
	for from := range isLinked {
		for _, to := range g.Written(from) {
			isLinked[to] = true
		}
		for _, file := range g.OtherFiles(from) {
			linked[file] = true
		}
	}
	for i := range isLinked {
		if isLinked[i] {
			linked[g.Snapshot.Path(i)] = true
		}
	}
	for _, listing := range g.Listings() {
		for _, e := range listing.Edges {
			linked[r.fileOf(e)] = true
		}
	}
	return linked
}

func (r *relater) targetsOf(from *subject) fileSet {
	targets := fileSet{}
	for _, ref := range from.Refs {
		if r.counts(ref) && from.holdsLine(ref.Line) {
			targets[r.fileOf(r.graph.Follow(from.Path, ref))] = true
		}
	}
	return targets
}

func (r *relater) referrersOf(target *subject) fileSet {
	g := r.graph
	referrers := fileSet{}
	check := func(p *page.Page) {
		referrers[p.Path] = slices.ContainsFunc(p.Refs, func(ref page.Ref) bool { return r.leadsTo(target, p.Path, ref) })
	}
	if target.number == links.NoPage {
		for from := range g.Snapshot.Len() {
			_, cites := slices.BinarySearch(g.OtherFiles(from), target.Path)
			referrers[g.Snapshot.Path(from)] = cites
		}
	} else {
		for _, from := range g.Backlinks(target.number) {
			referrers[g.Snapshot.Path(from)] = true
			if target.section != page.NoSection || r.Host != "" {
				check(g.Page(from))
			}
		}
	}
	// The graph knows nothing of what sources link to.
	for i := range r.Snapshot.Len() {
		if r.Snapshot != g.Snapshot && r.Snapshot.Config.IsSource(r.Snapshot.Path(i)) {
			check(r.Snapshot.Page(i))
		}
	}
	return referrers
}

func (r *relater) leadsTo(target *subject, from relpath.Wiki, ref page.Ref) bool {
	if !r.counts(ref) || r.fileOf(r.graph.Follow(from, ref)) != target.Path {
		return false
	}
	if target.section == page.NoSection {
		return true
	}
	section := r.graph.FindAnchor(from, ref, target.number).Section
	return ref.Fragment != "" && target.section <= section && section < target.After(target.section)
}

func (r *relater) mentioning(ctx context.Context, target *subject, rel relation) (fileSet, error) {
	referrers := r.referrersOf(target)
	names := target.Names()
	if !rel.isNegated {
		r.sel.Names = append(r.sel.Names, names...)
	}
	pages, err := search.Naming(ctx, r.Snapshot, names, func(i int) bool { return !referrers[r.Snapshot.Path(i)] && r.accepts(i) })
	return r.filesOf(pages), err
}

func (r *relater) similarTo(ctx context.Context, other *subject, rel relation) (fileSet, error) {
	scores, err := search.Similar(ctx, r.Snapshot, other.Document, r.accepts)
	if !rel.isNegated {
		r.sel.Among = scores
		r.sel.HasSimilarity = true
	}
	return r.filesOf(slices.Collect(maps.Keys(scores))), err
}

func (r *relater) filesOf(pages []int) fileSet {
	files := make(fileSet, len(pages))
	for _, i := range pages {
		files[r.Snapshot.Path(i)] = true
	}
	return files
}
