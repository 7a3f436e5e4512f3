// Package doctor checks a wiki and its set-up, and says how to fix what it finds.
//
// [Run] goes through the table in checks. To add a check, write a method of checker that returns ok,
// warn or fail, and give it a row there.
package doctor

import (
	"context"
	"errors"

	"wikitool/gates"
	"wikitool/internal/config"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/query/lint"
)

// The statuses of a check.
const (
	OK   = "ok"
	Warn = "warn"
	Fail = "fail"
)

// Check is the outcome of one check.
type Check struct {
	Name    string `json:"name"`
	Status  string `json:"status"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// Gates are those that object, in the check of that name.
	Gates []gates.Trip `json:"gates,omitempty"`
	// Approval is set in that check too, in a wiki that has approvers.
	Approval *report.Approval `json:"approval,omitempty"`
}

// Options say what to check.
type Options struct {
	Root string
	// Since is a revision whose lint errors do not count.
	Since string
	// Online allows the use of the network.
	Online bool
	// CI leaves out what only matters on a machine that people publish from.
	CI bool
	// Gates runs the gates on the commits that Since lacks.
	Gates bool
}

// Report lists every check.
type Report struct {
	Checks []Check `json:"checks"`
}

// Count returns the number of checks with a status.
func (r *Report) Count(status string) int {
	n := 0
	for _, c := range r.Checks {
		if c.Status == status {
			n++
		}
	}
	return n
}

// requirement says when a check applies.
type requirement uint8

const (
	needsNothing requirement = iota
	// needsGit applies in any repository.
	needsGit
	// needsWorkstation applies in a repository that people publish from, and so not in CI.
	needsWorkstation
	// needsNetwork runs only when asked for.
	needsNetwork
	// needsBranch runs only when the gates are asked for.
	needsBranch
)

type check struct {
	name  string
	needs requirement
	run   func(*checker, context.Context) (Check, error)
}

func checks() []check {
	return []check{
		{name: "git", needs: needsNothing, run: (*checker).gitVersion},
		{name: "config", needs: needsNothing, run: (*checker).configuration},
		{name: "remote", needs: needsWorkstation, run: (*checker).remote},
		{name: "upstream", needs: needsWorkstation, run: (*checker).upstream},
		{name: "publish-remotes", needs: needsGit, run: (*checker).publishRemotes},
		{name: "hooks", needs: needsWorkstation, run: (*checker).hooks},
		{name: "agent-guards", needs: needsWorkstation, run: (*checker).agentGuards},
		{name: "mcp-servers", needs: needsWorkstation, run: (*checker).mcpServers},
		{name: "approvals", needs: needsWorkstation, run: (*checker).approvals},
		{name: "approver-keys", needs: needsWorkstation, run: (*checker).approverKeys},
		{name: "identity", needs: needsWorkstation, run: (*checker).identity},
		{name: "operation", needs: needsWorkstation, run: (*checker).operation},
		{name: "locks", needs: needsWorkstation, run: (*checker).locks},
		{name: "kept", needs: needsWorkstation, run: (*checker).keptText},
		// Before the checks that read pages, which would repair it.
		{name: "cache", needs: needsWorkstation, run: (*checker).cache},
		{name: "case", needs: needsGit, run: (*checker).letterCase},
		{name: "dialects", needs: needsNothing, run: (*checker).dialects},
		{name: "unreadable", needs: needsNothing, run: (*checker).unreadable},
		{name: "lint", needs: needsNothing, run: (*checker).lint},
		{name: "gates", needs: needsBranch, run: (*checker).gates},
		{name: "online", needs: needsNetwork, run: (*checker).online},
	}
}

// checker is what the checks share.
type checker struct {
	Options
	repo      *git.Repo
	repoErr   error
	cfg       config.Config
	configErr error
	settings  git.Settings
	branch    string
	// proposed is the commits for the gates, and fork where they leave their base.
	proposed outgoing.Branch
	fork     git.ID
	// measured is nil until a check has asked what the gates say of those commits.
	measured *report.Report
}

// Run runs every check. A check that cannot run fails; only a bad request is an error.
func Run(ctx context.Context, o Options) (*Report, error) {
	d := &checker{Options: o}
	d.cfg, d.configErr = lint.LoadConfig(o.Root)
	d.repo, d.repoErr = git.Open(ctx, o.Root)
	if d.repoErr == nil {
		var settingsErr, branchErr error
		d.settings, settingsErr = d.repo.Settings(ctx)
		d.branch, branchErr = d.repo.Branch(ctx)
		d.repoErr = errors.Join(settingsErr, branchErr)
	}
	if o.Since != "" {
		if d.repoErr != nil {
			return nil, d.repoErr
		}
		if _, err := d.repo.CommitBefore(ctx, o.Since); err != nil {
			return nil, err
		}
	}
	if o.Gates {
		if err := d.findBranch(ctx); err != nil {
			return nil, err
		}
	}
	skipped := ok("not checked in CI")
	if o.Gates {
		skipped = ok("not checked with --gates")
	}
	found := &Report{}
	for _, c := range checks() {
		if !d.applies(c) {
			continue
		}
		outcome := skipped
		if c.needs != needsWorkstation || !o.CI {
			var err error
			outcome, err = c.run(d, ctx)
			if err != nil {
				f := fault.From(err)
				outcome = fail(f.Message, f.Hint)
			}
		}
		outcome.Name = c.name
		found.Checks = append(found.Checks, outcome)
	}
	return found, ctx.Err()
}

func ok(message string) Check        { return Check{Status: OK, Message: message} }
func warn(message, fix string) Check { return Check{Status: Warn, Message: message, Fix: fix} }
func fail(message, fix string) Check { return Check{Status: Fail, Message: message, Fix: fix} }

func (d *checker) applies(c check) bool {
	switch {
	case c.needs == needsBranch:
		return d.Gates
	case d.repoErr != nil:
		return c.needs == needsNothing
	case d.repo.Bare:
		// A server's repository has no pages, no remote and no author.
		return c.name == "git" || c.name == "hooks" || c.name == "approvals"
	}
	return c.needs != needsNetwork || d.Online
}
