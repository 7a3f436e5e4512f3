package cli

import (
	"fmt"
	"slices"

	"wikitool/internal/setup"
	"wikitool/internal/setup/tune"
	"wikitool/internal/text/plain"
)

type initOptions struct{ example, tune, dryRun bool }

func initCommand() command {
	o := &initOptions{}
	return command{
		name: "init", group: groupStart, brief: "Set a wiki up", summary: "Set a wiki up: settings, allow-list, hook and notes for agents",
		args: "[DIR]", maxArgs: 1,
		about: "It overwrites nothing, and a second run changes nothing.\nWith --tune it then changes the settings that it names, and no others.",
		flags: []flag{
			boolFlag(&o.example, "example", "first make a small example wiki in DIR, which must be new or empty"),
			boolFlag(&o.tune, "tune", "fit the settings to the wiki and its history, so that routine changes need no token"),
			boolFlag(&o.dryRun, "dry-run", "with --tune, show the settings and change nothing"),
		},
		example: "wikitool init\nwikitool init --tune --dry-run\nwikitool init --example ../allotment",
		run:     o.run,
	}
}

func (o *initOptions) run(c *call) error {
	var res *setup.Result
	var err error
	switch {
	case o.example && o.tune:
		return c.usageError("--example and --tune exclude each other; a new wiki has no history to go by")
	case o.dryRun && !o.tune:
		return c.usageError("--dry-run goes with --tune")
	case o.example:
		res, err = setup.Example(c.ctx, o.folder(c))
	case o.tune:
		if isTerminal(c.Err) {
			c.warn("Trying the gates on recent commits; in a large wiki that takes a while.")
		}
		res, err = setup.Tune(c.ctx, o.folder(c), o.dryRun)
	default:
		res, err = setup.Init(c.ctx, o.folder(c))
	}
	if err != nil {
		return err
	}
	return show(c, res, printInit)
}

// folder returns where to work. An example goes into the current folder, not into a wiki that happens to lie above it.
func (o *initOptions) folder(c *call) string {
	switch {
	case c.arg(0) != "":
		return c.arg(0)
	case o.example && c.rootFlag == "":
		return workingDir()
	}
	return c.root()
}

func printInit(p *printer, res *setup.Result) {
	p.line("%s in %s", plain.Count(res.Pages, "page"), res.Root)
	for _, step := range res.Steps {
		p.block(fmt.Sprintf("  %-8s %s", step.Status, step.Message))
	}
	if res.Tuning != nil {
		printTuning(p, res.Tuning)
	}
	printClients(p, res.Clients)
	if res.Hint != "" {
		p.line("\n%s", res.Hint)
	}
	changedSettings := func(s setup.Step) bool { return (s.Name == "config" || s.Name == "tune") && s.Status == setup.Done }
	lacksRemote := func(s setup.Step) bool { return s.Name == "allow-list" && s.Status == setup.Skipped }
	if slices.ContainsFunc(res.Steps, changedSettings) && !slices.ContainsFunc(res.Steps, lacksRemote) {
		p.line("\nNext: `wikitool lint`, then `wikitool publish`. The settings take effect on the gates once they are\npublished, and that first publish asks for a token.")
	}
}

func printTuning(p *printer, t *tune.Proposal) {
	if len(t.Settings) > 0 {
		p.line("")
	}
	for _, s := range t.Settings {
		p.line("  %s: %s\n      %s", s.Key, p.style(bold, s.Value), s.Reason)
	}
	for _, note := range t.Notes {
		p.line("\nNote: %s.", note)
	}
	if t.Commits > 0 {
		p.line("\nOf the last %s, the gates would hold %d before and %d after.", plain.Count(t.Commits, "commit"), t.HeldBefore, t.HeldAfter)
	}
}

func printClients(p *printer, seen []setup.SeenClient) {
	for _, c := range seen {
		if len(c.Commands) == 0 {
			p.line("\n%s has the server and any guard that it can have; `wikitool doctor` checks them.", c.Title)
			continue
		}
		p.line("\n%s seems to be in use, since there is %s. To set it up:", c.Title, c.Sign)
		for _, command := range c.Commands {
			p.line("  %s", command)
		}
	}
}
