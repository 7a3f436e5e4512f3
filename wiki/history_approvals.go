package wiki

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"wikitool/internal/git"
	"wikitool/internal/query/approvers"
	"wikitool/internal/query/history"
	"wikitool/internal/text/plain"
)

// Approval is a true signature that covers a change.
type Approval struct {
	// Verified is true if its key is on the list of approvers that the remote's default branch had when it was last fetched.
	Verified bool `json:"verified"`
	// By is the name on that list or, for a key that has been taken off, on the list of the time. Otherwise it is "".
	By string `json:"by"`
	// Key is the key's fingerprint.
	Key string `json:"key"`
	// Branch is the one that the change was approved for.
	Branch string `json:"branch"`
	// Commit holds the signature.
	Commit string `json:"commit"`
}

// Consent says who has approved a change, or that a token alone let it out. It may be "".
func (c Change) Consent() string {
	var parts []string
	for _, a := range c.Approvals {
		switch {
		case a.Verified:
			parts = append(parts, "Approved by "+a.By+" for "+a.Branch+"; signature verified")
		case a.By != "":
			parts = append(parts, "Signed with a key that was "+a.By+"'s, and is no longer an approver's")
		default:
			parts = append(parts, "Signed with a key that is no approver's, "+a.Key)
		}
	}
	if c.ConfirmedByToken {
		parts = append(parts, "Confirmed by a token alone")
	}
	return strings.Join(parts, ". ")
}

// trustedList is the list of approvers that signatures are held to, and the commit that has it.
type trustedList struct {
	approvers.InForce
	tip git.ID
}

// trusted finds that list when the first signature turns up. A wiki with no remote goes by its own.
func (q *historyQuery) trusted(ctx context.Context) (*trustedList, error) {
	if q.approvers != nil {
		return q.approvers, nil
	}
	repo := q.past.Repo
	tip, err := approvers.LastKnownTip(ctx, repo, q.past.Config.Publish.Remote)
	if err != nil {
		return nil, err
	}
	if tip == "" {
		upstream, _ := repo.Resolve(ctx, "@{upstream}") // there may be none
		tip = cmp.Or(upstream, git.ID(q.past.Head.String()))
	}
	inForce, err := approvers.At(ctx, repo, tip)
	q.approvers = &trustedList{InForce: inForce, tip: tip}
	return q.approvers, err
}

// verify returns the true ones among the signatures of a change, newest first, and one for each key.
func (q *historyQuery) verify(ctx context.Context, signatures []history.Signature) ([]Approval, error) {
	const most = 5
	var approvals []Approval
	for _, s := range signatures {
		key := ssh.FingerprintSHA256(s.Key())
		if slices.ContainsFunc(approvals, func(a Approval) bool { return a.Key == key }) || s.Verify() != nil {
			continue
		}
		name, isListed, err := q.signerOf(ctx, s)
		if err != nil {
			return nil, err
		}
		approvals = append(approvals, Approval{
			Verified: isListed, By: plain.Clip(name, maxTitle), Key: key, Branch: plain.Clip(s.Branch.Branch(), maxTitle), Commit: s.HeldIn.String(),
		})
	}
	// Anyone can sign, so strangers must not crowd an approver out.
	if slices.ContainsFunc(approvals, func(a Approval) bool { return a.Verified }) {
		approvals = slices.DeleteFunc(approvals, func(a Approval) bool { return !a.Verified })
	}
	return approvals[:min(len(approvals), most)], nil
}

func (q *historyQuery) signerOf(ctx context.Context, s history.Signature) (name string, isListed bool, err error) {
	now, err := q.trusted(ctx)
	if err != nil {
		return "", false, err
	}
	if name := now.NameOf(s.Key()); name != "" {
		return name, true, nil
	}
	// The signer chooses the base, so its list means something only if the default branch has been there.
	base := s.Bases[len(s.Bases)-1]
	if wasThere, err := q.past.Repo.IsAncestor(ctx, base, now.tip); err != nil || !wasThere {
		return "", false, err
	}
	then, err := approvers.At(ctx, q.past.Repo, base)
	return then.NameOf(s.Key()), false, err
}
