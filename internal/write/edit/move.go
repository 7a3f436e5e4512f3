package edit

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"wikitool/gates"
	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/query/code"
	"wikitool/internal/query/links"
	"wikitool/internal/query/locate"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
	"wikitool/internal/write/change"
)

// Moved says what a move did.
type Moved struct {
	Moves []Rename `json:"moves"`
	// Links counts the references that were rewritten.
	Links int `json:"links"`
	// Mentions are the first lines that still hold the old name, and MentionsTotal counts all of them.
	Mentions      []Mention `json:"mentions"`
	MentionsTotal int       `json:"mentions_total"`
	// Disagreements is set for a merge.
	Disagreements []Disagreement `json:"disagreements,omitzero"`
	*Result
}

func newMoved(res *Result) *Moved {
	return &Moved{Moves: []Rename{}, Mentions: []Mention{}, Result: res}
}

// Rename is one file's old and new path.
type Rename struct {
	From relpath.Wiki `json:"from"`
	To   relpath.Wiki `json:"to"`
}

// mover works out a move. Files are keyed by their paths before it.
type mover struct {
	*editor
	res *Moved
	// source is the file or the folder that was named, and target its new path.
	source, target relpath.Wiki
	moves          map[relpath.Wiki]relpath.Wiki
	before         *links.Graph
	docs           map[relpath.Wiki]*document
	edits          map[relpath.Wiki][]page.Edit
	// heading is set if a heading is renamed, and no file moves.
	heading *headingRename
	// These are set for a move that changes only a spelling: the one rename on a disk that ignores it, and what git must be told.
	onDisk  []change.Rename
	inIndex *change.Respelling
}

// Move moves a page, a folder or an attachment, renames a heading, or makes a section a page.
// It keeps every reference pointing where it did.
func Move(ctx context.Context, o Options, from, to string) (*Moved, error) {
	return withEditor(ctx, o, func(e *editor) (*Moved, error) {
		namesNewPage := page.SyntaxOf(to) != page.NoSyntax && !strings.Contains(to, "#")
		if namesNewPage && strings.Contains(from, "#") {
			if number, section, err := locate.Page(ctx, e.snapshot, from); err == nil && section != "" {
				return e.split(ctx, number, section, to)
			}
		}
		return e.move(ctx, from, to)
	})
}

func (e *editor) move(ctx context.Context, from, to string) (*Moved, error) {
	var err error
	m := &mover{
		editor: e,
		res:    newMoved(newResult()),
		moves:  map[relpath.Wiki]relpath.Wiki{},
		docs:   map[relpath.Wiki]*document{},
		edits:  map[relpath.Wiki][]page.Edit{},
	}
	m.before, err = links.Build(ctx, e.snapshot)
	if err != nil {
		return nil, err
	}
	if err := m.plan(ctx, from, to); err != nil {
		return nil, err
	}
	noteUnreadPages(m.res.Result, m.before)
	// Includes are rewritten first, since the other references of an included file
	// start from the document that includes it. Then the whole is checked.
	rewrite := func(includes bool) func(brokenRef) error {
		return func(a brokenRef) error {
			if (a.oldRef.Kind == page.Include) != includes {
				return nil
			}
			return m.rewrite(a)
		}
	}
	var after *links.Graph
	for i, pass := range []func(brokenRef) error{rewrite(true), rewrite(false), m.refuse} {
		after, err = m.graphAfter(ctx)
		if err == nil && i == 0 {
			err = m.rewriteListFlags(ctx, after.Snapshot)
		}
		if err == nil {
			err = m.checkSitesStay(after.Snapshot)
		}
		if err == nil {
			err = m.eachBrokenRef(ctx, after, pass)
		}
		if err != nil {
			return nil, err
		}
	}
	m.listSharedXrefs(after)
	m.res.Broken, err = e.addedErrors(ctx, after.Snapshot, nil)
	if err != nil {
		return nil, err
	}
	search := mentionSearch{editor: e, name: m.oldName(ctx, after), after: after, moved: m.moved, textAfter: m.textAfter}
	if err := search.run(ctx, m.res); err != nil {
		return nil, err
	}
	return m.res, m.commit(ctx)
}

