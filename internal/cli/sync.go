package cli

import (
	"time"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/publish"
)

func syncCommand() command {
	return command{
		name: "sync", group: groupPublish, summary: "Bring in the remote's commits, and keep local edits",
		about:   "It never stashes and never leaves conflict markers. On a conflict it changes nothing.",
		flags:   []flag{remoteFlag(), text("every", "TIME", "keep going at this interval, such as 60s, whatever fails")},
		example: "wikitool sync",
		run:     runSync,
	}
}

func runSync(c *call) error {
	if !c.flags.IsSet("every") {
		res, err := publish.Sync(c.ctx, c.where())
		return show(c, res, err, printSynced)
	}
	every, err := time.ParseDuration(c.text("every"))
	if err != nil || every <= 0 {
		return c.typed.mistake("--every needs a time such as 60s or 5m, not %q", c.text("every"))
	}
	where := c.where()
	where.Attended = false
	return publish.SyncEvery(c.ctx, where, every, publish.Observer{
		Synced: func(res *publish.Synced) { _ = show(c, res, nil, printSynced) },
		Failed: func(err error) { c.complain(fault.From(err)) },
	})
}

func printSynced(p *printer, res *publish.Synced) {
	if res.Status != publish.Updated {
		p.line("Up to date with %s.", res.Remote)
		return
	}
	if res.Rewritten {
		p.line("%s was rewritten, and this checkout has followed. What it dropped is still in the commit %s.", res.Remote, git.Short(*res.Previous))
	}
	if len(res.Paths) == 0 {
		p.line("Now at %s. No file changed.", git.Short(*res.Commit))
		return
	}
	p.line("Now at %s. %s changed: %s", git.Short(*res.Commit), plain.Count(len(res.Paths), "file"), plain.List(res.Paths, 10))
}
