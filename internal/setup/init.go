// Package setup prepares a wiki for wikitool, and MCP clients for the wiki.
//
// [Init], [Tune] and [Example] are the command init. [ConfigureClient] is `mcp config`. Each can be run
// again, and only Tune changes what a user has written: the settings that it names.
package setup

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wikitool/hooks"
	"wikitool/internal/atomicfile"
	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/page/fields"
	"wikitool/internal/setup/tune"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/write/change"
	gitwrite "wikitool/internal/write/git"
	"wikitool/internal/write/remotes"
)

// Step is one thing that Init did, or found done, or left to the user.
type Step struct {
	Name string `json:"name"`
	// Status is Done, Kept, Skipped or Planned.
	Status  string `json:"status"`
	Message string `json:"message"`
}

// The statuses of a step.
const (
	Done    = "done"
	Kept    = "kept"
	Skipped = "skipped"
)

// Result says what Init did.
type Result struct {
	Root  string `json:"root"`
	Pages int    `json:"pages"`
	Steps []Step `json:"steps"`
	// Clients are those that the project or the user's home has signs of.
	Clients []SeenClient `json:"clients,omitempty"`
	// Tuning is set by Tune.
	Tuning *tune.Proposal `json:"tuning,omitempty"`
	// Hint is set if Tune would help.
	Hint string `json:"hint,omitempty"`
}

type initializer struct {
	root     string
	repo     *git.Repo
	loader   *corpus.Loader
	snapshot *corpus.Snapshot
	// usesPullRequests is true if the settings say so, or are about to.
	usesPullRequests bool
}

// Init sets the wiki at root up. It overwrites nothing, and a second run changes nothing.
func Init(ctx context.Context, root string) (*Result, error) {
	in, err := open(ctx, root)
	if err != nil {
		return nil, err
	}
	res, err := in.run(ctx)
	if err != nil {
		return nil, err
	}
	// The wiki is set up whether or not its history can be read.
	if helps, _ := tune.WouldHelp(ctx, in.loader); helps {
		res.Hint = "These settings would hold much that is routine in this wiki. `wikitool init --tune --dry-run` shows some that fit."
	}
	return res, nil
}

