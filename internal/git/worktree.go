package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Modified returns the paths, from the top, that differ from HEAD or are untracked.
func (r *Repo) Modified(ctx context.Context, pathspecs ...string) ([]string, error) {
	out, err := r.Output(ctx, append([]string{
		"status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all", "--",
	}, pathspecs...)...)
	paths := Records(out)
	for i, record := range paths {
		paths[i] = record[min(len("XY "), len(record)):]
	}
	return paths, err
}

// Visible lists, from the top, the tracked files and those that git does not ignore.
func (r *Repo) Visible(ctx context.Context, under string) ([]string, error) {
	out, err := r.Output(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", Literal(under))
	return Records(out), err
}

// Ignored returns those of paths, which are from the top, that git ignores.
func (r *Repo) Ignored(ctx context.Context, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	// check-ignore takes no pathspec magic; "./" keeps a leading colon from reading as some.
	out, err := r.Run(ctx, Command{Args: []string{"check-ignore", "-z", "--stdin"}, Stdin: "./" + strings.Join(paths, "\x00./") + "\x00"})
	if Exited(err, 1) {
		return nil, nil
	}
	ignored := Records(out)
	for i, path := range ignored {
		ignored[i] = strings.TrimPrefix(path, "./")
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
