package publish

import (
	"context"
	"os"
	"slices"

	"wikitool/internal/git"
	"wikitool/internal/outgoing/conflict"
	"wikitool/internal/page/merge"
	"wikitool/internal/state"
	"wikitool/internal/write/change"
	gitwrite "wikitool/internal/write/git"
)

// recordConflict notes the conflict at which a command has stopped, for `status` and for a later choice.
// After a command that has succeeded, it forgets any earlier one. Other errors say nothing about conflicts.
func (pc *pinnedCheckout) recordConflict(ctx context.Context, outcome error) {
	file := conflict.RecordFile(pc.Repo)
	found := conflict.Of(outcome)
	if outcome == nil {
		_ = os.Remove(file) // mostly there is none
	}
	if found == nil {
		return
	}
	record := conflict.Record{
		Header: state.Current(), Root: pc.Repo.Prefix, Branch: pc.position.Branch,
		Tip: pc.remoteTip(), Files: found.Files, Choices: pc.Choices,
	}
	if len(record.Choices) == 0 {
		record.Choices = pc.waitingChoices()
	}
	if err := state.Write(file, record); err != nil {
		change.Notify(ctx, "cannot record the conflict: %v", err)
	}
}

// waitingChoices returns the choices that earlier commands have made. Once the remote has
// moved on they are void, since they would settle places that their maker never saw.
func (pc *pinnedCheckout) waitingChoices() []conflict.Choice {
	record, _ := conflict.ReadRecord(pc.Repo, pc.position.Branch) // a damaged one is replaced
	if record == nil || record.Tip != pc.remoteTip() {
		return nil
	}
	return record.Choices
}

// keptRefs is the folder of refs that holds what `sync --keep theirs` has dropped.
const keptRefs git.Ref = "refs/wikitool/kept/"

// saveDropped keeps my side of a move in a commit that a ref protects, if a choice drops any of it.
// The trees have the staged edits and those on disk. Either is "" if there are none.
func (pc *pinnedCheckout) saveDropped(ctx context.Context, trees ...git.ID) error {
	dropsMine := func(s conflict.Settlement) bool { return s.Keep == merge.KeepTheirs && s.DropsText }
	if !slices.ContainsFunc(pc.Settled, dropsMine) {
		return nil
	}
	commit := pc.position.Commit
	for _, tree := range trees {
		if tree == "" {
			continue
		}
		var err error
		commit, err = pc.Draft.Commit(ctx, tree, "Edits before a sync that kept their version", commit)
		if err != nil {
			return err
		}
	}
	if err := gitwrite.Adopt(ctx, pc.Repo, pc.Draft, pc.position.Commit, commit); err != nil {
		return err
	}
	pc.droppedEdits = commit
	ref := keptRefs + git.Ref(commit)
	if saved, err := pc.Repo.Tip(ctx, ref); err != nil || saved != "" {
		return err
	}
	return gitwrite.UpdateRef(ctx, pc.Repo, gitwrite.RefUpdate{Ref: ref, New: commit, Reason: "keep dropped edits"})
}

// Settled is a file in which a choice has decided a conflict.
type Settled struct {
	conflict.Choice
	// Dropped is a commit that has the other version. It is nil if no text was dropped.
	Dropped *git.ID `json:"dropped"`
}

// describeSettled lists each file once, though a choice may have decided in a commit, in the index and on disk.
func (pc *pinnedCheckout) describeSettled() []Settled {
	all := []Settled{}
	for _, s := range pc.Settled {
		i := slices.IndexFunc(all, func(other Settled) bool { return other.Path == s.Path })
		if i < 0 {
			i = len(all)
			all = append(all, Settled{Choice: s.Choice})
		}
		switch {
		case s.DropsText && s.Keep == merge.KeepTheirs:
			all[i].Dropped = new(pc.droppedEdits)
		case s.DropsText:
			all[i].Dropped = new(pc.remoteTip())
		}
	}
	return all
}
