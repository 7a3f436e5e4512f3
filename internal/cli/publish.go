package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"wikitool/internal/git"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/program"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/publish"
)

func remoteFlag() flag {
	return text("remote", "NAME", "the remote to use instead of the branch's own")
}

func confirmFlag() flag {
	return flag{name: "confirm", kind: tokenFlag, value: "TOKEN", usage: "go ahead with the change that a person approved; without a token, ask on the terminal"}
}

func publishFlags() []flag {
	return []flag{{name: "message", short: "m", kind: textFlag, value: "TEXT", usage: "the commit's message"}, remoteFlag(), dryRunFlag(), confirmFlag()}
}

func publishCommand() command {
	return command{
		name: "publish", group: groupPublish, brief: "Commit and push, if the gates allow", summary: "Commit, bring in the remote's commits, and push, if the gates allow",
		args: "[PATH...]", most: many, flags: publishFlags(), exits: []int{exitRefused},
		about:   "With paths, only those are committed, and other edits stay as they are. Earlier commits always go too.",
		example: "wikitool publish -m 'Note the first frost'\nwikitool publish crops --dry-run",
		run:     func(c *call) error { return runPublish(c, publish.Publish) },
	}
}

func undoCommand() command {
	return command{
		name: "undo", group: groupPublish, brief: "Bring in changes; reverse the last publish", summary: "Reverse the last publish with a new commit", flags: publishFlags(), exits: []int{exitRefused},
		about:   "It passes the same gates, and never rewrites history. An undo is a publish, so a second one restores the change.",
		example: "wikitool undo --dry-run",
		run:     func(c *call) error { return runPublish(c, publish.Undo) },
	}
}

func (c *call) where() publish.Where {
	return publish.Where{Root: c.root(), Remote: c.text("remote"), Attended: isTerminal(c.In) && isTerminal(c.Err)}
}

// again returns a command with this one's arguments, the named ones of its flags, and more words.
func (c *call) again(command string, flags []string, more ...string) string {
	words := append([]string{program.Command()}, strings.Fields(command)...)
	for _, name := range flags {
		switch value := c.text(name); {
		case value == "":
		case strings.HasPrefix(value, "-"):
			words = append(words, "--"+name+"="+value)
		case name == "message":
			words = append(words, "-m", value)
		default:
			words = append(words, "--"+name, value)
		}
	}
	if slices.ContainsFunc(c.args, func(arg string) bool { return strings.HasPrefix(arg, "-") }) {
		return plain.Shell(slices.Concat(words, more, []string{"--"}, c.args)...)
	}
	return plain.Shell(slices.Concat(words, c.args, more)...)
}

func (c *call) confirmCommand(name, token string) string {
	return c.again(name, []string{"root", "remote", "message"}, "--confirm", token)
}

// publishOutput is a result with the command that confirms it.
type publishOutput struct {
	*publish.Result
	Confirm string `json:"confirm_command,omitempty"`
	Hint    string `json:"hint,omitempty"`
}

func runPublish(c *call, do func(context.Context, publish.Options) (*publish.Result, error)) error {
	o := publish.Options{Where: c.where(), Message: strings.TrimSpace(c.text("message")), Token: c.text("confirm"), DryRun: c.is("dry-run")}
	var err error
	if o.Paths, err = c.paths(c.args); err != nil {
		return err
	}
	declined := false
	if c.flags.IsSet("confirm") && o.Token == "" && o.Attended {
		o.Ask = func(r *report.Report) bool {
			fmt.Fprint(c.Err, plain.Text(r.Objections()+"\n"+r.Text(summarySize)+"\n"))
			declined = !c.confirm("Publish this?")
			return !declined
		}
	}
	res, err := do(c.ctx, o)
	if err != nil {
		return err
	}
	out := publishOutput{Result: res}
	if res.Status == publish.Refused {
		out.Hint = "Show this result to the person you work for, and stop."
		if token := res.Report.Verdict.Token; token != "" {
			out.Token, out.Confirm = token, c.confirmCommand(c.typed.command().name, token)
		}
	}
	err = show(c, out, nil, func(p *printer, out publishOutput) {
		if declined {
			p.line("Nothing was published.")
		} else {
			printPublish(c, p, out)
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

// summarySize is the most bytes of a change's summary.
const summarySize = 6000

func printPublish(c *call, p *printer, out publishOutput) {
	switch out.Status {
	case publish.Nothing:
		p.line("Nothing to publish: %s has it all.", out.Destination())
		if out.Incoming != nil && c.is("dry-run") {
			p.line("The checkout would follow it, which changes: %s", plain.List(out.Incoming.Paths, 10))
		} else if out.Incoming != nil {
			printSynced(p, out.Incoming)
		}
	case publish.Planned:
		p.block(out.Report.Text(summarySize))
		p.line("\nThis would be published. Nothing was changed.")
	case publish.Published:
		p.line("%s %s as %s to %s", p.style(green, "Published"), out.Totals(), git.Short(*out.Commit), out.Destination())
		for _, commit := range out.Commits[:min(len(out.Commits), 10)] {
			p.line("  with the earlier commit %s %s", git.Short(commit.ID), commit.Subject)
		}
	case publish.Refused:
		advice := report.Advice{Opening: "Nothing was changed.", Confirm: out.Confirm}
		if c.typed.command().name == "publish" {
			advice.Review = c.again("review", []string{"root", "remote"})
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
		if out.Confirm != "" && c.text("confirm") == "" {
			p.block("If a person approves and a token can clear it: " + plain.Clip(out.Confirm, 600))
		}
	}
}
