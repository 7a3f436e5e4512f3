package cli

import (
	"wikitool/internal/text/plain"
	"wikitool/internal/write/memory"
)

// memoryOptions are the flags of all the memory commands.
type memoryOptions struct {
	from    string
	project string
	prune   bool
	dryRun  bool
}

func memoryCommand() command {
	o := &memoryOptions{}
	from := stringFlag(&o.from, "from", "DIR", "Claude Code's folder, instead of $CLAUDE_CONFIG_DIR or ~/.claude")
	return command{
		name:    "memory",
		group:   groupAgents,
		brief:   "Find and install skills; search memories",
		summary: "Mirror agents' memories for search, and save new ones",
		subs: []command{
			{
				name: "sync", summary: "Copy every project's memories to where search --in memory finds them",
				flags:   []flag{from, boolFlag(&o.prune, "prune", "also delete the copies whose originals are gone"), dryRunFlag(&o.dryRun)},
				example: "wikitool memory sync",
				run:     o.sync,
			},
			{
				name: "save", summary: "Save the text on stdin as a memory of a project", args: "NAME", minArgs: 1, maxArgs: 1,
				flags:   []flag{stringFlag(&o.project, "project", "ID", "a project's id, or a unique ending of it"), from},
				example: "echo 'Deploys are on Tuesdays.' | wikitool memory save --project shop deploys",
				run:     o.save,
			},
			{
				name: "projects", summary: "List the projects' ids",
				flags:   []flag{from},
				example: "wikitool memory projects",
				run:     o.listProjects,
			},
		},
	}
}

func (o *memoryOptions) sync(c *call) error {
	res, err := memory.Sync(c.ctx, memory.SyncOptions{Root: c.root(), From: o.from, DryRun: o.dryRun, Prune: o.prune})
	if err != nil {
		return err
	}
	return show(c, res, func(p *printer, res *memory.Synced) {
		p.line("%d copied, %d pruned, %d unchanged.", len(res.Copied), len(res.Pruned), res.Unchanged)
		if o.dryRun {
			p.line("That is the plan; nothing was changed.")
		}
	})
}

func (o *memoryOptions) save(c *call) error {
	body, err := c.input("")
	if err != nil {
		return err
	}
	res, err := memory.Save(c.ctx, o.from, o.project, c.args[0], body)
	if err != nil {
		return err
	}
	return show(c, res, func(p *printer, res *memory.Saved) {
		if res.Replaced {
			p.line("Replaced %s", res.Path)
		} else {
			p.line("Saved %s", res.Path)
		}
		c.notes(res.Notes)
	})
}

type projectsOutput struct {
	Projects []memory.Project `json:"projects"`
}

func (o *memoryOptions) listProjects(c *call) error {
	projects, err := memory.Projects(o.from)
	if err != nil {
		return err
	}
	return show(c, projectsOutput{Projects: projects}, func(p *printer, out projectsOutput) {
		for _, project := range out.Projects {
			p.line("%s  %s", project.ID, p.style(dim, plain.Count(project.Memories, "file")))
		}
	})
}
