package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Shallow reports whether the clone lacks older history.
func (r *Repo) Shallow() bool {
	_, err := os.Stat(filepath.Join(r.CommonDir, "shallow"))
	return err == nil
}

// AheadBehind counts the commits that only HEAD has, and that only its upstream has.
// Both are 0 if there is no upstream.
func (r *Repo) AheadBehind(ctx context.Context) (ahead, behind int, err error) {
	out, err := r.Output(ctx, "rev-list", "--count", "--left-right", "HEAD...@{upstream}", "--")
	if Exited(err, 128) {
		return 0, 0, nil
	} else if err == nil {
		_, err = fmt.Sscan(out, &ahead, &behind)
	}
	return ahead, behind, err
}

// IsAncestor reports whether commit descends from, or is, ancestor.
func (r *Repo) IsAncestor(ctx context.Context, ancestor, commit string) (bool, error) {
	if ancestor == commit {
		return true, nil
	}
	_, err := r.Output(ctx, "merge-base", "--is-ancestor", ancestor, commit)
	if Exited(err, 1) {
		return false, nil
	}
	return err == nil, err
}

// MergeBase returns the best common ancestor of a and any of others, or "".
func (r *Repo) MergeBase(ctx context.Context, a string, others ...string) (string, error) {
	return r.Optional(ctx, append([]string{"merge-base", a}, others...)...)
}

// Independent drops the commits that another of them descends from, and sorts the rest.
func (r *Repo) Independent(ctx context.Context, commits []string) ([]string, error) {
	commits = slices.Compact(slices.Sorted(slices.Values(commits)))
	if len(commits) < 2 {
		return commits, nil
	}
	out, err := r.Output(ctx, append([]string{"merge-base", "--independent"}, commits...)...)
	return slices.Sorted(strings.FieldsSeq(out)), err
}

// RevList runs rev-list on what include reaches and exclude does not, and returns its lines.
func (r *Repo) RevList(ctx context.Context, include, exclude []string, flags ...string) ([]string, error) {
	var in strings.Builder
	for _, id := range include {
		in.WriteString(id + "\n")
	}
	for _, id := range exclude {
		in.WriteString("^" + id + "\n")
	}
	out, err := r.Run(ctx, Command{Args: slices.Concat([]string{"rev-list"}, flags, []string{"--stdin"}), Stdin: in.String()})
	if out == "" {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(out, "\n"), "\n"), err
}

// HasAllUnder reports whether the repository has every object that ids reach.
// It takes that for granted of the commits in complete, if they still exist.
func (r *Repo) HasAllUnder(ctx context.Context, ids, complete []string) bool {
	objects, err := r.Inspect(ctx, complete)
	if err != nil {
		objects = nil
	}
	var existing []string
	for _, object := range objects {
		if object.Type == "commit" {
			existing = append(existing, object.ID)
		}
	}
	_, err = r.RevList(ctx, ids, existing, "--objects", "--quiet")
	return err == nil
}