func open(ctx context.Context, root string) (*initializer, error) {
	loader, snapshot, err := corpus.OpenPages(ctx, root, corpus.Options{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	return &initializer{root: loader.Root(), repo: loader.Repo(), loader: loader, snapshot: snapshot, usesPullRequests: snapshot.Config.Publish.PullRequests}, nil
}

func (in *initializer) emptyResult() *Result { return &Result{Root: in.root, Pages: in.snapshot.Len()} }

func (in *initializer) run(ctx context.Context) (res *Result, err error) {
	res = in.emptyResult()
	for _, step := range []struct {
		name     string
		needsGit bool
		run      func(context.Context) (status, message string, err error)
	}{
		{name: "config", needsGit: false, run: in.configure},
		{name: "allow-list", needsGit: true, run: in.arm},
		{name: "hook", needsGit: true, run: in.hook},
		{name: "ignore", needsGit: false, run: in.ignore},
		{name: "agents", needsGit: false, run: in.instruct},
	} {
		status := Skipped
		message := "no " + step.name + ", since the wiki is not in git; run `git init`, then `wikitool init` again"
		if in.repo != nil || !step.needsGit {
			status, message, err = step.run(ctx)
			if err != nil {
				return nil, err
			}
		}
		res.Steps = append(res.Steps, Step{Name: step.name, Status: status, Message: message})
	}
	res.Clients, err = in.seenClients(ctx)
	return res, err
}

func (in *initializer) place() change.Place { return change.Place{Dir: in.root, Repo: in.repo} }

// firstConfig returns the configuration for a wiki that has none, and what it has noticed.
func (in *initializer) firstConfig() (content []byte, noticed []string) {
	var b strings.Builder
	b.WriteString("# Settings for wikitool. Every key is optional.\n\n")
	if _, err := os.Stat(filepath.Join(in.root, ".obsidian")); err == nil {
		noticed = append(noticed, "links to unwritten pages only warn")
		b.WriteString("# An Obsidian vault: a wikilink to a page not yet written is only a warning.\nwanted_pages: true\n\n")
	}
	b.WriteString("publish:\n  # A change that reaches one of these figures waits for a person's token.\n" +
		"  confirm_at: {files: 10, lines: 1000, deleted_pages: 3, files_per_hour: 20}\n")
	if info, err := os.Stat(filepath.Join(in.root, "raw")); err == nil && info.IsDir() {
		noticed = append(noticed, "raw/ is immutable")
		b.WriteString("  # Source material may be added, but not changed or removed.\n  immutable: [\"raw/**\"]\n")
	}
	var logs []string
	for _, file := range in.snapshot.Files {
		isLog := file.Base() == "log.md" && file.Depth() <= 1 && in.snapshot.Config.IsPage(file)
		readsAsGlob := strings.ContainsAny(string(file), "*?[]{}\\")
		if isLog && !readsAsGlob {
			noticed = append(noticed, string(file)+" is append-only")
			logs = append(logs, fields.Quote(string(file)))
		}
	}
	if len(logs) > 0 {
		b.WriteString("  # No line may be removed, and entries made at the same time are merged.\n  append_only: [" + strings.Join(logs, ", ") + "]\n")
	}
	return []byte(b.String()), noticed
}

func (in *initializer) configure(ctx context.Context) (status, message string, err error) {
	content, noticed := in.firstConfig()
	file := filepath.Join(in.root, config.FileName)
	if _, err := os.Lstat(file); err == nil {
		return Kept, config.FileName + " is already there", nil
	}
	written, err := change.Rewrite(ctx, in.place(), file, func(old []byte) ([]byte, error) {
		if old != nil {
			return old, nil
		}
		return content, nil
	})
	if !written {
		return Kept, config.FileName + " is already there", err
	}
	return Done, strings.Join(append([]string{"wrote " + config.FileName}, noticed...), "; "), nil
}

func (in *initializer) arm(ctx context.Context) (status, message string, err error) {
	list, err := outgoing.LoadAllowList(ctx, in.repo)
	if err != nil {
		return "", "", err
	}
	if list.List != nil {
		return Kept, "the allow-list is already armed", remotes.Remember(in.repo, list)
	}
	settings, err := in.repo.Settings(ctx)
	if err != nil {
		return "", "", err
	}
	branch, err := in.repo.Branch(ctx)
	if err != nil {
		return "", "", err
	}
	name := outgoing.DefaultRemote(settings, &in.snapshot.Config, branch)
	if !slices.Contains(settings.Remotes(), name) {
		return Skipped, fmt.Sprintf("there is no remote %q yet; add it with `git remote add %s URL`, then run `wikitool init` again", name, name), nil
	}
	urls, err := in.repo.PushURLs(ctx, name)
	if err == nil {
		err = remotes.Allow(ctx, in.repo, name)
	}
	return Done, "pushes may go only to " + plain.Redact(strings.Join(urls, ", ")), err
}

func (in *initializer) hook(ctx context.Context) (status, message string, err error) {
	h, err := hooks.Install(ctx, hooks.Options{Dir: in.root})
	switch {
	case h.State != hooks.On:
		return Skipped, "the pre-push gate is off. " + h.Fix, err
	case h.Changed:
		return Done, "the gates now check a plain `git push` too", err
	}
	return Kept, "the pre-push hook is already installed", err
}

func (in *initializer) ignore(ctx context.Context) (status, message string, err error) {
	file := filepath.Join(in.root, ".gitignore")
	if !atomicfile.Inside(file, in.root) {
		return Skipped, ".gitignore is a symlink that leads out of the wiki", nil
	}
	var added []string
	_, err = change.Rewrite(ctx, in.place(), file, func(old []byte) (edited []byte, _ error) {
		edited, added = gitwrite.WithPatterns(old, ".obsidian/workspace*.json", ".trash/")
		return edited, nil
	})
	status = Kept
	message = ".gitignore already has the editor's volatile files"
	if len(added) > 0 {
		status = Done
		message = "added to .gitignore: " + strings.Join(added, ", ")
	}
	if err != nil || in.repo == nil {
		return status, message, err
	}
	tracked, err := in.repo.Tracked(ctx, string(in.repo.Prefix)+".obsidian/workspace*.json")
	if len(tracked) > 0 {
		message += "; git still tracks one, until you run: " + plain.Shell(append([]string{"git", "rm", "--cached"}, relpath.Strings(tracked)...)...)
	}
	return status, message, err
}

//go:embed example
var example embed.FS

// Example makes a small wiki in dir, which must be empty or new, and sets it up.
func Example(ctx context.Context, dir string) (*Result, error) {
	if entries, err := os.ReadDir(dir); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Usage(fault.CodeNotEmpty, "%s is not an empty folder", dir).Then("Name a new folder for the example.")
	}
	pages, err := fs.Sub(example, "example")
	if err == nil {
		err = os.CopyFS(dir, pages)
	}
	if err == nil {
		err = gitwrite.Init(ctx, dir)
	}
	if err != nil {
		return nil, err
	}
	return Init(ctx, dir)
}
