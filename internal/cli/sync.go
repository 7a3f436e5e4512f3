package cli

import (
	"slices"

	"wikitool/internal/config"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing/conflict"
	"wikitool/internal/page/merge"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/write/publish"
)

type syncOptions struct {
	remote string
	every  optionalString
	keep   optionalString
}

func syncCommand() command {
	o := &syncOptions{}
	return command{
		name: "sync", group: groupPublish, summary: "Bring in the remote's commits, and keep local edits",
		args: "[PATH...]", maxArgs: many,
		about: "It never stashes and never leaves conflict markers. On a conflict it changes nothing, and shows each place.\n" +
			"--keep settles those places, in the named files or in all that are left. What it drops can be restored.\n" +
			"On the branch of a pull request it brings in the default branch too, and returns there once that is merged.",
		flags: []flag{
			remoteFlag(&o.remote),
			optionalFlag(&o.every, "every", "TIME", "keep going at this interval, such as 60s, whatever fails"),
			optionalFlag(&o.keep, "keep", "SIDE", "where the two sides conflict, keep mine, theirs or both").withChoices(keepChoices()...),
		},
		example: "wikitool sync\nwikitool sync --keep both",
		run:     o.run,
	}
}

func keepChoices() []string {
	return []string{string(merge.KeepMine), string(merge.KeepTheirs), string(merge.KeepBoth)}
}

func (o *syncOptions) run(c *call) error {
	choices, err := o.choices(c)
	if err != nil {
		return err
	}
	if o.every.given {
		return o.runRepeatedly(c)
	}
	res, err := publish.Sync(c.ctx, c.location(o.remote), choices...)
	if err != nil {
		return err
	}
	if o.keep.given && len(res.Settled) == 0 {
		c.warn("note: nothing was in conflict, so --keep has changed nothing")
	}
	return show(c, res, c.printSynced)
}

// choices returns what --keep says for each path.
func (o *syncOptions) choices(c *call) ([]conflict.Choice, error) {
	switch {
	case !o.keep.given && len(c.args) > 0:
		return nil, c.usageError("a sync brings in every file; paths go with --keep")
	case !o.keep.given:
		return nil, nil
	case !slices.Contains(keepChoices(), o.keep.value):
		return nil, c.usageError("--keep needs mine, theirs or both, not %q", o.keep.value)
	case o.every.given:
		return nil, c.usageError("--keep does not go with --every, which would settle conflicts that nobody has seen")
	}
	keep := merge.Keep(o.keep.value)
	if len(c.args) == 0 {
		return []conflict.Choice{{Path: ".", Keep: keep}}, nil
	}
	var choices []conflict.Choice
	for _, name := range c.args {
		if name == "" {
			return nil, c.usageError("a path is empty")
		}
		// It may lie outside the wiki, since a sync brings in the whole repository.
		choices = append(choices, conflict.Choice{Path: config.FromRoot(c.root(), workingDir(), name), Keep: keep})
	}
	return choices, nil
}

func (o *syncOptions) runRepeatedly(c *call) error {
	interval, err := c.interval(o.every.value)
	if err != nil {
		return err
	}
	location := c.location(o.remote)
	location.Attended = false // nobody watches a loop, so a prompt for a password would stall it
	return publish.SyncEvery(c.ctx, location, interval, publish.Observer{
		Synced: func(res *publish.Synced) { _ = show(c, res, c.printSynced) },
		Failed: func(err error) { c.printError(fault.From(err)) },
	})
}

func (c *call) printSynced(p *printer, res *publish.Synced) {
	if res.Status != publish.Updated {
		p.line("Up to date with %s.", res.Remote)
		return
	}
	if res.MergedBranch != "" {
		p.line("%s has been merged. The checkout is now on %s.", res.MergedBranch, res.Branch)
	}
	if res.Rewritten {
		p.line("%s was rewritten, and this checkout has followed. What it dropped is still in the commit %s.", res.Remote, git.Short(*res.Previous))
	}
	if len(res.Paths) == 0 {
		p.line("Now at %s. No file changed.", git.Short(*res.Commit))
	} else {
		p.line("Now at %s. %s changed: %s", git.Short(*res.Commit), plain.Count(len(res.Paths), "file"), plain.List(res.Paths, 10))
	}
	if res.Carried > 0 {
		p.line("Carried over %s that the merge lacked, for the next publish.", plain.Count(res.Carried, "commit"))
	}
	if res.BroughtIn != "" {
		p.line("Brought in %s. That goes out with the next publish.", res.BroughtIn)
	}
	printMerged(p, res.Merged)
	for _, s := range res.Settled {
		p.line("Kept %s in %s.%s", s.Keep, s.Path, c.wayBack(s))
	}
}

// wayBack says how to get what a choice has dropped.
func (c *call) wayBack(s publish.Settled) string {
	if s.Dropped == nil {
		return ""
	}
	commit := git.Short(*s.Dropped)
	if s.Path.IsOutside() {
		return " This shows the other version: " + plain.Shell("git", "-C", c.root(), "show", commit+":"+string(s.Path))
	}
	restore := c.suggestFor([]string{string(s.Path)}, "restore", nil, "--at", commit)
	if s.Keep == merge.KeepMine {
		return " Once yours is committed, this brings back the other version: " + restore
	}
	return " This brings back the other version: " + restore
}

func printMerged(p *printer, pages []relpath.Wiki) {
	for _, path := range pages {
		p.line("Merged as prose: %s", path)
	}
}
