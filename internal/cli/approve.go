package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/outgoing/review"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/publish"
	"wikitool/internal/write/signing"
)

type approveOptions struct {
	key     string
	confirm string
	remote  string
	branch  optionalString
	message string
	only    []string
	except  []string
	undo    bool
	// declined is true once the person at the terminal has said no.
	declined bool
}

func approveCommand() command {
	o := &approveOptions{}
	message := stringFlag(&o.message, "message", "TEXT", "the message of the commit with your edits")
	message.short = "m"
	return command{
		name:  "approve",
		group: groupPublish,
		// The overview gives review and approve one line together.
		brief:   "Show all that would go out; sign it",
		summary: "Read a change and sign it with your SSH key, where a token is not enough",
		args:    "[BRANCH]",
		maxArgs: 1,
		about: "It commits what a publish would, adds the signature, and pushes nothing; `publish` or `git push` follows.\n" +
			"With BRANCH, it signs that branch of the remote for its pull request, pushes the signature there, and leaves the checkout alone.",
		flags: []flag{
			stringFlag(&o.key, "key", "FILE", "the key to sign with, or its .pub file; by default the approver's key in ssh-agent or ~/.ssh"),
			stringFlag(&o.confirm, "confirm", "TOKEN", "sign the change that you have read under this token, without the question"),
			remoteFlag(&o.remote),
			optionalFlag(&o.branch, "branch", "NAME", "the branch that the change is to go to"),
			message,
			listFlag(&o.only, "only", "PATH", "commit only this file or folder, as publish PATH does"),
			exceptFlag(&o.except),
			boolFlag(&o.undo, "undo", "commit and sign what undo would; the argument is then its revision"),
		},
		exits:   []int{exitRefused},
		example: "wikitool approve\nwikitool approve note-the-first-frost-3f9a01 --key ~/.ssh/id_ed25519_sk",
		run:     o.run,
	}
}

func (o *approveOptions) check(c *call) error {
	namesPaths := len(o.only)+len(o.except) > 0
	switch {
	case len(c.args) > 0 && c.arg(0) == "":
		return c.usageError("the argument is empty")
	case o.undo && namesPaths:
		return c.usageError("an undo takes neither --only nor --except")
	case !o.undo && len(c.args) > 0 && (namesPaths || o.message != ""):
		return c.usageError("a branch is approved as it is, so it takes none of --only, --except and --message")
	}
	return nil
}

// approveOutput is a result with the command that signs exactly what it shows.
type approveOutput struct {
	*publish.Approval
	Confirm string `json:"confirm_command,omitempty"`
}

func (o *approveOptions) run(c *call) error {
	if err := o.check(c); err != nil {
		return err
	}
	res, err := o.approve(c)
	if err != nil {
		return err
	}
	out := approveOutput{Approval: res}
	if res.Status == publish.Refused && res.Token != "" {
		out.Confirm = o.suggest(c, c.args, "--confirm", res.Token)
	}
	err = show(c, out, func(p *printer, out approveOutput) { o.print(c, p, out) })
	if err != nil || res.Status != publish.Refused {
		return err
	}
	if !c.json && !isTerminal(c.Out) {
		c.warn("wikitool: nothing was approved")
	}
	return errRefused
}

func (o *approveOptions) approve(c *call) (*publish.Approval, error) {
	location, err := c.destination(o.remote, o.branch)
	if err != nil {
		return nil, err
	}
	who := publish.Approver{KeyFile: o.key, Confirm: o.confirm}
	if c.isAttended() {
		who.Ask = func(r *review.Review, name, branch string) bool { return o.ask(c, r, name, branch) }
		who.Terminal = signing.Terminal{In: c.In, Err: c.Err}
	}
	if !o.undo && len(c.args) > 0 {
		return publish.ApproveBranch(c.ctx, location, c.arg(0), who)
	}
	var scope outgoing.Scope
	scope.Paths, err = c.paths(o.only)
	if err != nil {
		return nil, err
	}
	scope.Except, err = c.paths(o.except)
	if err != nil {
		return nil, err
	}
	return publish.Approve(c.ctx, publish.ApproveOptions{
		Location: location, Scope: scope, Message: strings.TrimSpace(o.message), Undo: o.undo, Revision: c.arg(0), Approver: who,
	})
}

// ask shows the review beside the question, whatever becomes of the standard output.
func (o *approveOptions) ask(c *call, r *review.Review, name, branch string) bool {
	p := newPrinter(c.Err)
	printToSign(p, r)
	p.line("")
	if err := p.out.Flush(); err != nil {
		return false
	}
	o.declined = !c.confirm(plain.Line(fmt.Sprintf("Approve this for %s, as %s?", branch, cmp.Or(name, "the owner of "+o.key))))
	return !o.declined
}

// printToSign shows all of a change, and ends with what its reader must not miss.
func printToSign(p *printer, r *review.Review) {
	printReviewed(p, r)
	printObjections(p, r)
	p.line("\nIn all: %s.", r.Totals())
}

// suggest returns the approve command for the same change.
func (o *approveOptions) suggest(c *call, args []string, more ...string) string {
	flags := sharedFlags(o.remote, o.branch.value, o.except)
	for _, path := range o.only {
		flags = append(flags, flagValue{name: "only", value: path})
	}
	flags = append(flags, flagValue{name: "message", value: o.message}, flagValue{name: "key", value: o.key})
	if o.undo {
		more = slices.Insert(more, 0, "--undo")
	}
	return c.suggestFor(args, "approve", flags, more...)
}

func (o *approveOptions) print(c *call, p *printer, out approveOutput) {
	stays := ""
	if out.Status == publish.Refused && out.Commit != nil {
		stays = " The commit " + git.Short(*out.Commit) + " was made and stays here."
	}
	switch {
	case out.Status == publish.Approved:
		o.printSigned(c, p, out.Approval)
	case out.Status == publish.Nothing && out.Review.Approval.IsGiven():
		p.line("Nothing to approve: %s signed this already.", plain.List(out.Review.Approval.By, 10))
	case out.Status == publish.Nothing:
		p.line("Nothing to approve: %s has it all.", out.Destination())
	case o.declined:
		p.line("Nothing was approved.%s", stays)
	case out.Token == "":
		p.block(out.Report.Refusal(report.Advice{Opening: "Nothing was approved." + stays}))
	default:
		printToSign(p, out.Review)
		why := "there is no terminal to ask on"
		if o.confirm != "" {
			why = "the token that was given is not for the change as it is now, which stands above"
		}
		p.line("\nNothing was approved: %s.%s", why, stays)
		p.line("If you are an agent: only an approver may run this command, so tell the person you work for, and stop.")
		p.line("An approver who has read all of the above signs it with:\n\n  %s", out.Confirm)
	}
}

func (o *approveOptions) printSigned(c *call, p *printer, res *publish.Approval) {
	p.line("%s %s for %s, as %s, in %s", p.style(green, "Approved"), res.Totals(), res.Branch, res.Signer, git.Short(*res.Commit))
	if res.PushedTo != "" {
		p.line("The approval is pushed to %s. Merge the pull request with a merge commit: a squash or a rebase leaves the signature out of the history.", res.PushedTo)
		return
	}
	command := "publish"
	// That finds its work done, and leaves other edits out.
	if o.undo && len(c.args) == 0 {
		command = "undo"
	}
	next := c.suggestFor(o.only, command, sharedFlags(o.remote, o.branch.value, o.except))
	p.line("Nothing is pushed yet. This sends it, as long as no other edit goes with it:\n\n  %s", next)
}
