package history

import (
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"wikitool/internal/config"
	"wikitool/internal/git"
	"wikitool/internal/git/approval"
)

// Signature is an approval that covers a change, with the commit that holds it. Nothing here has verified it.
type Signature struct {
	*approval.Approval
	HeldIn plumbing.Hash
}

// records gathers what the commits that change nothing say about the commits under them. A walk meets those first.
type records struct {
	signatures map[plumbing.Hash][]Signature
	confirmed  map[plumbing.Hash]bool
}

func newRecords() records {
	return records{signatures: map[plumbing.Hash][]Signature{}, confirmed: map[plumbing.Hash]bool{}}
}

// noteRecord reads a step if it may be an approval, or the record of a token.
func (l *lister) noteRecord(s *step) error {
	if len(s.parents) != 1 || s.parents[0].Tree != s.Tree {
		return nil
	}
	commit, err := object.GetCommit(l.Objects, s.ID)
	if err != nil {
		return l.unreadable(s.ID, err)
	}
	parent := s.parents[0].ID
	if approval.HasTokenTrailer(commit.Message, "") {
		l.confirmed[parent] = true
	}
	a, err := approval.In(git.CommitInfo{Parents: []git.ID{git.ID(parent.String())}, Message: commit.Message})
	if err != nil || a.Wiki != l.repoPath(".") {
		return nil
	}
	// A clone that lacks a base cannot tell what was approved, and shows nothing rather than a guess.
	covered, err := l.coveredBy(a)
	if err != nil {
		return l.ctx.Err()
	}
	for _, id := range covered {
		l.signatures[id] = append(l.signatures[id], Signature{Approval: a, HeldIn: s.ID})
	}
	return nil
}

// coveredBy returns the commits that an approver was shown: those up to the approved one that no base has.
func (h *History) coveredBy(a *approval.Approval) ([]plumbing.Hash, error) {
	var covered []plumbing.Hash
	lackedBy := map[plumbing.Hash]int{}
	for _, base := range a.Bases {
		w, err := h.newWalk(HashOf(a.Commit), HashOf(base))
		if err != nil {
			return nil, err
		}
		for w.onlyFirst > 0 {
			s, err := w.next()
			if err != nil {
				return nil, err
			}
			if s.reach != fromFirst {
				continue
			}
			lackedBy[s.ID]++
			if lackedBy[s.ID] == len(a.Bases) {
				covered = append(covered, s.ID)
			}
		}
	}
	return covered, nil
}

// isSignedChangeToSettings picks out the changes that say who may approve what, which whoever audits approvals needs most.
func (l *lister) isSignedChangeToSettings(s *step) (bool, error) {
	if len(l.signatures[s.ID]) == 0 || len(s.parents) != 1 {
		return false, nil
	}
	file := l.repoPath(config.FileName)
	before, err := l.entryAt(s.parents[0].Tree, file)
	if err != nil {
		return false, err
	}
	after, err := l.entryAt(s.Tree, file)
	return before != after, err
}