func noteUnreadPages(res *Result, g *links.Graph) {
	for _, p := range g.Pages() {
		if p.Unreadable == page.TooManyFacts || p.Unreadable != "" && p.Size == 0 {
			res.skip(p.Path, "%s may have links that were not rewritten: %s", p.Path, p.Unreadable)
		}
	}
}

func (m *mover) rewriteListFlags(ctx context.Context, after *corpus.Snapshot) error {
	change := followMove(ctx, m.snapshot, after, func(at place) place {
		if m.source != "" && glob.Under(at.file, m.source) {
			at.file = m.target + at.file[len(m.source):]
		}
		return at
	})
	for _, p := range m.before.Pages() {
		edits := listFlagEdits(p, change)
		if len(edits) == 0 {
			continue
		}
		d, err := m.open(p.Path)
		if err != nil {
			return err
		}
		if d != nil {
			m.edits[p.Path] = append(m.edits[p.Path], edits...)
		}
	}
	return nil
}

// oldName returns what the move does away with: an anchor, or the name of a file or a folder.
func (m *mover) oldName(ctx context.Context, after *links.Graph) *oldName {
	if m.heading != nil {
		return oldAnchor(m.heading.lostAnchor(ctx, after.Snapshot))
	}
	return m.oldPathIn(m.source, after)
}

func (m *mover) textAfter(file relpath.Wiki) (text string, isChanged bool) {
	d := m.docs[file]
	if d == nil {
		return "", false
	}
	return page.Apply(d.Text, m.edits[file]), true
}

func (m *mover) moved(file relpath.Wiki) relpath.Wiki { return cmp.Or(m.moves[file], file) }

// open returns a file that is about to be edited, or nil if it must be left alone.
func (m *mover) open(file relpath.Wiki) (*document, error) {
	if d, ok := m.docs[file]; ok {
		return d, nil
	}
	if m.protects(file, gates.Modified) {
		m.docs[file] = nil
		m.res.skip(file, "%s is immutable, so its links were left as they are", file)
		return nil, nil
	}
	d, err := m.load(file)
	m.docs[file] = d
	return d, err
}

func (m *mover) graphAfter(ctx context.Context) (*links.Graph, error) {
	overlay := corpus.Overlay{Moves: m.moves, Writes: map[relpath.Wiki][]byte{}}
	for file, edits := range m.edits {
		var err error
		overlay.Writes[m.moved(file)], err = m.encode(m.docs[file], page.Apply(m.docs[file].Text, edits))
		if err != nil {
			return nil, err
		}
	}
	after, err := m.loader.WithOverlay(ctx, m.snapshot, overlay)
	if err != nil {
		return nil, err
	}
	return links.Unresolved(after), nil
}

func (m *mover) commit(ctx context.Context) error {
	var c change.Change
	for _, file := range slices.Sorted(maps.Keys(m.edits)) {
		d := m.docs[file]
		text := page.Apply(d.Text, m.edits[file])
		data, err := m.encode(d, text)
		if err != nil {
			return err
		}
		c.Files = append(c.Files, m.replacement(d, data))
		m.res.Files = append(m.res.Files, m.describe(d, m.moved(file), text))
	}
	c.Files = append(c.Files, m.changeCitations(func(cited code.Cited) []code.Cited {
		return []code.Cited{{Page: m.moved(cited.Page), File: m.moved(cited.File), Fragment: cited.Fragment}}
	})...)
	c.Respelling = m.inIndex
	c.Renames = m.onDisk
	if m.onDisk == nil {
		for _, r := range m.res.Moves {
			c.Renames = append(c.Renames, change.Rename{From: m.abs(r.From), To: m.abs(r.To)})
		}
	}
	return m.write(ctx, c)
}
