package cli

import (
	"fmt"
	"slices"

	"wikitool/internal/setup"
	"wikitool/internal/text/plain"
)

func initCommand() command {
	return command{
		name: "init", group: groupStart, brief: "Set a wiki up", summary: "Set a wiki up: settings, allow-list, hook and notes for agents", args: "[DIR]", most: 1,
		about:   "It overwrites nothing, and a second run changes nothing.",
		flags:   []flag{option("example", "first make a small example wiki in DIR, which must be new or empty")},
		example: "wikitool init\nwikitool init --example ../allotment",
		run: func(c *call) error {
			do, dir := setup.Init, c.arg(0)
			if c.is("example") {
				do = setup.Example
			}
			if dir == "" {
				if dir = c.root(); c.is("example") && c.text("root") == "" {
					dir = workingDir()
				}
			}
			res, err := do(c.ctx, dir)
			return show(c, res, err, printInit)
		},
	}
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
