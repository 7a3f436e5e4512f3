package cli

import (
	"context"
	"fmt"
	"strings"

	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/publish"
)

// publishOptions are the flags of publish and of undo.
type publishOptions struct {
	message     string
	remote      string
	dryRun      bool
	confirm     optionalString
	branch      optionalString
	except      []string
	pushOptions []string
	// scope is the arguments of publish, with except, and revision that of undo.
	scope    outgoing.Scope
	revision string
}

func (o *publishOptions) flags() []flag {
	message := stringFlag(&o.message, "message", "TEXT", "the commit's message")
	message.short = "m"
	confirm := tokenFlag(&o.confirm, "confirm", "go ahead with the change that a person approved; without a token, ask on the terminal")
	pushOption := listFlag(&o.pushOptions, "push-option", "TEXT", "pass this on to the server, as git push -o does")
	pushOption.short = "o"
	return []flag{message, remoteFlag(&o.remote), branchFlag(&o.branch), pushOption, dryRunFlag(&o.dryRun), confirm}
}

func branchFlag(field *optionalString) flag {
	return optionalFlag(field, "branch", "NAME", "the branch to publish to, for a pull request; the checkout goes over to it")
}

func publishCommand() command {
	o := &publishOptions{}
	return command{
		name:    "publish",
		group:   groupPublish,
		brief:   "Commit and push, if the gates allow",
		summary: "Commit, bring in the remote's commits, and push, if the gates allow",
		args:    "[PATH...]",
		maxArgs: many,
		flags:   append(o.flags(), exceptFlag(&o.except)),
		exits:   []int{exitRefused},
		about:   "With paths, only those are committed; with --except, all but those. Other edits stay as they are.\nEarlier commits always go too.",
		example: "wikitool publish -m 'Note the first frost'\nwikitool publish crops --dry-run\nwikitool publish --branch first-frost",
		run:     o.publish,
	}
}

func (o *publishOptions) publish(c *call) (err error) {
	o.scope, err = c.scope(o.except)
	if err != nil {
		return err
	}
	return o.run(c, publish.Publish)
}

func undoCommand() command {
	o := &publishOptions{}
	return command{
		name:  "undo",
		group: groupPublish,
		// The overview gives sync and undo one line together.
		brief:   "Bring in changes; reverse a publish",
		summary: "Reverse the last publish, or any one commit, with a new commit",
		args:    "[REV]",
		maxArgs: 1,
		flags:   o.flags(),
		exits:   []int{exitRefused},
		about:   "It passes the same gates, and never rewrites history. An undo is a publish, so a second one restores the change.",
		example: "wikitool undo --dry-run",
		run:     o.undo,
	}
}

func (o *publishOptions) undo(c *call) error {
	o.revision = c.arg(0)
	if len(c.args) > 0 && o.revision == "" {
		return c.usageError("the revision is empty; to reverse the last publish, give none")
	}
	return o.run(c, publish.Undo)
}

// publishOutput is a result with the command that confirms it.
type publishOutput struct {
	*publish.Result
	Confirm string `json:"confirm_command,omitempty"`
	// Approve takes its place where an approver must sign.
	Approve string `json:"approve_command,omitempty"`
	Hint    string `json:"hint,omitempty"`
}

