package publish

import (
	"cmp"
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
		Tip: pc.remoteTip(), Files: found.Files,
	}
	choices := pc.waitingChoices()
	for _, s := range pc.Settled {
		choices = append(slices.DeleteFunc(choices, func(c conflict.Choice) bool { return c.Path == s.Path }), s.Choice)
	}
	for _, choice := range choices {
		record.Choices = append(record.Choices, conflict.Waiting(pc.Repo, choice))
	}
	// So `status` counts the commits that are waiting, and their version has a name.
	pc.recordRemoteTip(ctx, pc.remoteTip())
	if err := state.Write(file, record); err != nil {
		change.Notify(ctx, "cannot record the conflict: %v", err)
	}
}

// waitingChoices returns the choices that earlier commands have made. Once the remote has moved on, or
// the file has been edited, one is void, since it would settle places that its maker never saw.
func (pc *pinnedCheckout) waitingChoices() []conflict.Choice {
	record, _ := conflict.ReadRecord(pc.Repo, pc.position.Branch) // a damaged one is replaced
	if record == nil || record.Tip != pc.remoteTip() {
		return nil
	}
	var choices []conflict.Choice
	for _, waiting := range record.Choices {
		if waiting == conflict.Waiting(pc.Repo, waiting.Choice) {
			choices = append(choices, waiting.Choice)
		}
	}
	return choices
}

// withConflictsOnDisk adds to a conflict among commits those of the uncommitted edits, which a choice
// would settle too. Where a file has both, it shows the text that is on disk.
func (pc *pinnedCheckout) withConflictsOnDisk(ctx context.Context, inCommits *conflict.Error) error {
	state, err := pc.inspectMove(ctx, pc.position.Commit, pc.remoteTip())
	if err != nil {
		return err
	}
	var edits []git.Entry
	for _, f := range state.files {
		if f.onDisk != f.Old {
			edits = append(edits, f.onDisk)
		}
	}
	edited, err := pc.Draft.Edit(ctx, pc.position.Commit, edits)
	if err != nil {
		return err
	}
	standIn, err := pc.Draft.Commit(ctx, edited, "edits", pc.position.Commit)
	if err != nil {
		return err
	}
	merger, err := pc.Merger(ctx, pc.remote)
	if err != nil {
		return err
	}
	outcome, err := merger.Merge(ctx, standIn, pc.remoteTip())
	if err != nil {
		return err
	}
	for _, f := range inCommits.Files {
		if !slices.ContainsFunc(outcome.Open, func(other conflict.File) bool { return other.Path == f.Path }) {
			outcome.Open = append(outcome.Open, f)
		}
	}
	slices.SortFunc(outcome.Open, func(a, b conflict.File) int { return cmp.Compare(a.Path, b.Path) })
	_, err = pc.Accept(outcome)
	return err
}

// keptRef holds what `sync --keep theirs` last dropped. What it dropped before is among that commit's parents.
const keptRef git.Ref = "refs/wikitool/kept"

// saveDropped keeps my side of a move, if a choice drops any of it.
// The trees have the staged edits and those on disk. Either is "" if there are none.
func (pc *pinnedCheckout) saveDropped(ctx context.Context, staged, onDisk git.ID) error {
	dropsMine := func(s conflict.Settlement) bool { return s.Keep == merge.KeepTheirs && s.DropsText }
	if !slices.ContainsFunc(pc.Settled, dropsMine) {
		return nil
	}
	head := pc.position.Commit
	earlier, err := pc.Repo.Tip(ctx, keptRef)
	if err != nil {
		return err
	}
	index, err := pc.Draft.Commit(ctx, cmp.Or(staged, head), "The index before a sync that kept their version", head)
	if err != nil {
		return err
	}
	pc.droppedEdits, err = pc.Draft.Commit(ctx, cmp.Or(onDisk, head), "The files before a sync that kept their version", index, earlier)
	if err != nil {
		return err
	}
	if err := gitwrite.Adopt(ctx, pc.Repo, pc.Draft, head, pc.droppedEdits); err != nil {
		return err
	}
	return gitwrite.UpdateRef(ctx, pc.Repo, gitwrite.RefUpdate{Ref: keptRef, Old: earlier, New: pc.droppedEdits, Reason: "keep dropped edits"})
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
