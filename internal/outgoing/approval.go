package outgoing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"wikitool/internal/git"
	"wikitool/internal/git/approval"
	"wikitool/internal/outgoing/conflict"
	"wikitool/internal/query/approvers"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// approvalCheck finds out whether an approver has signed all that some commits would bring to a branch.
//
// An approval covers the commit that it names, with its whole history. On top of that only two things may stand: other
// approvals, and merges that the check can make again by itself. So a colleague's push needs no new signature.
type approvalCheck struct {
	Measurer
	// repo is the draft's, with the root of the wiki whose approvers are asked for.
	repo  *git.Repo
	rules rules
	// branch is where the commits are to land. Of the tips, the first is that branch's and the last the default one's.
	branch git.Ref
	tips   []git.ID
	// head is the newest of the commits. The user knows nothing of the stand-ins, so no reason names them.
	head     git.ID
	standIns []git.ID
}

// notCovered is why an approval does not count. It completes "it does not count, since ...".
type notCovered struct{ error }

func notCoveredf(format string, args ...any) error {
	return notCovered{error: fmt.Errorf(format, args...)}
}

// run returns the approvers who have signed. If there is none, problem says what is wrong with the newest approval, if any.
func (c *approvalCheck) run(ctx context.Context) (signers []string, problem string, err error) {
	commits, err := c.commitsAfter(ctx)
	if err != nil {
		return nil, "", err
	}
	for _, commit := range slices.Backward(commits) {
		signer, err := c.judge(ctx, commit)
		reason, isVoid := errors.AsType[notCovered](err)
		switch {
		case isVoid:
			problem = cmp.Or(problem, "the approval "+git.Short(commit.ID)+" does not count, since "+plain.Line(reason.Error()))
		case err != nil:
			return nil, "", err
		case signer != "" && !slices.Contains(signers, signer):
			signers = append(signers, signer)
		}
	}
	if len(signers) > 0 {
		return signers, "", nil
	}
	return nil, problem, nil
}

// commitsAfter returns the commits up to the head that neither the tips nor some others reach, oldest first.
func (c *approvalCheck) commitsAfter(ctx context.Context, others ...git.ID) ([]git.CommitInfo, error) {
	ids, err := c.repo.Commits(ctx, git.Range{Include: []git.ID{c.head}, Exclude: slices.Concat(c.tips, others)})
	if err != nil {
		return nil, err
	}
	return c.repo.ReadCommits(ctx, ids)
}

// judge returns the name of the approver whose signature in a commit covers the head, or "" for an ordinary commit.
func (c *approvalCheck) judge(ctx context.Context, commit git.CommitInfo) (signer string, err error) {
	a, err := c.verified(ctx, commit)
	if a == nil {
		return "", err
	}
	signer = c.rules.approvers.NameOf(a.Key())
	switch {
	case a.Wiki != c.repo.RepoPath("."):
		return "", notCoveredf("it is for the wiki in %s", a.Wiki)
	case signer == "":
		return "", notCoveredf("its key is not on the default branch's list of approvers")
	case a.Branch != c.branch:
		return "", notCoveredf("it is for the branch %s, and not for %s", a.Branch.Branch(), c.branch.Branch())
	}
	for _, check := range []func(context.Context, *approval.Approval) error{c.checkBases, c.checkUnused, c.checkNothingAdded} {
		if err := check(ctx, a); err != nil {
			return "", err
		}
	}
	return signer, nil
}

// verified returns the approval in a commit, if its signature is true, whoever's that is. It returns nil for an ordinary commit.
func (c *approvalCheck) verified(ctx context.Context, commit git.CommitInfo) (*approval.Approval, error) {
	a, err := approval.In(commit)
	if errors.Is(err, approval.ErrNone) {
		return nil, nil
	}
	if err == nil {
		err = a.Verify()
	}
	if err != nil {
		return nil, notCovered{error: err}
	}
	approved, err := c.repo.ReadCommit(ctx, a.Commit)
	if err != nil {
		return nil, err
	}
	if approved.Tree != commit.Tree {
		return nil, notCoveredf("its own commit changes files")
	}
	return a, nil
}

// checkBases refuses an approval whose signer took for granted what the remote no longer has.
func (c *approvalCheck) checkBases(ctx context.Context, a *approval.Approval) error {
	present, err := c.repo.PresentCommits(ctx, a.Bases)
	if err != nil {
		return err
	}
	dropped, err := c.repo.Commits(ctx, git.Range{Include: present, Exclude: c.tips})
	if err != nil {
		return err
	}
	if len(dropped) > 0 || !slices.Equal(present, a.Bases) {
		return notCoveredf("it was made against the commit %s, which %s lacks", git.Short(a.Bases[0]), c.branch.Branch())
	}
	return nil
}

