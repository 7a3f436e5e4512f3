package outgoing

import (
	"context"
	"slices"

	"wikitool/internal/git"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/text/relpath"
)

// findApprovals notes who has signed the change: for this wiki, and for each other one that it touches and that has approvers.
func (m *measurement) findApprovals(ctx context.Context, rules rules) error {
	if m.StaysLocal {
		return nil
	}
	r := m.report
	if rules.approvers.Required {
		found, err := m.approvalFor(ctx, m.repo, rules)
		if err != nil {
			return err
		}
		r.Approval = found
		r.Change.Signed = len(found.By) > 0
		r.Change.ReplacesDefault = !keepsDefault(m.wholeRemote, m.Updates)
	}
	// Otherwise a token, given in another folder of the repository, would get round their approvers.
	for _, folder := range r.Change.OtherWikis {
		repo := m.repo.WithRoot(relpath.Repo(folder))
		theirRules, err := rulesAt(ctx, repo, m.wholeRemote)
		if err != nil {
			return err
		}
		if !theirRules.approvers.Required {
			continue
		}
		found, err := m.approvalFor(ctx, repo, theirRules)
		if err != nil {
			return err
		}
		if len(found.By) > 0 {
			continue
		}
		r.Change.UnsignedWikis = append(r.Change.UnsignedWikis, folder)
		if r.Approval == nil || len(r.Approval.By) > 0 {
			r.Approval = found
			r.Approval.Wiki = folder
		}
	}
	return nil
}

// approvalFor checks the push against the approvers of the wiki at repo's root.
func (m *measurement) approvalFor(ctx context.Context, repo *git.Repo, rules rules) (*report.Approval, error) {
	found := report.NewApproval(rules.approvers.Names())
	u, obstacle, err := m.signableUpdate(ctx, rules)
	if err != nil {
		return nil, err
	}
	if obstacle != "" {
		found.Problem = obstacle
		found.IsImpossible = true
		return found, nil
	}
	if u.New == "" {
		return found, nil
	}
	check := &approvalCheck{Measurer: m.Measurer, repo: repo, rules: rules, branch: m.branchToSignFor(u, rules), standIns: []git.ID{m.Uncommitted}}
	check.tips = m.wholeRemote.TipsToSignAgainst(check.branch)
	check.head, err = m.tipAfter(ctx, u)
	if err != nil {
		return nil, err
	}
	if check.head != u.New {
		check.standIns = append(check.standIns, check.head)
	}
	signers, problem, err := check.run(ctx)
	found.By = append(found.By, signers...)
	found.Problem = problem
	return found, err
}

// branchToSignFor returns the branch that an approval of an update must name. A pull request's work is meant for the default one.
func (m *measurement) branchToSignFor(u Update, rules rules) git.Ref {
	if rules.Publish.PullRequests {
		return m.wholeRemote.Default()
	}
	return u.Ref
}

// signableUpdate returns the one branch that the push advances, or else why no approval could cover the push.
// New tags may go with it, if they bring no commit of their own.
func (m *measurement) signableUpdate(ctx context.Context, rules rules) (u Update, obstacle string, err error) {
	const byItself = "an approval covers the push of one branch, and of new tags on its commits; push the rest apart from it"
	var branches []Update
	var tagged []git.ID
	for _, u := range m.Updates {
		switch {
		case u.New == "", !u.Ref.IsBranch() && u.Old != "":
			return u, "no approval covers the deletion of a ref, or the move of a tag", nil
		case u.Ref.IsBranch():
			branches = append(branches, u)
		default:
			tagged = append(tagged, u.New)
		}
	}
	switch {
	case len(m.Updates) == 0:
		return u, "", nil
	case len(branches) != 1:
		return u, byItself, nil
	case !keepsDefault(m.wholeRemote, m.Updates):
		return u, "no approval covers a change of the default branch; first point the remote's HEAD at the right one", nil
	}
	u = branches[0]
	if u.Ref == unnamedBase {
		return u, "an approval names its branch, so the base must be a branch, or a commit of the default one", nil
	}
	if u.Ref == m.branchToSignFor(u, rules) && m.discardsCommits(u.Ref) {
		return u, "no approval covers a push that takes commits off a branch; put your work on top of them with `wikitool sync`", nil
	}
	if len(tagged) == 0 {
		return u, "", nil
	}
	own, err := m.repo.Objects(ctx, git.Range{Include: tagged, Exclude: append(slices.Clone(m.wholeRemote.Have), u.New)})
	if err != nil {
		return u, "", err
	}
	objects, err := m.repo.InspectIDs(ctx, own)
	if slices.ContainsFunc(objects, func(o git.Object) bool { return o.Type != git.TagObject }) {
		return u, byItself, err
	}
	return u, "", err
}

func (m *measurement) discardsCommits(ref git.Ref) bool {
	for _, measured := range m.report.Change.Refs {
		if measured.Name == string(ref) && len(measured.Discarded) > 0 {
			return true
		}
	}
	return false
}

// knownTo returns the commits that a branch may take in unseen where approvals count: its own, and the default branch's.
// What any other branch has was approved for that one, if at all.
func (m *measurement) knownTo(branch git.Ref) []git.ID {
	remote := m.wholeRemote
	known := remote.TipsToSignAgainst(branch)
	for _, u := range m.Updates {
		// That update is measured first, and answers for its commits.
		if u.Ref == remote.Default() && u.Ref != branch && u.New != "" {
			known = append(known, u.New)
		}
	}
	return known
}