// run carries out a publish or an undo, whichever do is.
func (o *publishOptions) run(c *call, do func(context.Context, publish.Options) (*publish.Result, error)) error {
	location, err := c.destination(o.remote, o.branch)
	if err != nil {
		return err
	}
	options := publish.Options{
		Location:    location,
		Scope:       o.scope,
		Revision:    o.revision,
		Message:     strings.TrimSpace(o.message),
		Token:       o.confirm.value,
		DryRun:      o.dryRun,
		PushOptions: o.pushOptions,
		CommandFor:  func(branch string) string { return c.suggest(c.line.command().name, o.flagsToRepeat(branch)) },
	}
	declined := false
	if o.confirm.given && o.confirm.value == "" && c.isAttended() {
		options.Ask = func(r *report.Report) bool {
			fmt.Fprint(c.Err, plain.Text(r.Objections()+"\n"+r.Text(summarySize)+"\n"+r.Forecast.Text()))
			declined = !c.confirm("Publish this?")
			return !declined
		}
	}
	res, err := do(c.ctx, options)
	if err != nil {
		return err
	}
	err = show(c, o.output(c, res), func(p *printer, out publishOutput) {
		if declined {
			p.line("Nothing was published.")
		} else {
			o.print(c, p, out)
		}
	})
	if err != nil || res.Status != publish.Refused {
		return err
	}
	if !c.json && !isTerminal(c.Out) {
		c.warn("wikitool: a gate refused; nothing was published")
	}
	return errRefused
}

func exceptFlag(field *[]string) flag {
	return listFlag(field, "except", "PATH", "leave out this file or folder")
}

// scope returns what a publish or a review takes: the arguments, without the paths to leave out.
func (c *call) scope(except []string) (scope outgoing.Scope, err error) {
	scope.Paths, err = c.paths(c.args)
	if err != nil {
		return scope, err
	}
	scope.Except, err = c.paths(except)
	return scope, err
}

// sharedFlags returns the flags that a review and a publish must both have to mean the same change.
func sharedFlags(remote, branch string, except []string) []flagValue {
	flags := []flagValue{{name: "remote", value: remote}, {name: "branch", value: branch}}
	for _, path := range except {
		flags = append(flags, flagValue{name: "except", value: path})
	}
	return flags
}

// flagsToRepeat returns the flags with which the command does the same again, to a branch that may be "".
func (o *publishOptions) flagsToRepeat(branch string) []flagValue {
	flags := sharedFlags(o.remote, branch, o.except)
	for _, option := range o.pushOptions {
		flags = append(flags, flagValue{name: "push-option", value: option})
	}
	return append(flags, flagValue{name: "message", value: o.message})
}

// destination is the location, with the branch to publish to.
func (c *call) destination(remote string, branch optionalString) (publish.Location, error) {
	location := c.location(remote)
	location.Branch = branch.value
	// A variable that a script has left unset must not send the work to the default branch.
	if branch.given && branch.value == "" {
		return location, c.usageError("the branch's name is empty")
	}
	return location, nil
}

func (c *call) location(remote string) publish.Location {
	return publish.Location{Root: c.root(), Remote: remote, Attended: c.isAttended()}
}

// output adds the next step to a refusal.
func (o *publishOptions) output(c *call, res *publish.Result) publishOutput {
	out := publishOutput{Result: res}
	if res.Status != publish.Refused {
		return out
	}
	advice := strings.ReplaceAll(res.Report.AdviceForAgents("this result"), "\n", " ")
	out.Hint = strings.ToUpper(advice[:1]) + advice[1:]
	if res.Report.LintSettingsDiffer {
		out.Hint += " " + report.OtherLintSettings
	}
	out.Token = res.Report.Verdict.Token
	switch {
	case out.Token == "":
	case !out.Approval.IsNeeded():
		out.Confirm = c.suggest(c.line.command().name, o.flagsToRepeat(o.branch.value), "--confirm", out.Token)
	default:
		out.Hint += " " + strings.TrimSpace(strings.ReplaceAll(out.Approval.Text(), "\n", " "))
		if out.Approval.CanBeGivenHere() {
			out.Approve = o.approveCommand(c)
		}
	}
	return out
}

// approveCommand returns the command that signs the same change. It has no token, so it shows the change and asks.
func (o *publishOptions) approveCommand(c *call) string {
	same := approveOptions{remote: o.remote, branch: o.branch, message: o.message, except: o.except, undo: c.line.command().name == "undo"}
	if same.undo {
		return same.suggest(c, c.args)
	}
	same.only = c.args
	return same.suggest(c, nil)
}

