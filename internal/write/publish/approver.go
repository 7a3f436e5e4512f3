package publish

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"wikitool/gates"
	"wikitool/internal/config"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/git/approval"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/digest"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/outgoing/review"
	"wikitool/internal/query/approvers"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/change"
	"wikitool/internal/write/signing"
)

// Approver says who approves, and how that person is asked.
type Approver struct {
	// KeyFile is "" for whichever approver's key is here.
	KeyFile string
	// Confirm is the token of a change that the person has read. It takes the place of the question.
	Confirm string
	// Ask, if set, shows the review, and asks whether to sign it under a name and for a branch.
	Ask      func(r *review.Review, name, branch string) bool
	Terminal signing.Terminal
}

// Approved is the status of an Approval that was signed. Any other is Nothing or Refused.
const Approved = "approved"

// Approval is the outcome of an approve.
type Approval struct {
	Status string `json:"status"`
	// Review is what was shown, or is to be.
	*review.Review
	// Branch is the one that the change may land on.
	Branch string `json:"branch"`
	// Commit holds the signature. After a refusal it is the user's own commit, if one was made and stays.
	Commit *git.ID `json:"commit"`
	// Signer is the approver's name, and Key the fingerprint of the key.
	Signer string `json:"signer,omitempty"`
	Key    string `json:"key,omitempty"`
	// PushedTo is the branch of a pull request, once it has the approval.
	PushedTo string `json:"pushed_to,omitempty"`
}

// signer is one person's way from a review to a signature.
type signer struct {
	Approver
	*pinnedCheckout
	approvers approvers.InForce
	// branch is the one that the approval names.
	branch git.Ref
	key    *signing.Key
	// agreedTo is the token of the change that the person has said yes to.
	agreedTo string
}

// newSigner needs the remote's answer, since that says who may sign.
func (pc *pinnedCheckout) newSigner(ctx context.Context, who Approver) (*signer, error) {
	inForce, err := approvers.At(ctx, pc.Repo, pc.remote.DefaultTip())
	if err != nil {
		return nil, err
	}
	if !inForce.Required {
		return nil, fault.Usage(fault.CodeNoApprovers, "the default branch of %s lists no approvers, so a signature would count for nothing", pc.Target.Remote).
			Then("`wikitool publish --confirm TOKEN` lets a held change through. To ask for signatures, list keys under publish.approvers in %s, and publish that.", config.FileName)
	}
	return &signer{Approver: who, pinnedCheckout: pc, approvers: inForce, agreedTo: who.Confirm}, nil
}

// consider puts a measured change to the person. The result has the status Approved if it is to be signed.
func (s *signer) consider(ctx context.Context, measured *report.Report) (*Approval, error) {
	outcome := review.Outcome{Status: review.Ready, Report: measured, Tip: s.ontoTip()}
	if len(measured.Verdict.Trips) > 0 {
		outcome.Status = review.Held
	}
	reviewed, err := review.Of(ctx, s.Draft.Repo, outcome, digest.Options{})
	if err != nil {
		return nil, err
	}
	res := &Approval{Status: Refused, Review: reviewed, Branch: s.branch.Branch()}
	token := measured.Verdict.Token
	if token == "" {
		return res, nil
	}
	if a := reviewed.Approval; a != nil && a.IsImpossible {
		return nil, fault.Usage(fault.CodeUsage, "%s", a.Problem).Then("Nothing was changed.")
	}
	isSigned := measured.Change.Signed
	if isSigned && s.KeyFile == "" {
		res.Status = Nothing
		return res, nil
	}
	hasAgreed := strings.EqualFold(s.agreedTo, token)
	// A token that was given stands for one change, and no question follows if it is another.
	mayAsk := s.Ask != nil && s.Confirm == ""
	if !hasAgreed && !mayAsk {
		return res, nil
	}
	name, err := s.chooseKey(ctx)
	if err != nil {
		return nil, err
	}
	switch {
	case isSigned && slices.Contains(reviewed.Approval.By, name):
		res.Status = Nothing
	case hasAgreed || s.Ask(reviewed, name, res.Branch):
		s.agreedTo = token
		res.Status = Approved
	}
	return res, nil
}

