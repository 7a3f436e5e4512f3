package cli

import (
	"wikitool/internal/text/plain"
	"wikitool/internal/write/memory"
)

func memoryCommand() command {
	from := text("from", "DIR", "Claude Code's folder, instead of $CLAUDE_CONFIG_DIR or ~/.claude")
	type projectsOutput struct {
		Projects []memory.Project `json:"projects"`
	}
	return command{name: "memory", group: groupAgents, brief: "Find and install skills; search memories", summary: "Mirror agents' memories for search, and save new ones", subs: []command{
		{
			name: "sync", summary: "Copy every project's memories to where search --in memory finds them", example: "wikitool memory sync",
			flags: []flag{from, option("prune", "also delete the copies whose originals are gone"), dryRunFlag()},
			run: func(c *call) error {
				res, err := memory.Sync(c.ctx, memory.SyncOptions{Root: c.root(), From: c.text("from"), DryRun: c.is("dry-run"), Prune: c.is("prune")})
				return show(c, res, err, func(p *printer, res *memory.Synced) {
					if p.line("%d copied, %d pruned, %d unchanged.", len(res.Copied), len(res.Pruned), res.Unchanged); c.is("dry-run") {
						p.line("That is the plan; nothing was changed.")
					}
				})
			},
		},
		{
			name: "save", summary: "Save the text on stdin as a memory of a project", args: "NAME", least: 1, most: 1,
			flags:   []flag{text("project", "ID", "a project's id, or a unique ending of it"), from},
			example: "echo 'Deploys are on Tuesdays.' | wikitool memory save --project shop deploys",
			run: func(c *call) error {
				body, err := c.input()
				if err != nil {
					return err
				}
				res, err := memory.Save(c.ctx, c.text("from"), c.text("project"), c.args[0], body)
				return show(c, res, err, func(p *printer, res *memory.Saved) {
					if res.Replaced {
						p.line("Replaced %s", res.Path)
					} else {
						p.line("Saved %s", res.Path)
					}
					c.notes(res.Notes)
				})
			},
		},
		{
			name: "projects", summary: "List the projects' ids", flags: []flag{from}, example: "wikitool memory projects",
			run: func(c *call) error {
				projects, err := memory.Projects(c.text("from"))
				return show(c, projectsOutput{projects}, err, func(p *printer, out projectsOutput) {
					for _, project := range out.Projects {
						p.line("%s  %s", project.ID, p.style(dim, plain.Count(project.Memories, "file")))
					}
				})
			},
		},
	}}
}
