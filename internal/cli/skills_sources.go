package cli

import (
	"cmp"
	"strings"

	"wikitool/internal/query/skills"
	"wikitool/internal/text/plain"
	skillswrite "wikitool/internal/write/skills"
)

type skillsAddOptions struct{ name string }

// skillsSourceCommands manage the collections that components come from.
func skillsSourceCommands() []command {
	o := &skillsAddOptions{}
	add := func(c *call, in skillswrite.Collections) error { return in.Add(c.ctx, c.args[0], o.name) }
	noChange := func(*call, skillswrite.Collections) error { return nil }
	update := func(c *call, in skillswrite.Collections) error { return in.Update(c.ctx, c.arg(0)) }
	drop := func(c *call, in skillswrite.Collections) error { return in.Drop(c.ctx, c.args[0]) }
	return []command{
		{
			name: "add", summary: "Add a collection: a folder or a git URL", args: "SOURCE", minArgs: 1, maxArgs: 1,
			flags:   []flag{stringFlag(&o.name, "name", "NAME", "its name in ids")},
			example: "wikitool skills add ../team-skills",
			run:     changeAndListSources(add),
		},
		{
			name: "sources", summary: "List the collections",
			example: "wikitool skills sources",
			run:     changeAndListSources(noChange),
		},
		{
			name: "update", summary: "Fetch collections again", args: "[NAME]", maxArgs: 1,
			example: "wikitool skills update",
			run:     changeAndListSources(update),
		},
		{
			name: "drop", summary: "Forget a collection", args: "NAME", minArgs: 1, maxArgs: 1,
			example: "wikitool skills drop team-skills",
			run:     changeAndListSources(drop),
		},
	}
}

// changeAndListSources returns a command's run function, which calls change and then prints the collections.
func changeAndListSources(change func(*call, skillswrite.Collections) error) func(*call) error {
	return func(c *call) error {
		collections := skillswrite.Collections{Root: c.root(), Attended: c.isAttended()}
		if err := change(c, collections); err != nil {
			return err
		}
		res, err := collections.List(c.ctx)
		if err != nil {
			return err
		}
		return show(c, res, func(p *printer, res *skillswrite.Listed) { printSources(c, p, res) })
	}
}

func printSources(c *call, p *printer, res *skillswrite.Listed) {
	for _, s := range res.Sources {
		var counts []string
		for _, kind := range skills.Kinds() {
			if n := s.Components[kind]; n > 0 {
				counts = append(counts, plain.Count(n, kind))
			}
		}
		p.line("%s  %s  %s", p.style(bold, s.Name), s.Location, cmp.Or(strings.Join(counts, ", "), "no components"))
	}
	c.notes(res.Notes)
}
