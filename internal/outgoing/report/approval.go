package report

import (
	"cmp"
	"strings"

	"wikitool/gates"
	"wikitool/internal/config"
	"wikitool/internal/text/plain"
)

// Approval says who must sign a change, and who has. Only a wiki with approvers has one.
type Approval struct {
	// Wiki is the folder, from the top, of the wiki whose approvers these are. It is "" for the one that was measured.
	Wiki      string   `json:"wiki,omitempty"`
	Approvers []string `json:"approvers"`
	// Needed is true if a gate holds the change until one of them signs it.
	Needed bool `json:"needed"`
	// By are those whose signature covers the change, and Cleared the gates that would otherwise hold it.
	By      []string     `json:"approved_by"`
	Cleared []gates.Trip `json:"cleared"`
	// Problem says why an approval among the commits does not count, or why none could.
	Problem      string `json:"problem,omitempty"`
	IsImpossible bool   `json:"-"`
}

// NewApproval returns the state of a change that nobody has signed.
func NewApproval(approvers []string) *Approval {
	return &Approval{Approvers: approvers, By: []string{}, Cleared: []gates.Trip{}}
}

// approval returns the report's with the gates' verdict in it, or nil.
func (r *Report) approval() *Approval {
	if r.Approval == nil {
		return nil
	}
	a := *r.Approval
	a.Needed = r.Verdict.NeedsSignature
	a.Cleared = append([]gates.Trip{}, r.Verdict.Cleared...)
	return &a
}

// IsNeeded reports whether the change waits for a signature. The approval may be nil.
func (a *Approval) IsNeeded() bool { return a != nil && a.Needed }

// IsGiven reports whether an approver has signed the change. The approval may be nil.
func (a *Approval) IsGiven() bool { return a != nil && len(a.By) > 0 }

// Text says in whole lines who has signed, or who must. It is "" if neither is so.
func (a *Approval) Text() string {
	switch {
	case a.IsNeeded():
		return sentence(a.Problem) + a.whoMustSign()
	case a.IsGiven() && len(a.Cleared) > 0:
		return "Approved by " + names(a.By) + ", which clears: " + strings.Join(GateNames(a.Cleared), ", ") + ".\n"
	case a.IsGiven():
		return "Approved by " + names(a.By) + ".\n"
	}
	return ""
}

func (a *Approval) whoMustSign() string {
	if a.IsImpossible {
		return "No token or pass clears this either.\n"
	}
	if len(a.Approvers) == 0 {
		return "Nobody can approve this: the remote's " + config.FileName + " is invalid, and its last valid lists of approvers share no key. Whoever runs the remote must repair it.\n"
	}
	whose := "an approver"
	if a.Wiki != "" {
		whose += " of the wiki in " + plain.Clip(plain.Line(a.Wiki), 100)
	}
	return "No token or pass clears this. It needs the signature of " + whose + ": " + names(a.Approvers) + ".\n"
}

// CanBeGiven reports whether the change waits for a signature that somebody could give.
func (a *Approval) CanBeGiven() bool { return a.IsNeeded() && !a.IsImpossible && len(a.Approvers) > 0 }

// CanBeGivenHere is CanBeGiven for the wiki that was measured, as opposed to another in the repository.
func (a *Approval) CanBeGivenHere() bool { return a.CanBeGiven() && a.Wiki == "" }

// advice is the end of a refusal that waits for a signature.
func (a *Approval) advice(command string) string {
	if !a.CanBeGiven() {
		return ""
	}
	if a.Wiki != "" {
		return "One of them runs `wikitool approve` in that wiki's folder. After that, send the change again.\n"
	}
	if len(command) > 2000 {
		command = "wikitool approve (with the same paths and flags, which are too long to repeat)"
	}
	return "One of them reads the change and signs it, in the clone that has it. After that, send it again.\n\n  " + cmp.Or(command, "wikitool approve") + "\n"
}

func names(people []string) string { return plain.Clip(plain.List(people, 10), 400) }

func sentence(text string) string {
	if text == "" {
		return ""
	}
	return strings.ToUpper(text[:1]) + plain.Clip(text[1:], 400) + ".\n"
}

// GateNames returns the names of the gates that have tripped.
func GateNames(trips []gates.Trip) []string {
	names := make([]string, len(trips))
	for i, trip := range trips {
		names[i] = trip.Gate
	}
	return names
}

// ApprovalText is the text of the summary's approval, unless the forecast says the same of the whole pull request.
func (s Summary) ApprovalText() string {
	if s.Forecast != nil {
		return ""
	}
	return s.Approval.Text()
}
