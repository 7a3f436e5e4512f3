package cli

import (
	"fmt"
	"slices"

	"wikitool/internal/setup"
	"wikitool/internal/text/plain"
)

type initOptions struct{ example bool }

func initCommand() command {
	o := &initOptions{}
	return command{
		name: "init", group: groupStart, brief: "Set a wiki up", summary: "Set a wiki up: settings, allow-list, hook and notes for agents",
		args: "[DIR]", maxArgs: 1,
		about:   "It overwrites nothing, and a second run changes nothing.",
		flags:   []flag{boolFlag(&o.example, "example", "first make a small example wiki in DIR, which must be new or empty")},
		example: "wikitool init\nwikitool init --example ../allotment",
		run:     o.run,
	}
}

func (o *initOptions) run(c *call) error {
	setUp := setup.Init
	if o.example {
		setUp = setup.Example
	}
	res, err := setUp(c.ctx, o.folder(c))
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
	if slices.ContainsFunc(res.Steps, func(s setup.Step) bool { return s.Name == "config" && s.Status == setup.Done }) {
		p.line("\nNext: `wikitool lint`, then `wikitool publish`. The settings take effect on the gates once they are\npublished, and that first publish asks for a token.")
	}
}
