package outgoing

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"wikitool/internal/atomicfile"
	"wikitool/internal/config"
	"wikitool/internal/draft"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/glob"
	"wikitool/internal/page"
	"wikitool/internal/plain"
)

// Staging is the working tree's edits, taken through a copy of the index.
type Staging struct {
	Index *draft.Index
	// Head is the commit that they were made on, or "".
	Head    string
	Changes []git.Change
	Tree    string
	Message string
	// Commit is a stand-in for the commit to be made, or Head if there are no edits.
	Commit string
}

// volatile reports whether a file changes by itself, and so goes out only when it is named.
func volatile(file string) bool {
	dir, name := path.Split(file)
	return strings.HasPrefix(name, atomicfile.TempPrefix) ||
		path.Base(dir) == ".obsidian" && strings.HasPrefix(name, "workspace") && strings.HasSuffix(name, ".json")
}

// Stage takes the edits at or under paths, which are from the root, or all in the wiki.
func Stage(ctx context.Context, d *draft.Draft, paths []string, message string) (*Staging, error) {
	repo := d.Repo
	scope := []string{path.Clean(repo.Prefix)}
	if len(paths) > 0 {
		scope = nil
		for _, name := range paths {
			scope = append(scope, path.Join(".", repo.Prefix, name))
		}
	}
	s := &Staging{Message: message}
	var err error
	if s.Head, err = repo.Head(ctx); err != nil {
		return nil, err
	}
	if s.Index, err = d.CopyIndex(); err != nil {
		return nil, err
	}
	if err := addScope(ctx, repo, s, scope); err != nil {
		return nil, err
	}
	staged, err := s.Index.Staged(ctx, s.Head)
	if err != nil {
		return nil, err
	}
	var others []git.Entry
	for _, c := range staged {
		name := c.New.Path
		inScope := slices.ContainsFunc(scope, func(dir string) bool { return glob.Under(name, dir) })
		if !inScope || volatile(name) && c.New.ID != "" && !slices.Contains(scope, name) {
			others = append(others, c.Old)
			continue
		}
		if c.New.Mode == git.ModeGitlink && c.Old.Mode != git.ModeGitlink && !isSubmodule(ctx, repo, name) {
			return nil, fault.Failed("nested-repository", "%s is a git repository of its own, so its files would not be published", plain.Line(name)).
				Then("Move its .git folder away to publish the files, or add it to .gitignore, or make it a submodule.")
		}
		s.Changes = append(s.Changes, c)
	}
	if s.Commit = s.Head; len(s.Changes) == 0 {
		return s, nil
	}
	if err := s.Index.Set(ctx, others); err != nil {
		return nil, err
	}
	if s.Tree, err = s.Index.Tree(ctx); err != nil {
		return nil, err
	}
	if s.Message == "" {
		renamed, err := repo.DiffRenames(ctx, s.Head, s.Tree)
		if err != nil {
			return nil, err
		}
		s.Message = describe(repo, renamed)
	}
	s.Commit, err = d.Commit(ctx, s.Tree, s.Message, s.Head)
	return s, err
}

// addScope stages the scope. git refuses a path that is neither on disk nor in
// the index, although one that HEAD has is a deletion that was staged before.
func addScope(ctx context.Context, repo *git.Repo, s *Staging, scope []string) error {
	var present []string
	for _, name := range scope {
		if _, err := os.Lstat(filepath.Join(repo.Top, name)); err != nil {
			indexed, err := repo.Output(ctx, "ls-files", "--", git.Literal(name))
			if err != nil {
				return err
			}
			if indexed == "" {
				if id, err := repo.Resolve(ctx, repo.OrEmpty(s.Head)+":"+name); err != nil || id == "" {
					return fault.Usage("no-such-page", "there is no file or folder %q to publish", name).Then("Check the path.")
				}
				continue
			}
		}
		present = append(present, name)
	}
	if len(present) == 0 {
		return nil
	}
	err := s.Index.Add(ctx, present)
	if git.Exited(err, 1) && strings.Contains(err.Error(), "ignored by") {
		return fault.Usage("ignored-path", "git ignores a path that was named: %s", strings.Split(err.Error()+"\n", "\n")[1]).
			Then("Take it out of .gitignore if it is meant to be published.")
	}
	return err
}

func isSubmodule(ctx context.Context, repo *git.Repo, name string) bool {
	out, _ := repo.Output(ctx, "config", "--file", ".gitmodules", "--get-regexp", "--fixed-value", `^submodule\..*\.path$`, name)
	return out != ""
}

