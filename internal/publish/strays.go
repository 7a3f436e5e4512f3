package publish

import (
	"context"
	"os"
	"slices"

	"wikitool/internal/outgoing"
	"wikitool/internal/state"
)

// strayRecord lists the files that commit hooks have added to a publish of named
// paths, and that have not gone out yet. Their commit stays after a refusal, and
// without this record a second try would take it for one of the user's own.
type strayRecord struct {
	state.Header
	// Files has paths from the top, by branch.
	Files map[string][]string `json:"files"`
}

func (s *session) strayFile() string { return s.Repo.SharedFile("strays.json") }

func (s *session) readStrays() (*strayRecord, error) {
	record, err := state.Read[strayRecord](s.strayFile())
	if record == nil || record.Files == nil {
		record = &strayRecord{Header: state.Current(), Files: map[string][]string{}}
	}
	return record, err
}

// noteStrays records the files outside the named paths that differ between the judged tree and what the hooks made of it.
func (j *job) noteStrays(ctx context.Context, judged, afterHooks string) error {
	if len(j.Paths) == 0 || judged == afterHooks {
		return nil
	}
	changes, err := j.Draft.Repo.Diff(ctx, judged, afterHooks)
	if err != nil {
		return err
	}
	known := len(j.strays)
	for _, c := range changes {
		if !outgoing.InScope(j.Repo, j.Paths, c.New.Path) && !slices.Contains(j.strays, c.New.Path) {
			j.strays = append(j.strays, c.New.Path)
		}
	}
	if len(j.strays) == known {
		return nil
	}
	record, err := j.readStrays()
	if err != nil {
		return err
	}
	record.Files[j.at.Branch] = j.strays
	return save(j.strayFile(), record)
}

// holdForStrays makes a change wait for its token if it has files that a hook added, and that this publish does not cover.
func (j *job) holdForStrays(report *outgoing.Report) {
	if len(j.strays) == 0 {
		return
	}
	changes := report.Summary().Changes
	var held []string
	for _, path := range j.strays {
		name, _ := j.Repo.FromRoot(path)
		goesOut := slices.ContainsFunc(changes, func(c outgoing.FileChange) bool { return c.Path == name || c.From == name })
		if goesOut && (j.undoing || !outgoing.InScope(j.Repo, j.Paths, path)) {
			held = append(held, path)
		}
	}
	if len(held) > 0 {
		report.Hold(outgoing.HookChange, "a commit hook added files that were not named: "+outgoing.NameAll(j.Repo, held))
	}
}

// forgetStrays follows a push. If it fails, a later publish asks for a token that it need not have.
func (j *job) forgetStrays() {
	record, err := j.readStrays()
	if err != nil || len(j.strays) == 0 {
		return
	}
	delete(record.Files, j.at.Branch)
	if len(record.Files) == 0 {
		_ = os.Remove(j.strayFile())
		return
	}
	_ = save(j.strayFile(), record)
}
