package edit

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"wikitool/gates"
	"wikitool/internal/atomicfile"
	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/page/dialect"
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
	*Result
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

// Move moves a page, a folder or an attachment, or renames a heading, and keeps every reference pointing where it did.
func Move(ctx context.Context, o Options, from, to string) (*Moved, error) {
	return withEditor(ctx, o, func(e *editor) (*Moved, error) { return e.move(ctx, from, to) })
}

func (e *editor) move(ctx context.Context, from, to string) (*Moved, error) {
	var err error
	m := &mover{
		editor: e,
		res:    &Moved{Moves: []Rename{}, Mentions: []Mention{}, Result: newResult()},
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
	for _, p := range m.before.Pages() {
		if p.Unreadable == page.TooManyFacts || p.Unreadable != "" && p.Size == 0 {
			m.res.skip(p.Path, "%s may have links that were not rewritten: %s", p.Path, p.Unreadable)
		}
	}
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
	for _, pass := range []func(brokenRef) error{rewrite(true), rewrite(false), m.refuse} {
		after, err = m.graphAfter(ctx)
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
	if err := m.findMentions(ctx, after); err != nil {
		return nil, err
	}
	return m.res, m.commit(ctx)
}

// checkSitesStay refuses to part a site's pages from its settings. Their links would be rewritten by rules that are not the site's.
func (m *mover) checkSitesStay(after *corpus.Snapshot) error {
	for _, site := range m.snapshot.Sites.All() {
		old := m.snapshot.Sites.WikiPath(site.Folder)
		folder := old
		if m.source != "" && glob.Under(old, m.source) {
			folder = m.target + old[len(m.source):]
		}
		if required := m.snapshot.Sites.WikiPath(site.Requires); site.Requires != "" && required == m.source {
			return fault.Failed(fault.CodeHarmfulEdit, "%s cannot build without %s", site.Title, required).
				Then("Nothing was moved. Leave that file where it is.")
		}
		isThere := func(now *dialect.Site) bool {
			return now.Dialect == site.Dialect && now.Folder == m.snapshot.Sites.RepoPath(folder)
		}
		if !site.IsAuxiliary && after.HasFileOrFolder(folder) && !slices.ContainsFunc(after.Sites.All(), isThere) {
			return fault.Failed(fault.CodeHarmfulEdit, "%s would no longer find the pages that are in %s", site.Title, old).
				Then("Nothing was moved. Use `git mv`, change the site's settings, and then run `wikitool lint --fix`.")
		}
	}
	return nil
}

func (m *mover) moved(file relpath.Wiki) relpath.Wiki { return cmp.Or(m.moves[file], file) }

func (m *mover) plan(ctx context.Context, from, to string) error {
	s := m.snapshot
	source := m.spelledAsKnown(relpath.Wiki(path.Clean(from)))
	if source == "." || !s.HasFileOrFolder(source) {
		number, section, err := locate.Page(ctx, s, from)
		if err != nil {
			return err
		}
		if section != "" {
			return m.planHeading(ctx, number, section, strings.TrimSuffix(from, section), to)
		}
		source = s.Path(number)
	}
	m.source = source
	target := relpath.Wiki(path.Clean(to))
	info, err := os.Lstat(m.abs(target))
	isFolder := err == nil && info.IsDir()
	// A shell completes a folder's name with a slash, but no folder moves into itself.
	isItself := isFolder && change.IsSameFile(m.abs(source), m.abs(target))
	isOtherFolder := isFolder && page.Fold(source) != page.Fold(target)
	if !isItself && (strings.HasSuffix(to, "/") || isOtherFolder) {
		target = target.Join(source.Base())
	} else if s.HasFile(source) && page.SyntaxOf(source) != page.NoSyntax && page.SyntaxOf(target) == page.NoSyntax {
		target += relpath.Wiki(source.Ext())
	}
	if err := m.planRespelling(ctx, source, target); err != nil {
		return err
	}
	if m.onDisk == nil {
		target = m.spelledAsKnown(target.Dir()).Join(target.Base())
	}
	if glob.Under(target, source) || s.HasFile(source) && page.SyntaxOf(source) != page.SyntaxOf(target) {
		return fault.Usage(fault.CodeUsage, "%s cannot become %s", source, target).Then("Choose another place, and keep the kind of file.")
	}
	m.target = target
	var sources, targets []relpath.Wiki
	for _, file := range s.Files {
		if glob.Under(file, source) {
			m.moves[file] = target + file[len(source):]
			sources = append(sources, file)
			targets = append(targets, m.moves[file])
			m.res.Moves = append(m.res.Moves, Rename{From: file, To: m.moves[file]})
		}
	}
	isLinkedTo := map[relpath.Wiki]bool{}
	for _, target := range s.Symlinks {
		isLinkedTo[target] = true
	}
	for _, file := range sources {
		info, err := os.Lstat(m.abs(file))
		switch {
		case err != nil:
			return err
		case m.protects(file, gates.Renamed):
			return fault.Failed(fault.CodeProtected, "%s is protected, and cannot be moved", file).
				Then("Leave it where it is, or change the policy first.")
		case !atomicfile.IsPlainFile(info) || isLinkedTo[file]:
			return fault.Failed(fault.CodeSymlink, "%s is a symlink or a repository, or a symlink leads to it", file).
				Then("Move it with git, and fix the links that lint then reports.")
		}
	}
	return m.checkNewPaths(ctx, targets, sources)
}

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
	if file, changed := m.moveCitations(); changed {
		c.Files = append(c.Files, file)
	}
	c.Respelling = m.inIndex
	c.Renames = m.onDisk
	if m.onDisk == nil {
		for _, r := range m.res.Moves {
			c.Renames = append(c.Renames, change.Rename{From: m.abs(r.From), To: m.abs(r.To)})
		}
	}
	return m.write(ctx, c)
}

// moveCitations returns the change to the file of accepted citations, which are keyed by the paths
// that are moving.
func (m *mover) moveCitations() (file change.File, changed bool) {
	version, err := change.VersionAt(m.abs(code.LockFile))
	old, isText := version.Text()
	if err != nil || !isText {
		return file, false
	}
	accepted, err := code.ParseLock(old)
	if err != nil {
		return file, false // lint reports it
	}
	renamed := code.Lock{}
	for c, hash := range accepted {
		renamed[code.Cited{Page: m.moved(c.Page), File: m.moved(c.File), Fragment: c.Fragment}] = hash
	}
	file = change.File{Path: m.abs(code.LockFile), Old: version, New: change.Text(renamed.Bytes())}
	return file, !maps.Equal(accepted, renamed)
}
