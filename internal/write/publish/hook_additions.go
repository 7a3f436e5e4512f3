package publish

import (
	"context"
	"os"
	"slices"

	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/state"
	"wikitool/internal/text/relpath"
)

// hookAdditions lists the files that commit hooks have added to a publish of named
// paths, and that have not gone out yet. Their commit stays after a refusal, and
// without this record a second try would take it for one of the user's own.
type hookAdditions struct {
	state.Header
	// Files has paths from the top, by branch.
	Files map[string][]relpath.Repo `json:"files"`
}

func (pc *pinnedCheckout) hookAdditionsFile() string {
	return pc.Repo.SharedFile("hook-additions.json")
}

func (pc *pinnedCheckout) readHookAdditions() (*hookAdditions, error) {
	record, err := state.Read[hookAdditions](pc.hookAdditionsFile())
	if record == nil || record.Files == nil {
		record = &hookAdditions{Header: state.Current(), Files: map[string][]relpath.Repo{}}
	}
	return record, err
}

// noteHookAdditions records the files outside the named paths that differ between the measured tree and what the hooks made of it.
func (j *job) noteHookAdditions(ctx context.Context, measuredTree, afterHooks git.ID) error {
	if j.IsWholeWiki() || measuredTree == afterHooks {
		return nil
	}
	changes, err := j.Draft.Repo.Diff(ctx, measuredTree, afterHooks)
	if err != nil {
		return err
	}
	known := len(j.addedByHooks)
	for _, c := range changes {
		if !j.Covers(j.Repo, c.New.Path) && !slices.Contains(j.addedByHooks, c.New.Path) {
			j.addedByHooks = append(j.addedByHooks, c.New.Path)
		}
	}
	if len(j.addedByHooks) == known {
		return nil
	}
	record, err := j.readHookAdditions()
	if err != nil {
		return err
	}
	record.Files[j.position.Branch] = j.addedByHooks
	return state.Write(j.hookAdditionsFile(), record)
}

// holdForHookAdditions makes a change wait for its token if it has files that a hook added, and that this publish does not cover.
func (j *job) holdForHookAdditions(measured *report.Report) {
	if len(j.addedByHooks) == 0 {
		return
	}
	changes := measured.Summary().Changes
	var held []relpath.Repo
	for _, path := range j.addedByHooks {
		name, _ := j.Repo.WikiPath(path)
		goesOut := slices.ContainsFunc(changes, func(c report.FileChange) bool { return c.Path == string(name) || c.From == string(name) })
		if goesOut && (j.undoing || !j.Covers(j.Repo, path)) {
			held = append(held, path)
		}
	}
	if len(held) > 0 {
		measured.Hold(report.HookChange, "a commit hook added files that were not named: "+outgoing.ListPaths(j.Repo, held))
	}
}

// forgetHookAdditions follows a push. If it fails, a later publish asks for a token that it need not have.
func (j *job) forgetHookAdditions() {
	record, err := j.readHookAdditions()
	if err != nil || len(j.addedByHooks) == 0 {
		return
	}
	delete(record.Files, j.position.Branch)
	if len(record.Files) == 0 {
		_ = os.Remove(j.hookAdditionsFile())
		return
	}
	_ = state.Write(j.hookAdditionsFile(), record)
}
