package edit

import (
	"context"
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
	"wikitool/internal/query/locate"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
	"wikitool/internal/write/change"
)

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
		// A name is no path, so the page stays in its folder.
		if !strings.Contains(to, "/") {
			target = source.Dir().Join(string(target))
		}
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
	if err := m.checkMovable(sources); err != nil {
		return err
	}
	err = m.checkNewPaths(ctx, targets, sources)
	if _, isPage := s.Find(target); isPage && s.HasFile(source) && fault.Is(err, fault.CodeExists) {
		return fault.From(err).Then("Choose another name or, to fold %s into it, add --merge.", source)
	}
	m.noteNamesakes()
	return err
}

// noteNamesakes speaks up if a page gets a name that one in another folder has, which was more likely meant as a merge.
func (m *mover) noteNamesakes() {
	name := page.Fold(page.Name(m.target))
	if _, isPage := m.snapshot.Find(m.source); !isPage || name == page.Fold(page.Name(m.source)) || len((&page.Page{Path: m.target}).Names()) == 0 {
		return
	}
	for _, p := range m.before.Pages() {
		if page.Fold(page.Name(p.Path)) == name {
			m.res.note("%s has the same name; to make the two one page, use mv --merge", p.Path)
			return
		}
	}
}

// checkMovable refuses to take away a file that is protected, or that a symlink needs.
func (e *editor) checkMovable(files []relpath.Wiki) error {
	isLinkedTo := map[relpath.Wiki]bool{}
	for _, target := range e.snapshot.Symlinks {
		isLinkedTo[target] = true
	}
	for _, file := range files {
		info, err := os.Lstat(e.abs(file))
		switch {
		case err != nil:
			return err
		case e.protects(file, gates.Renamed):
			return fault.Failed(fault.CodeProtected, "%s is protected, and cannot be moved", file).
				Then("Leave it where it is, or change the policy first.")
		case !atomicfile.IsPlainFile(info) || isLinkedTo[file]:
			return fault.Failed(fault.CodeSymlink, "%s is a symlink or a repository, or a symlink leads to it", file).
				Then("Move it with git, and fix the links that lint then reports.")
		}
	}
	return nil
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
