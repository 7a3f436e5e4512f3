package doctor

import (
	"context"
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

// gates needs nothing from the settings on disk, which are the change's own, and may be invalid.
func (d *checker) gates(ctx context.Context) (Check, error) {
	scratch, err := draft.New(d.repo)
	if err != nil {
		return Check{}, err
	}
	defer scratch.Close()
	measurer := outgoing.Measurer{Draft: scratch, Loader: corpus.NewLoader(d.repo.Root(), d.repo, corpus.Options{})}
	measured, err := measurer.MeasureBranch(ctx, d.proposed)
	if err != nil {
		return Check{}, err
	}
	s := measured.Summary()
	change := plain.Count(len(s.Commits), "commit") + " since " + d.Since + " (" + s.Totals() + ")"
	outcome := ok("no gate objects to " + change)
	if len(s.Gates) > 0 {
		names := make([]string, len(s.Gates))
		for i, trip := range s.Gates {
			names[i] = trip.Gate
		}
		message := change + ", flagged by " + strings.Join(names, ", ")
		outcome = warn(message, "A person must read it: "+plain.Shell("wikitool", "review", "--since", d.Since))
		if measured.Tripped(gates.Secrets) {
			outcome = fail(message, secretFix(s.Secrets))
		}
		outcome.Gates = s.Gates
	}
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
