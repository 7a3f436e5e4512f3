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
	message string
	remote  string
	dryRun  bool
	confirm optionalString
	except  []string
	// scope is the arguments of publish, with except, and revision that of undo.
	scope    outgoing.Scope
	revision string
}

func (o *publishOptions) flags() []flag {
	message := stringFlag(&o.message, "message", "TEXT", "the commit's message")
	message.short = "m"
	confirm := tokenFlag(&o.confirm, "confirm", "go ahead with the change that a person approved; without a token, ask on the terminal")
	return []flag{message, remoteFlag(&o.remote), dryRunFlag(&o.dryRun), confirm}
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
		example: "wikitool publish -m 'Note the first frost'\nwikitool publish crops --dry-run",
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
	Hint    string `json:"hint,omitempty"`
}

// run carries out a publish or an undo, whichever do is.
func (o *publishOptions) run(c *call, do func(context.Context, publish.Options) (*publish.Result, error)) error {
	options := publish.Options{
		Location: c.location(o.remote),
		Scope:    o.scope,
		Revision: o.revision,
		Message:  strings.TrimSpace(o.message),
		Token:    o.confirm.value,
		DryRun:   o.dryRun,
	}
	declined := false
	if o.confirm.given && o.confirm.value == "" && c.isAttended() {
		options.Ask = func(r *report.Report) bool {
			fmt.Fprint(c.Err, plain.Text(r.Objections()+"\n"+r.Text(summarySize)+"\n"))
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
func sharedFlags(remote string, except []string) []flagValue {
	flags := []flagValue{{name: "remote", value: remote}}
	for _, path := range except {
		flags = append(flags, flagValue{name: "except", value: path})
	}
	return flags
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
	if token := res.Report.Verdict.Token; token != "" {
		flags := append(sharedFlags(o.remote, o.except), flagValue{name: "message", value: o.message})
		out.Token = token
		out.Confirm = c.suggest(c.line.command().name, flags, "--confirm", token)
	}
	return out
}

// summarySize is the most bytes of a change's summary.
const summarySize = 6000

// printLeftOut reminds of the edits that stay behind.
func printLeftOut(p *printer, scope outgoing.Scope) {
	if len(scope.Except) > 0 {
		p.line("Left out: %s", plain.List(scope.Except, 10))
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
	case publish.Planned:
		p.block(out.Report.Text(summarySize))
		p.line("\nThis would be published. Nothing was changed.")
		printLeftOut(p, o.scope)
	case publish.Published:
		p.line("%s %s as %s to %s", p.style(green, "Published"), out.Totals(), git.Short(*out.Commit), out.Destination())
		for _, commit := range out.Commits[:min(len(out.Commits), 10)] {
			p.line("  with the earlier commit %s %s", git.Short(commit.ID), commit.Subject)
		}
		printMerged(p, out.Merged)
		printLeftOut(p, o.scope)
	case publish.Refused:
		advice := report.Advice{Opening: "Nothing was changed.", Confirm: out.Confirm}
		if c.line.command().name == "publish" {
			advice.Review = c.suggest("review", sharedFlags(o.remote, o.except))
		}
		if out.Commit != nil {
			advice.Opening = "Nothing was pushed. The commit " + git.Short(*out.Commit) + " was made and stays here."
		}
		if out.HookMessage == "" {
			p.block(out.Report.Refusal(advice))
			return
		}
		p.block(plain.Clip(out.HookMessage, 7000))
		p.line("\nA hook refused the push. %s", advice.Opening)
		if out.Confirm != "" && o.confirm.value == "" {
			p.block("If a person approves and a token can clear it: " + plain.Clip(out.Confirm, 600))
		}
	}
}
