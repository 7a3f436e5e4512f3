package cli

import (
	"time"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/publish"
)

type syncOptions struct {
	remote string
	every  optionalString
}

func syncCommand() command {
	o := &syncOptions{}
	return command{
		name: "sync", group: groupPublish, summary: "Bring in the remote's commits, and keep local edits",
		about:   "It never stashes and never leaves conflict markers. On a conflict it changes nothing.",
		flags:   []flag{remoteFlag(&o.remote), optionalFlag(&o.every, "every", "TIME", "keep going at this interval, such as 60s, whatever fails")},
		example: "wikitool sync",
		run:     o.run,
	}
}

func (o *syncOptions) run(c *call) error {
	if o.every.given {
		return o.runRepeatedly(c)
	}
	res, err := publish.Sync(c.ctx, c.location(o.remote))
	if err != nil {
		return err
	}
	return show(c, res, printSynced)
}

func (o *syncOptions) runRepeatedly(c *call) error {
	interval, err := time.ParseDuration(o.every.value)
	if err != nil || interval <= 0 {
		return c.usageError("--every needs a time such as 60s or 5m, not %q", o.every.value)
	}
	location := c.location(o.remote)
	location.Attended = false // nobody watches a loop, so a prompt for a password would stall it
	return publish.SyncEvery(c.ctx, location, interval, publish.Observer{
		Synced: func(res *publish.Synced) { _ = show(c, res, printSynced) },
		Failed: func(err error) { c.printError(fault.From(err)) },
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