// checkUnused refuses an approval whose change has landed once, or in part and been undone. After a squash the branch lacks the approved
// commits, and they would merge again once the change has been undone.
func (c *approvalCheck) checkUnused(ctx context.Context, a *approval.Approval) error {
	landing := Landing{Draft: c.Draft, Tip: c.tips[0]}
	merger := c.merger()
	landedIn, err := landing.FirstWith(ctx, a.Commit, a.Bases[0], merger)
	if err != nil {
		return err
	}
	if landedIn != "" {
		return notCoveredf("its change has landed once already, in %s", git.Short(landedIn))
	}
	undone, err := landing.FirstTakenBack(ctx, a.Commit, a.Bases[0], merger.Rules.IsAppendOnly)
	if err != nil || undone == "" {
		return err
	}
	return notCoveredf("a change to %s has landed and been undone after it was made", ListPaths(c.repo, []relpath.Repo{undone}))
}

func (c *approvalCheck) merger() *conflict.Merger {
	return &conflict.Merger{Draft: c.Draft, Rules: conflict.RulesOf(c.repo, c.rules.Config)}
}

// checkNothingAdded refuses an approval on top of which there is anything that nobody has signed.
func (c *approvalCheck) checkNothingAdded(ctx context.Context, a *approval.Approval) error {
	later, err := c.commitsAfter(ctx, a.Commit)
	if err != nil {
		return err
	}
	isNew := map[git.ID]bool{a.Commit: true}
	for _, commit := range later {
		isNew[commit.ID] = true
		var addsNothing bool
		if len(commit.Parents) == 2 {
			addsNothing, err = c.isPlainMerge(ctx, commit, isNew[commit.Parents[0]] && isNew[commit.Parents[1]])
		} else {
			addsNothing, err = c.isByAnApprover(ctx, commit)
		}
		if err != nil {
			return err
		}
		if !addsNothing {
			return c.explainAddition(commit)
		}
	}
	return nil
}

func (c *approvalCheck) explainAddition(commit git.CommitInfo) error {
	isMerge := len(commit.Parents) > 1
	switch isStandIn := slices.Contains(c.standIns, commit.ID); {
	case isStandIn && isMerge:
		return notCoveredf("the change no longer merges with the remote's commits by itself")
	case isStandIn:
		return notCoveredf("it does not cover the edits that came later")
	case isMerge:
		return notCoveredf("the merge %s brings in content of its own", git.Short(commit.ID))
	}
	return notCoveredf("it does not cover the commit %s", git.Short(commit.ID))
}

// isByAnApprover reports whether a commit is a true approval for some wiki of the repository. One change may need several.
func (c *approvalCheck) isByAnApprover(ctx context.Context, commit git.CommitInfo) (bool, error) {
	a, err := c.verified(ctx, commit)
	if _, isVoid := errors.AsType[notCovered](err); isVoid {
		return false, nil
	} else if a == nil {
		return false, err
	}
	if a.Wiki == c.repo.RepoPath(".") {
		return c.rules.approvers.NameOf(a.Key()) != "", nil
	}
	defaultTip := c.tips[len(c.tips)-1]
	wikis, err := Wikis(ctx, c.repo, defaultTip)
	if err != nil || !slices.Contains(wikis, a.Wiki) {
		return false, err
	}
	theirs, err := approvers.At(ctx, c.repo.WithRoot(a.Wiki), defaultTip)
	return theirs.NameOf(a.Key()) != "", err
}

// isPlainMerge reports whether a merge has just what git, or the wiki's own rules, make of its parents with nobody's help.
func (c *approvalCheck) isPlainMerge(ctx context.Context, commit git.CommitInfo, bothSidesAreNew bool) (bool, error) {
	parents, err := c.repo.ReadCommits(ctx, commit.Parents)
	if err != nil {
		return false, err
	}
	// Two different merges of the approved work, merged in turn, could repeat a log's entries.
	if bothSidesAreNew && commit.Tree != parents[0].Tree && commit.Tree != parents[1].Tree {
		return false, nil
	}
	byGit, err := c.Draft.Merge(ctx, parents[0].ID, parents[1].ID, nil)
	if err != nil {
		return false, err
	}
	if len(byGit.Conflicts) == 0 && byGit.Tree == commit.Tree {
		return true, nil
	}
	// The order of the sides decides that of two entries in a log, and a merge's parents need not be in that order.
	for mine := range parents {
		merged, err := c.merger().Merge(ctx, parents[mine].ID, parents[1-mine].ID)
		if err != nil {
			return false, err
		}
		if len(merged.Open) == 0 && merged.Tree == commit.Tree {
			return true, nil
		}
	}
	return false, nil
}
