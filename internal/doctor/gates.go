package doctor

import (
	"context"
	"slices"
	"strings"

	"wikitool/gates"
	"wikitool/internal/corpus"
	"wikitool/internal/git/draft"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/text/plain"
)

// findBranch finds the commits that the gates are to check. A clone that lacks some of them makes for a bad request.
func (d *checker) findBranch(ctx context.Context) (err error) {
	d.proposed, err = outgoing.BranchSince(ctx, d.repo, d.Since)
	if err != nil {
		return err
	}
	d.fork, err = d.proposed.Fork(ctx, d.repo)
	return err
}

// measure needs nothing from the settings on disk, which are the change's own, and may be invalid.
func (d *checker) measure(ctx context.Context) (*report.Report, error) {
	if d.measured != nil {
		return d.measured, nil
	}
	scratch, err := draft.New(d.repo)
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	measurer := outgoing.Measurer{Draft: scratch, Loader: corpus.NewLoader(d.repo.Root(), d.repo, corpus.Options{})}
	d.measured, err = measurer.MeasureBranch(ctx, d.proposed)
	return d.measured, err
}

func (d *checker) gates(ctx context.Context) (Check, error) {
	measured, err := d.measure(ctx)
	if err != nil {
		return Check{}, err
	}
	s := measured.Summary()
	change := plain.Count(len(s.Commits), "commit") + " since " + d.Since + " (" + s.Totals() + ")"
	flagged := change + ", flagged by " + strings.Join(report.GateNames(s.Gates), ", ")
	var outcome Check
	switch {
	case measured.Tripped(gates.Secrets):
		outcome = fail(flagged, secretFix(s.Secrets))
	case s.Approval.IsNeeded():
		outcome = fail(flagged+", and not approved", approvalFix(s.Approval))
	case len(s.Gates) > 0:
		outcome = warn(flagged, "A person must read it: "+plain.Shell("wikitool", "review", "--since", d.Since))
	case s.Approval.IsGiven():
		outcome = ok(change + ". " + strings.TrimSuffix(s.Approval.Text(), ".\n"))
	default:
		outcome = ok("no gate objects to " + change)
	}
	outcome.Gates = s.Gates
	outcome.Approval = s.Approval
	note, err := outgoing.UncommittedNote(ctx, d.repo)
	if note != "" {
		outcome.Message += "; " + note
	}
	return outcome, err
}

func secretFix(found []report.Secret) string {
	fingerprints := make([]string, len(found))
	for i, secret := range found {
		fingerprints[i] = secret.Fingerprint
	}
	return "Revoke what has been pushed, and take it out of every commit; deleting it in a later one is not enough. " +
		"A false alarm passes once the base lists it under publish.allowed_secrets: " + plain.List(fingerprints, 5)
}

func approvalFix(a *report.Approval) string {
	fix := strings.ReplaceAll(strings.TrimSpace(a.Text()), "\n", " ")
	if a.CanBeGiven() {
		fix += " One of them runs `wikitool approve BRANCH`, with the pull request's branch, in a clone of their own."
	}
	return fix
}

// approvedWithErrors returns who has signed the commits for the gates although they bring lint errors, or "".
func (d *checker) approvedWithErrors(ctx context.Context) (string, error) {
	if !d.Gates {
		return "", nil
	}
	measured, err := d.measure(ctx)
	if err != nil || !slices.Contains(report.GateNames(measured.Verdict.Cleared), gates.Lint) {
		return "", err
	}
	return plain.List(measured.Approval.By, 5), nil
}
