package edit

import (
	"context"
	"maps"

	"wikitool/internal/fault"
	"wikitool/internal/query/code"
	"wikitool/internal/query/links"
	"wikitool/internal/query/locate"
	"wikitool/internal/text/relpath"
	"wikitool/internal/write/change"
)

// Accepted says what was recorded in the lock file.
type Accepted struct {
	Accepted int    `json:"accepted"`
	Skipped  []Skip `json:"skipped"`
}

// Accept records the present state of the code that a page cites, or with "", that any page does.
func Accept(ctx context.Context, o Options, address string) (*Accepted, error) {
	return withEditor(ctx, o, func(e *editor) (*Accepted, error) { return e.accept(ctx, address) })
}

func (e *editor) accept(ctx context.Context, address string) (*Accepted, error) {
	// A rule such as *.lock would hide the file from lint and from colleagues.
	if repo := e.loader.Repo(); repo != nil {
		if ignored, err := repo.Ignored(ctx, []relpath.Repo{e.snapshot.RepoPath(code.LockFile)}); err != nil {
			return nil, err
		} else if len(ignored) > 0 {
			return nil, fault.Usage(fault.CodeIgnoredPath, "git ignores %s, so nothing accepted in it would count", code.LockFile).
				Then("Add the line !%s to .gitignore.", code.LockFile)
		}
	}
	var only relpath.Wiki
	if address != "" {
		number, _, err := locate.Page(ctx, e.snapshot, address)
		if err != nil {
			return nil, err
		}
		only = e.snapshot.Path(number)
	}
	g, err := links.Build(ctx, e.snapshot)
	if err != nil {
		return nil, err
	}
	// Taken before the content is read, so that a save in between is noticed.
	version, err := change.VersionAt(e.abs(code.LockFile))
	if err != nil {
		return nil, err
	}
	citations := code.NewCitations(ctx, e.snapshot)
	old, err := citations.Lock()
	if err != nil {
		return nil, err
	}
	res := &Accepted{Skipped: []Skip{}}
	lock := maps.Clone(old)
	maps.DeleteFunc(lock, func(c code.Cited, _ string) bool { return only == "" || c.Page == only })
	for i, p := range g.Pages() {
		for n, ref := range p.Refs {
			cited, ok := code.CitationOf(p.Path, ref, g.Edges(i)[n])
			if !ok || only != "" && p.Path != only || e.cfg.IsSource(cited.File) {
				continue
			}
			hash, missing := citations.Check(cited)
			if hash != "" {
				lock[cited] = hash
				res.Accepted++
				continue
			}
			if missing == "" {
				missing = ref.String() + " cannot be checked without a current index; run `wikitool code index`"
			}
			res.Skipped = append(res.Skipped, Skip{Path: p.Path, Reason: string(p.Path) + ": " + missing})
			if old[cited] != "" {
				lock[cited] = old[cited]
			}
		}
	}
	if maps.Equal(lock, old) {
		return res, nil
	}
	file := change.File{Path: e.abs(code.LockFile), Old: version, New: change.Text(lock.Bytes())}
	return res, e.write(ctx, change.Change{Files: []change.File{file}})
}

// changeCitations returns the change, if there is one, to the file of accepted citations, which are keyed by paths that may move.
func (e *editor) changeCitations(follow func(code.Cited) []code.Cited) []change.File {
	version, err := change.VersionAt(e.abs(code.LockFile))
	old, isText := version.Text()
	if err != nil || !isText {
		return nil
	}
	accepted, err := code.ParseLock(old)
	if err != nil {
		return nil // lint reports it
	}
	renamed := code.Lock{}
	for c, hash := range accepted {
		for _, now := range follow(c) {
			// Where two come together, the one that has not moved stays.
			if _, isTaken := renamed[now]; !isTaken || now == c {
				renamed[now] = hash
			}
		}
	}
	if maps.Equal(accepted, renamed) {
		return nil
	}
	return []change.File{{Path: e.abs(code.LockFile), Old: version, New: change.Text(renamed.Bytes())}}
}
