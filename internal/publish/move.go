package publish

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/gitwrite"
	"wikitool/internal/outgoing"
)

// edits says what a move does about uncommitted edits to files that it must change.
type edits bool

const (
	refuseEdits edits = false
	mergeEdits  edits = true
)

// checkMove returns the uncommitted files among those that differ between two
// trees, and refuses if the move would overwrite a file that git does not track.
// The files in committing are about to be committed, and so count as clean.
func (s *session) checkMove(ctx context.Context, from, to string, how edits, committing []git.Change) ([]string, error) {
	changes, err := s.Draft.Repo.Diff(ctx, from, to)
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	modified, err := s.Repo.Modified(ctx)
	if err != nil {
		return nil, err
	}
	edited, leaving := map[string]bool{}, map[string]bool{}
	for _, name := range modified {
		edited[name] = true
	}
	for _, c := range committing {
		delete(edited, c.New.Path)
	}
	for _, c := range changes {
		// In lower case, for the file systems on which a rename of case alone finds itself in the way.
		leaving[strings.ToLower(c.Old.Path)] = leaving[strings.ToLower(c.Old.Path)] || c.New.ID == ""
	}
	var overlap, blocking []string
	for _, c := range changes {
		if edited[c.New.Path] {
			overlap = append(overlap, c.New.Path)
		} else if c.Old.ID == "" && c.New.Mode != git.ModeGitlink {
			blocking = append(blocking, inTheWay(s.Repo.Top, c.New.Path, leaving)...)
		}
	}
	if len(blocking) > 0 {
		return nil, fault.Failed("file-in-the-way", "incoming files would overwrite some that git does not track here: %s", outgoing.NameAll(s.Repo, blocking)).
			Then("Move those away, then run this command again.")
	}
	if len(overlap) > 0 && how == refuseEdits {
		return nil, fault.Failed("conflict", "you have edits that are not being published in files that must change: %s", outgoing.NameAll(s.Repo, overlap)).
			Then("Run `wikitool sync` to merge the remote's changes into them, or publish them too.")
	}
	return overlap, nil
}

// inTheWay returns the files that stand where the new file name, or one of its folders, must go.
func inTheWay(top, name string, leaving map[string]bool) []string {
	var found []string
	note := func(file string) {
		if !leaving[strings.ToLower(file)] {
			found = append(found, file)
		}
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(filepath.Join(top, dir)); err == nil && !info.IsDir() {
			note(dir)
			return found
		}
	}
	start := filepath.Join(top, name)
	// What cannot be read is not there to lose, or git will fail on it too.
	_ = filepath.WalkDir(start, func(file string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			note(name + filepath.ToSlash(file[len(start):]))
		}
		return nil
	})
	return found
}

// move takes the branch, the index and the files from one commit to another,
// and keeps every staged and unstaged edit. It never stashes.
func (s *session) move(ctx context.Context, old, new string, how edits) error {
	if old == new {
		return nil
	}
	overlap, err := s.checkMove(ctx, old, new, how, nil)
	if err != nil {
		return err
	}
	j := journal{Old: old, New: new, Files: transition{old, new}, Index: transition{old, new}}
	if len(overlap) > 0 {
		if err := s.carry(ctx, &j, overlap); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	// From here the work is short, and better finished than interrupted.
	ctx = context.WithoutCancel(ctx)
	return journalled(ctx, s.Repo, j, func() error {
		if err := setIndex(ctx, s.Repo, j.Index.From, j.Files.From); err != nil {
			return err
		}
		return gitwrite.Switch(ctx, s.Repo, j.Files.From, j.Files.To)
	})
}

// carry merges the edits in overlap, staged and unstaged apart, into the journal's trees.
func (s *session) carry(ctx context.Context, j *journal, overlap []string) error {
	onDisk, inIndex, err := workingEntries(ctx, s.Draft, overlap)
	if err != nil {
		return err
	}
	isLog, err := s.IsLog(ctx, s.remote)
	if err != nil {
		return err
	}
	merge := func(entries []git.Entry) (transition, error) {
		edited, err := s.Draft.Edit(ctx, j.Old, entries)
		if err != nil {
			return transition{}, err
		}
		merged, err := s.Draft.Apply(ctx, j.Old, edited, j.New, isLog)
		if err == nil && len(merged.Conflicts) > 0 {
			err = s.Conflict(merged.Conflicts)
		}
		return transition{edited, merged.Tree}, err
	}
	if j.Files, err = merge(onDisk); err != nil {
		return err
	}
	if j.Index = j.Files; !slices.Equal(onDisk, inIndex) {
		if j.Index, err = merge(inIndex); err != nil {
			return err
		}
	}
	return gitwrite.Adopt(ctx, s.Repo, s.Draft, j.New, j.Files.From, j.Files.To, j.Index.From, j.Index.To)
}
