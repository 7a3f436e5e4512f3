package report

import (
	"fmt"
	"strings"

	"wikitool/gates"
	"wikitool/internal/git"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/plain"
)

// Forecast is what `doctor --gates` will find in a pull request. It covers the branch's whole
// difference from the default one, and not only the latest push.
type Forecast struct {
	// Base is the default branch.
	Base   string         `json:"base"`
	Gates  []gates.Trip   `json:"gates"`
	Errors []lint.Finding `json:"errors"`
	// Conflicts is true if git's own merge, which is the forge's, cannot merge the two branches.
	Conflicts bool `json:"conflicts"`
	// Approval is set in a wiki that has approvers.
	Approval *Approval `json:"approval,omitempty"`
	// ToApprove is the pull request's branch, if it waits for a signature.
	ToApprove string `json:"-"`
}

// NewForecast returns one with nothing to flag.
func NewForecast(base git.Ref) *Forecast {
	return &Forecast{Base: base.Branch(), Gates: []gates.Trip{}, Errors: []lint.Finding{}}
}

// Add takes in the check of one branch.
func (f *Forecast) Add(branch git.Ref, checked *Report, conflicts bool) {
	s := checked.Summary()
	if !f.Approval.IsNeeded() {
		f.Approval = s.Approval
		f.ToApprove = branch.Branch()
	}
	f.Gates = append(f.Gates, s.Gates...)
	// An approver who has signed has seen them.
	if !s.Approval.IsGiven() {
		f.Errors = append(f.Errors, s.Errors...)
	}
	f.Conflicts = f.Conflicts || conflicts
}

// Text words the forecast. It is "" if there is none.
func (f *Forecast) Text() string {
	if f == nil {
		return ""
	}
	var b strings.Builder
	base := plain.Line(f.Base)
	switch {
	case len(f.Gates) == 0 && f.Approval.IsGiven():
		b.WriteString("CI's gates will pass the difference from " + base + ".\n")
	case len(f.Gates) == 0:
		b.WriteString("CI's gates will flag nothing in the difference from " + base + ".\n")
	default:
		b.WriteString("CI will flag, in the whole difference from " + base + ":\n" + listTrips(f.Gates))
	}
	b.WriteString(f.Approval.Text())
	if f.Approval.CanBeGiven() {
		b.WriteString("Once the branch is pushed, one of them runs this in a clone of their own: " + plain.Shell("wikitool", "approve", f.ToApprove) + "\n")
	}
	if len(f.Errors) > 0 {
		b.WriteString("Fix these lint errors, and publish again:\n")
		writeSome(&b, f.Errors, 4, func(e lint.Finding) string { return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message) })
	}
	if f.Conflicts {
		b.WriteString("The forge cannot merge this into " + base + " as it is. Run `wikitool sync`, then publish again.\n")
	}
	return b.String()
}
