package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

// Modified returns the files at or under a path that differ from HEAD or are untracked. The top is "".
func (r *Repo) Modified(ctx context.Context, under relpath.Repo) ([]relpath.Repo, error) {
	out, err := r.Output(ctx, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all", "--", Literal(under))
	var files []relpath.Repo
	for _, record := range Records(out) {
		files = append(files, relpath.Repo(record[min(len("XY "), len(record)):]))
	}
	return files, err
}

// MaybeChangedSince returns the tracked files that may differ on disk from a commit. Some may only have been touched.
func (r *Repo) MaybeChangedSince(ctx context.Context, commit ID) ([]relpath.Repo, error) {
	out, err := r.Output(ctx, "diff-index", "-z", "--name-only", string(commit), "--")
	return parsePaths(out), err
}

// HashFile returns the id that a file on disk would get, after git's filters and its conversion of line ends.
func (r *Repo) HashFile(ctx context.Context, file relpath.Repo) (ID, error) {
	out, err := r.Output(ctx, "hash-object", "--", string(file))
	return ID(out), err
}

// Tracked returns the files of the index that match a pathspec.
func (r *Repo) Tracked(ctx context.Context, pathspec string) ([]relpath.Repo, error) {
	out, err := r.Output(ctx, "ls-files", "-z", "--", pathspec)
	return parsePaths(out), err
}

// TextFilesWith returns those of the visible files that are text, and hold any of some words in any case, sorted.
func (r *Repo) TextFilesWith(ctx context.Context, words []string) ([]relpath.Repo, error) {
	var files []relpath.Repo
	// The search with untracked files leaves out those that are tracked although git ignores them.
	for _, which := range [...]string{"--no-untracked", "--untracked"} {
		args := []string{"grep", which, "-z", "--full-name", "--no-color", "--no-recurse-submodules", "--files-with-matches", "-I", "-i", "--fixed-strings"}
		for _, word := range words {
			args = append(args, "-e", word)
		}
		out, err := r.Output(ctx, append(args, "--", Literal(""))...)
		if err != nil && !Exited(err, 1) {
			return nil, err
		}
		files = append(files, parsePaths(out)...)
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// parsePaths reads the paths that a command with -z has printed.
func parsePaths(out string) []relpath.Repo {
	records := Records(out)
	files := make([]relpath.Repo, len(records))
	for i, record := range records {
		files[i] = relpath.Repo(record)
	}
	return files
}

// Visible lists, from the top, the tracked files and those that git does not ignore.
func (r *Repo) Visible(ctx context.Context, under relpath.Repo) ([]relpath.Repo, error) {
	out, err := r.Output(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", Literal(under))
	return parsePaths(out), err
}

// Ignored returns those of files that git ignores. A tracked file is not among them, nor is a folder that holds one.
func (r *Repo) Ignored(ctx context.Context, files []relpath.Repo) ([]relpath.Repo, error) {
	// To leave those out, git goes through its whole index for each path.
	const few = 50
	if len(files) <= few {
		return r.checkIgnore(ctx, files)
	}
	matched, err := r.checkIgnore(ctx, files, "--no-index")
	if err != nil || len(matched) == 0 {
		return nil, err
	}
	out, err := r.Output(ctx, "ls-files", "-z", "--cached", "--", Literal(""))
	tracked := parsePaths(out)
	return slices.DeleteFunc(matched, func(file relpath.Repo) bool {
		_, isTracked := slices.BinarySearch(tracked, file)
		i, _ := slices.BinarySearch(tracked, file+"/")
		return isTracked || i < len(tracked) && glob.Under(tracked[i], file)
	}), err
}

func (r *Repo) checkIgnore(ctx context.Context, files []relpath.Repo, flags ...string) ([]relpath.Repo, error) {
	if len(files) == 0 {
		return nil, nil
	}
	// check-ignore takes no pathspec magic; "./" keeps a leading colon from reading as some.
	var input strings.Builder
	for _, file := range files {
		fmt.Fprintf(&input, "./%s\x00", file)
	}
	out, err := r.Run(ctx, Command{Args: append([]string{"check-ignore", "-z", "--stdin"}, flags...), Stdin: input.String()})
	if Exited(err, 1) {
		return nil, nil
	}
	var ignored []relpath.Repo
	for _, record := range Records(out) {
		ignored = append(ignored, relpath.Repo(strings.TrimPrefix(record, "./")))
	}
	return ignored, err
}

// Operation names the merge, rebase or the like that is half done, or returns "".
func (r *Repo) Operation(ctx context.Context) (string, error) {
	for _, sign := range [...]struct {
		name, operation string
		isRef           bool
	}{
		{name: "rebase-merge", operation: "rebase"},
		{name: "rebase-apply/applying", operation: "am"},
		{name: "rebase-apply", operation: "rebase"},
		{name: "MERGE_HEAD", operation: "merge"},
		{name: "CHERRY_PICK_HEAD", operation: "cherry-pick", isRef: true},
		{name: "REVERT_HEAD", operation: "revert", isRef: true},
		{name: "sequencer", operation: "cherry-pick"},
	} {
		if _, err := os.Stat(filepath.Join(r.GitDir, sign.name)); err == nil {
			return sign.operation, nil
		}
		if sign.isRef && r.hasReftable() {
			if id, err := r.Resolve(ctx, sign.name); err != nil || id != "" {
				return sign.operation, err
			}
		}
	}
	return "", nil
}

// VisibleInputs returns the files outside the wiki's folders that decide what Visible lists:
// the index, and every file of configuration or of ignore patterns, whether it exists or not.
func (r *Repo) VisibleInputs(ctx context.Context) ([]string, error) {
	home, _ := os.UserHomeDir()
	xdg := os.Getenv("XDG_CONFIG_HOME")
	if xdg == "" {
		xdg = filepath.Join(home, ".config")
	}
	inputs := []string{
		filepath.Join(r.GitDir, "index"), filepath.Join(r.GitDir, "HEAD"), filepath.Join(r.GitDir, "config.worktree"),
		filepath.Join(r.CommonDir, "info", "exclude"), filepath.Join(home, ".gitconfig"),
		filepath.Join(xdg, "git", "config"), filepath.Join(xdg, "git", "ignore"), "/etc/gitconfig", os.Getenv("GIT_CONFIG_GLOBAL"),
	}
	for dir := r.Root(); len(dir) > len(r.Top); {
		dir = filepath.Dir(dir)
		inputs = append(inputs, filepath.Join(dir, ".gitignore"))
	}
	locate := func(name, from string) string {
		if rest, ok := strings.CutPrefix(name, "~/"); ok {
			return filepath.Join(home, rest)
		} else if filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(from, name)
	}
	out, err := r.Output(ctx, "config", "--list", "--show-origin", "-z")
	for pair := range slices.Chunk(Records(out), 2) {
		origin, isFile := strings.CutPrefix(pair[0], "file:")
		origin = locate(origin, r.Top)
		if isFile {
			inputs = append(inputs, origin)
		}
		if key, value, _ := strings.Cut(pair[len(pair)-1], "\n"); key == "core.excludesfile" {
			inputs = append(inputs, locate(value, r.Top))
		} else if strings.HasPrefix(key, "include") {
			inputs = append(inputs, locate(value, filepath.Dir(origin)))
		}
	}
	slices.Sort(inputs)
	return slices.Compact(inputs), err
}