// describe writes a commit message from a change.
func describe(repo *git.Repo, changes []git.Change) string {
	verbs := []string{"add", "update", "rename", "delete"}
	names := map[string][]string{}
	var body strings.Builder
	for i, c := range changes {
		file, _ := repo.FromRoot(c.New.Path)
		verb, name, detail := "update", page.Name(file), file
		switch {
		case c.Old.ID == "":
			verb = "add"
		case c.New.ID == "":
			verb = "delete"
		case c.Old.Path != c.New.Path:
			old, _ := repo.FromRoot(c.Old.Path)
			verb, name, detail = "rename", page.TrimExt(old)+" to "+page.TrimExt(file), old+" to "+file
		}
		if names[verb] = append(names[verb], plain.Line(name)); i < 50 {
			fmt.Fprintf(&body, "- %s %s\n", verb, plain.Line(detail))
		} else if i == 50 {
			fmt.Fprintf(&body, "- and %d more\n", len(changes)-i)
		}
	}
	var byName, byCount []string
	for _, verb := range verbs {
		if list := names[verb]; len(list) > 0 {
			byName, byCount = append(byName, verb+" "+strings.Join(list, ", ")), append(byCount, verb+" "+plain.Count(len(list), "file"))
		}
	}
	subject := strings.Join(byName, "; ")
	if len(subject) > 72 && len(changes) > 1 {
		subject = strings.Join(byCount, ", ")
	}
	subject = strings.ToUpper(subject[:1]) + subject[1:]
	if len(changes) == 1 {
		return subject
	}
	return subject + "\n\n" + body.String()
}

// isLog returns the test, on paths from the top, for files that any of the configurations makes append-only.
func isLog(repo *git.Repo, configs ...config.Config) func(string) bool {
	var globs []string
	for _, cfg := range configs {
		globs = append(globs, cfg.Publish.AppendOnly...)
	}
	if len(globs) == 0 {
		return nil
	}
	return func(name string) bool {
		file, inside := repo.FromRoot(name)
		return inside && glob.Match(globs, file)
	}
}

// Predict returns the tree that the local commit gives on top of the remote's,
// or an error that names the conflicts. It returns "" if the remote has not moved.
func Predict(ctx context.Context, d *draft.Draft, t Target, local, tip string, isLog func(string) bool) (string, error) {
	if tip == "" {
		return "", nil
	}
	base, err := d.Repo.MergeBase(ctx, local, tip)
	switch {
	case err != nil || base == tip:
		return "", err
	case base == "":
		hint := "Check that this is the right remote. To join the two, commit your edits and run: " +
			plain.Shell("git", "pull", "--no-rebase", "--allow-unrelated-histories", t.Remote, t.RemoteBranch())
		if d.Repo.Shallow() {
			hint = "This clone is shallow; run `git fetch --unshallow` first."
		}
		return "", fault.Failed("unrelated-history", "%s/%s has no commit in common with this branch", t.Remote, t.RemoteBranch()).Then("%s", hint)
	}
	merged, err := d.Merge(ctx, local, tip, isLog)
	if err == nil && len(merged.Conflicts) > 0 {
		err = Conflict(d.Repo, t, merged.Conflicts)
	}
	return merged.Tree, err
}

// Conflict is the error for paths, from the top, that changed both here and on the remote.
func Conflict(repo *git.Repo, t Target, paths []string) error {
	return fault.Failed("conflict", "your changes and those on %s/%s conflict in: %s", t.Remote, t.RemoteBranch(), NameAll(repo, paths)).
		Then("Your files are as you left them. To choose between the two versions:\n"+
			"  %[1]s && git commit -m 'My edits'\n  %[2]s\n"+
			"Edit the pages that git names, run `%[1]s && git commit --no-edit`, and run this command again.",
			AddCommand(repo), plain.Shell("git", "pull", "--no-rebase", t.Remote, t.RemoteBranch()))
}

// AddCommand returns the git command that stages the wiki, and nothing outside it.
func AddCommand(repo *git.Repo) string {
	if repo.Prefix == "" {
		return "git add -A"
	}
	return plain.Shell("git", "add", "-A", ":/"+repo.Prefix)
}

// NameAll lists paths, which are from the top, for a message.
func NameAll(repo *git.Repo, paths []string) string {
	names := make([]string, len(paths))
	for i, name := range paths {
		names[i], _ = repo.FromRoot(name)
	}
	return plain.List(names, 20)
}
