package lint

import (
	"context"

	"wikitool/internal/git"
	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

// fileAges says how many commits ago each file last changed. Uncommitted changes count as 0.
type fileAges struct{ age map[relpath.Wiki]int }

func staleSource(c *pageCheck) {
	for ref, edge := range c.refs {
		if !edge.Found() || ref.Kind != page.Source && !c.cfg.IsSource(edge.File) || IsIndex(c.page.Path) {
			continue
		}
		h := c.lookBeyond().fileAges()
		if h == nil {
			return
		}
		if age, known := h.age[edge.File]; known && age > 0 && age < h.age[c.page.Path] {
			c.reportRef(ref, "the source "+string(edge.File)+" changed after this page last did; check the page against it")
		}
	}
}

func (r *run) readFileAges(ctx context.Context) *fileAges {
	s := r.Snapshot
	if s.Repo == nil || s.Commit == "" {
		return nil
	}
	if s.Repo.Shallow() {
		r.note("stale-source cannot tell in a shallow clone; run `git fetch --unshallow`")
		return nil
	}
	if id, err := s.Repo.Resolve(ctx, string(s.Commit)+"^{commit}"); err != nil || id == "" {
		return nil // a tree that is about to be pushed has no history yet
	}
	changes, err := s.Repo.WithRoot("").Log(ctx, s.Commit)
	var modified []relpath.Repo
	if err == nil && s.Dirty {
		modified, err = s.Repo.Modified(ctx, "")
	}
	if err != nil {
		r.note("stale-source cannot tell: " + err.Error())
		return nil
	}
	h := &fileAges{age: map[relpath.Wiki]int{}}
	age := 0
	var commit git.ID
	for _, change := range changes {
		if change.Commit != commit {
			age++
			commit = change.Commit
		}
		if file, _ := s.Repo.WikiPath(change.New.Path); h.age[file] == 0 {
			h.age[file] = age
		}
	}
	for _, name := range modified {
		if file, _ := s.Repo.WikiPath(name); s.Config.IsPage(file) {
			h.age[file] = 0
		}
	}
	return h
}