// refuseApproval is the result for a change that a gate stops before it is measured.
func (pc *pinnedCheckout) refuseApproval(ctx context.Context, measured *report.Report) (*Approval, error) {
	reviewed, err := review.Of(ctx, pc.Draft.Repo, review.Outcome{Status: review.Held, Report: measured}, digest.Options{})
	return &Approval{Status: Refused, Review: reviewed}, err
}

// nothingToApprove is the result where the remote has all the work.
func (s *signer) nothingToApprove(ctx context.Context) (*Approval, error) {
	empty := outgoing.EmptyReport(s.Target.Remote, s.Target.URLs, s.branch)
	reviewed, err := review.Of(ctx, s.Draft.Repo, review.Outcome{Status: review.Nothing, Report: empty}, digest.Options{})
	return &Approval{Status: Nothing, Review: reviewed, Branch: s.branch.Branch()}, err
}

// chooseKey settles the key, and returns its owner's name. That is "" if it shows only in the signature.
func (s *signer) chooseKey(ctx context.Context) (name string, err error) {
	if s.key == nil {
		key, err := s.findKey(ctx)
		if err != nil {
			return "", err
		}
		s.key = &key
	}
	if s.key.Public == nil {
		return "", nil
	}
	return s.nameOf(s.key.Public)
}

func (s *signer) findKey(ctx context.Context) (signing.Key, error) {
	if s.KeyFile != "" {
		file, err := filepath.Abs(s.KeyFile)
		if err != nil {
			return signing.Key{}, err
		}
		return signing.Open(file)
	}
	keys, err := signing.Find(ctx, s.Repo, s.approvers.List)
	if err != nil {
		return signing.Key{}, err
	}
	if len(keys) == 0 {
		return signing.Key{}, fault.Usage(fault.CodeKey, "no approver's key is in ssh-agent or in ~/.ssh").
			Then("The approvers are: %s. If you are one of them, name your key with --key FILE.", plain.List(s.approvers.Names(), 10))
	}
	first := s.approvers.NameOf(keys[0].Public)
	for _, other := range keys {
		if name := s.approvers.NameOf(other.Public); name != first {
			return signing.Key{}, fault.Usage(fault.CodeKey, "there are keys here for both %q and %q", first, name).Then("Choose one with --key FILE.")
		}
	}
	return keys[0], nil
}

func (s *signer) nameOf(key ssh.PublicKey) (string, error) {
	if name := s.approvers.NameOf(key); name != "" {
		return name, nil
	}
	return "", fault.Usage(fault.CodeKey, "the key in %s (%s) is not on the default branch's list of approvers", s.key.Place(), ssh.FingerprintSHA256(key)).
		Then("Nothing was approved. The approvers are: %s. A new key counts once one of them has approved the change that lists it, and that has landed.",
			plain.List(s.approvers.Names(), 10))
}

// sign makes the commit that approves another, and notes it in the result. It moves no ref.
func (s *signer) sign(ctx context.Context, commit git.ID, res *Approval) (git.ID, error) {
	statement := approval.Statement{Wiki: s.Repo.RepoPath("."), Branch: s.branch, Bases: s.remote.TipsToSignAgainst(s.branch), Commit: commit}
	signed, err := s.key.Sign(ctx, statement, s.Terminal)
	if err != nil {
		return "", err
	}
	res.Signer, err = s.nameOf(signed.Key())
	if err != nil {
		return "", err
	}
	res.Key = ssh.FingerprintSHA256(signed.Key())
	id, err := s.commitOnTop(ctx, commit, signed.Message())
	if err != nil {
		return "", err
	}
	if s.key.File != "" {
		if err := signing.UpdateRecord(s.Repo, func(r *signing.Record) { r.KeyFile = s.key.File }); err != nil {
			change.Notify(ctx, "cannot remember the key: %v", err)
		}
	}
	res.Commit = &id
	// What held the change is cleared by now.
	res.Approval = report.NewApproval(s.approvers.Names())
	res.Approval.By = append(res.Approval.By, res.Signer)
	res.Approval.Cleared = append(res.Approval.Cleared, res.Gates...)
	res.Gates = []gates.Trip{}
	res.Forecast = nil
	return id, nil
}

// checkCanCommit fails before the person is asked for a signature that could not be stored.
func (s *signer) checkCanCommit(ctx context.Context) error {
	_, err := s.Repo.Identity(ctx, git.Committer)
	return explainCommit(err)
}