// summarySize is the most bytes of a change's summary.
const summarySize = 6000

// printLeftOut reminds of the edits that stay behind.
func printLeftOut(p *printer, scope outgoing.Scope) {
	if len(scope.Except) > 0 {
		p.line("Left out: %s", plain.List(scope.Except, 10))
	}
}

func printUndone(p *printer, undone *publish.Undone) {
	if undone != nil {
		p.line("  It reverses %s %s", git.Short(undone.Commit), plain.Clip(undone.Subject, 200))
	}
}

func printSwitch(p *printer, res *publish.Result) {
	if res.Switched {
		p.line("The checkout is now on the branch %s, and the next publish goes there too.", res.Branch)
	}
}

func printApproval(p *printer, s report.Summary) {
	if text := s.ApprovalText(); text != "" {
		p.block("\n" + text)
	}
}

func printForecast(p *printer, forecast *report.Forecast) {
	if forecast != nil {
		p.block("\n" + forecast.Text())
	}
}

func (o *publishOptions) print(c *call, p *printer, out publishOutput) {
	switch out.Status {
	case publish.Nothing:
		p.line("Nothing to publish: %s has it all.", out.Destination())
		printLeftOut(p, o.scope)
		if out.Incoming != nil && o.dryRun {
			p.line("The checkout would follow it, which changes: %s", plain.List(out.Incoming.Paths, 10))
		} else if out.Incoming != nil {
			c.printSynced(p, out.Incoming)
		}
		printMerged(p, out.Merged)
		printSwitch(p, out.Result)
	case publish.Planned:
		p.block(out.Report.Text(summarySize))
		printApproval(p, out.Summary)
		printForecast(p, out.Forecast)
		p.line("\nThis would be published. Nothing was changed.")
		printUndone(p, out.Undoes)
		if out.Switched {
			p.line("The checkout would go over to the branch %s.", out.Branch)
		}
		printLeftOut(p, o.scope)
	case publish.Published:
		what := out.Totals()
		if len(out.Report.Change.Files) == 0 && len(out.Report.Bases) > 1 {
			what = "a merge, with no change of your own,"
		}
		p.line("%s %s as %s to %s", p.style(green, "Published"), what, git.Short(*out.Commit), out.Destination())
		printUndone(p, out.Undoes)
		for _, commit := range out.Commits[:min(len(out.Commits), 10)] {
			if commit.ID != *out.Commit {
				p.line("  with the earlier commit %s %s", git.Short(commit.ID), commit.Subject)
			}
		}
		printMerged(p, out.Merged)
		printLeftOut(p, o.scope)
		printSwitch(p, out.Result)
		p.block(out.ApprovalText())
		p.block(out.Forecast.Text())
		if out.PullRequest != "" {
			p.line("Pull request: %s", out.PullRequest)
		} else if out.Switched && out.Forecast != nil {
			p.line("Next, open a pull request for that branch.")
		}
	case publish.Refused:
		advice := report.Advice{Opening: "Nothing was changed.", Confirm: out.Confirm, Approve: out.Approve}
		if c.line.command().name == "publish" {
			advice.Review = c.suggest("review", sharedFlags(o.remote, o.branch.value, o.except))
		}
		if out.Commit != nil {
			advice.Opening = "Nothing was pushed. The commit " + git.Short(*out.Commit) + " was made and stays here."
		}
		if out.Switched {
			advice.Opening += " The checkout is now on the branch " + plain.Line(out.Branch) + "."
		}
		if out.HookMessage == "" {
			p.block(out.Report.Refusal(advice))
			return
		}
		p.block(plain.Clip(out.HookMessage, 7000))
		p.line("\nA hook refused the push. %s", advice.Opening)
		if out.Confirm != "" && o.confirm.value == "" && out.Approval == nil {
			p.block("If a person approves and a token can clear it: " + plain.Clip(out.Confirm, 600))
		}
	}
}
