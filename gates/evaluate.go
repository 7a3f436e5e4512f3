package gates

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// Trip is a gate that objects to a change.
type Trip struct {
	Gate   string `json:"gate"`
	Reason string `json:"reason"`
	// Confirmable is true if a person can clear it: with a token or, under Policy.Signatures, with a signature.
	Confirmable bool `json:"confirmable"`
}

// Verdict is the gates' answer.
type Verdict struct {
	// Trips is empty if the change may go as it is.
	Trips []Trip
	// Token names this very change. It is empty if a gate trips that nobody can clear.
	Token string
	// NeedsSignature is true if a gate trips that only an approver's signature clears. The token then allows nothing.
	NeedsSignature bool
	// Cleared are the trips that such a signature has cleared.
	Cleared []Trip
}

// Allows reports whether the change may go, given the token that a person
// confirmed, or "". A token for some other change allows nothing.
func (v Verdict) Allows(token string) bool {
	if v.NeedsSignature {
		return false
	}
	if token == "" {
		return len(v.Trips) == 0
	}
	return strings.EqualFold(token, v.Token)
}

// gate is one rule that a change is held to.
//
// To add one, write its name and its check in a file of its own, and give it a row in
// table; protected.go is a short example. Publish, review, the pre-push and pre-receive
// hooks and the web view pick it up from there. A check sees only what Change has;
// internal/outgoing is where a new fact is measured.
//
// A check of Change.Files must decide about two kinds that are easy to forget: a file
// that is outside the wiki, and a Transient one, which only the outgoing history has.
type gate struct {
	name string
	// confirmable is true if the change's token clears the gate. Otherwise only a different change does.
	confirmable bool
	// check returns why the gate objects, in words for a person, or nothing.
	check func(*Change, *Policy) (reasons []string)
}

// table lists the gates, in the order in which a verdict reports them.
func table() []gate {
	return []gate{
		{name: Remote, confirmable: false, check: checkRemote},
		{name: Secrets, confirmable: false, check: checkSecrets},
		{name: MassUpdate, confirmable: true, check: checkMassUpdate},
		{name: PolicyFile, confirmable: true, check: checkPolicy},
		{name: Protected, confirmable: true, check: checkProtected},
		{name: Lint, confirmable: true, check: checkLint},
	}
}

// Names returns the names of all the gates, in the order of a verdict.
func Names() []string {
	var names []string
	for _, g := range table() {
		names = append(names, g.name)
	}
	return names
}

// Evaluate runs every gate on a change.
func Evaluate(c Change, p Policy) Verdict {
	p.Limits = p.Limits.orDefault()
	v := Verdict{Token: token(&c, &p)}
	for _, g := range table() {
		if g.confirmable && awaitsReview(&c, &p) {
			continue
		}
		if reasons := g.check(&c, &p); len(reasons) > 0 {
			v.add(Trip{Gate: g.name, Reason: strings.Join(reasons, "; "), Confirmable: g.confirmable}, &c, &p)
		}
	}
	return v
}

// add enters a gate's objection, with what it takes to clear it.
func (v *Verdict) add(trip Trip, c *Change, p *Policy) {
	othersMustSign := len(c.UnsignedWikis) > 0
	switch {
	case !trip.Confirmable:
		v.Token = ""
	case p.Signatures && c.Signed && !othersMustSign:
		v.Cleared = append(v.Cleared, trip)
		return
	case p.Signatures || othersMustSign:
		v.NeedsSignature = true
	}
	v.Trips = append(v.Trips, trip)
}

// awaitsReview reports whether a person will see the change later, in its pull request.
func awaitsReview(c *Change, p *Policy) bool { return p.PullRequests && c.Proposed }

// token hashes all that a person would want to have seen: the destination, the content and the policy.
// It leaves out all that a colleague's push changes, which is the remote's tip, the result of the
// merge, and the ids of the local commits.
func token(c *Change, p *Policy) string {
	var facts []string
	add := func(kind string, values ...string) { facts = append(facts, fmt.Sprintf("%s %q", kind, values)) }
	for _, url := range c.URLs {
		add("url", canonicalURL(url))
	}
	for _, ref := range c.Refs {
		name := ref.Name
		// A new branch is named after the commit's message, which a review does not know.
		if awaitsReview(c, p) {
			name = "a pull request's"
		}
		add("ref", name, fmt.Sprint(ref.Deleted))
		for _, commit := range ref.Discarded {
			add("discard", ref.Name, commit)
		}
	}
	for _, f := range c.Files {
		add("file", f.Path, f.OldPath, f.Old.Mode, f.Old.Blob, f.New.Mode, f.New.Blob)
	}
	for _, blob := range c.History {
		add("history", blob)
	}
	add("limits", fmt.Sprint(p.Limits.Files, p.Limits.Lines, p.Limits.DeletedPages, p.Limits.FilesPerHour, p.Invalid != ""))
	add("uncounted", p.Uncounted...)
	add("immutable", p.Immutable...)
	add("append-only", p.AppendOnly...)
	add("allowed-secrets", p.AllowedSecrets...)
	// These count only once they are set, so that a token from before an upgrade still fits its change.
	if len(p.AlwaysConfirm) > 0 {
		add("always-confirm", p.AlwaysConfirm...)
	}
	if p.PullRequests {
		add("pull-requests")
	}
	if p.Signatures {
		add("signatures")
	}
	if sizes := p.Limits.sizes(); sizes != DefaultLimits().sizes() {
		add("sizes", fmt.Sprint(sizes))
	}
	return Token(facts...)
}

func (l Limits) sizes() [3]int { return [3]int{l.LostWords, l.TextBytes, l.Bytes} }

// Token returns the 12 hex digits that stand for a set of facts, in any order.
func Token(facts ...string) string {
	h := sha256.New()
	for _, fact := range slices.Sorted(slices.Values(facts)) {
		h.Write(fmt.Appendf(nil, "%d:%s", len(fact), fact))
	}
	return hex.EncodeToString(h.Sum(nil)[:6])
}

// mostNamed is how many things a reason lists before it counts the rest.
const mostNamed = 5

func (f *File) outside() bool { return strings.HasPrefix(f.Path, "../") }

// formerPath is the file's path before the change.
func (f *File) formerPath() string {
	if f.OldPath != "" {
		return f.OldPath
	}
	return f.Path
}
