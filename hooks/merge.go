package hooks

import (
	"context"
	"errors"
	"fmt"
	"os"

	"wikitool/internal/config"
	"wikitool/internal/fault"
	"wikitool/internal/outgoing/conflict"
	"wikitool/internal/page/merge"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// runMerge is the merge driver's work. Its arguments are git's temporary files for the base,
// our version and theirs, and then the page's path. The result replaces our version.
func runMerge(ctx context.Context, c Call) error {
	if len(c.Args) != 4 {
		return fault.Usage(fault.CodeUsage, "the merge driver needs three files and a path").Then("git calls it, after `wikitool hooks install --merge`.")
	}
	name := relpath.Repo(c.Args[3])
	rules, err := rulesFor(ctx, c.Dir, name)
	if err != nil {
		return err
	}
	var versions merge.Sides[[]byte]
	var errs [3]error
	versions.Base, errs[0] = os.ReadFile(shellPath(c.Dir, c.Args[0]))
	versions.Mine, errs[1] = os.ReadFile(shellPath(c.Dir, c.Args[1]))
	versions.Theirs, errs[2] = os.ReadFile(shellPath(c.Dir, c.Args[2]))
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	// git does not say whether the base was empty or absent, and two new pages of one name need a person.
	if len(versions.Base) == 0 {
		versions.Base = nil
	}
	merged := rules.MergeContents(name, versions)
	if merged == nil {
		return fault.Failed(fault.CodeConflict, "cannot merge %s either", plain.Line(name)).
			Then("Settle it in git. Or abort the merge, and `wikitool sync` shows each place.")
	}
	fmt.Fprintf(c.Stderr, "wikitool: merged as prose: %s\n", plain.Line(name))
	return os.WriteFile(shellPath(c.Dir, c.Args[1]), merged, 0o600)
}

// rulesFor returns the rules of the innermost wiki that holds a file, among those that have installed the driver.
func rulesFor(ctx context.Context, dir string, name relpath.Repo) (conflict.Rules, error) {
	s, err := openInstallation(ctx, dir)
	if err != nil {
		return conflict.Rules{}, err
	}
	_, found, _ := cutBlock(readText(s.attributesFile()))
	repo := s.repo
	for _, root := range rootsOf(found) {
		if wiki := s.repo.WithRoot(relpath.Repo(root)); wiki.InWiki(name) && len(wiki.Prefix) > len(repo.Prefix) {
			repo = wiki
		}
	}
	cfg, err := config.Load(repo.Root())
	return conflict.RulesOf(repo, cfg), err
}
