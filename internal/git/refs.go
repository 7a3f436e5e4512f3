package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wikitool/internal/fault"
)

// Resolve returns the id of an object, or "" if rev names none.
func (r *Repo) Resolve(ctx context.Context, rev string) (string, error) {
	return r.Optional(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", rev)
}

// Head returns the commit that is checked out, or "" before the first one.
func (r *Repo) Head(ctx context.Context) (string, error) { return r.Resolve(ctx, "HEAD") }

// QuickHead is Head without a process, where the branch is a plain file. That is a tenth of a small wiki's search.
func (r *Repo) QuickHead(ctx context.Context) (string, error) {
	line := func(dir, name string) string {
		data, _ := os.ReadFile(filepath.Join(dir, name)) // git is asked instead
		return strings.TrimSuffix(string(data), "\n")
	}
	if branch, ok := strings.CutPrefix(line(r.GitDir, "HEAD"), "ref: refs/heads/"); ok && filepath.IsLocal(branch) {
		if id := line(r.CommonDir, "refs/heads/"+branch); (len(id) == 40 || len(id) == 64) && strings.Trim(id, "0123456789abcdef") == "" {
			return id, nil
		}
	}
	return r.Head(ctx)
}

// Commit returns the commit that a user named, or an error that says how to get it.
func (r *Repo) Commit(ctx context.Context, rev string) (string, error) {
	id, err := r.Resolve(ctx, rev+"^{commit}")
	if id != "" || ctx.Err() != nil {
		return id, err
	}
	e := fault.Usage("no-such-revision", "git has no commit called %q here", rev)
	if !r.Shallow() {
		return "", e.Then("Check the name with `git log --oneline --all`, or run `git fetch`.")
	}
	return "", e.Then("This clone is shallow. Fetch the history first: " +
		"git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'")
}

// Shallow reports whether the clone lacks older history.
func (r *Repo) Shallow() bool {
	_, err := os.Stat(filepath.Join(r.CommonDir, "shallow"))
	return err == nil
}

// Branch returns the name of the branch that is checked out, or "" if HEAD is detached.
func (r *Repo) Branch(ctx context.Context) (string, error) {
	ref, err := r.Optional(ctx, "symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(ref, "refs/heads/"), err
}

// Refs returns the id of every ref under the prefixes, by name.
func (r *Repo) Refs(ctx context.Context, prefixes ...string) (map[string]string, error) {
	out, err := r.Output(ctx, append([]string{"for-each-ref", "--format=%(objectname) %(refname)", "--"}, prefixes...)...)
	refs := map[string]string{}
	for line := range strings.Lines(out) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		refs[name] = id
	}
	return refs, err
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

// hasReftable reports whether the refs are kept in a table, and so are no files.
func (r *Repo) hasReftable() bool {
	_, err := os.Stat(filepath.Join(r.CommonDir, "reftable"))
	return err == nil
}

// RefLock returns the file that exists while git changes a ref.
func (r *Repo) RefLock(ref string) string {
	dir := r.CommonDir
	if ref == "HEAD" {
		dir = r.GitDir
	}
	if r.hasReftable() {
		return filepath.Join(dir, "reftable", "tables.list.lock")
	}
	return filepath.Join(dir, ref+".lock")
}

// ReasonsSince returns the reflog's reason for each move of a ref since it was
// last at a commit, newest first. It reports false if the reflog does not reach that far.
func (r *Repo) ReasonsSince(ctx context.Context, ref, commit string) (reasons []string, known bool) {
	const most = 100
	out, err := r.Output(ctx, "log", "--walk-reflogs", "--no-show-signature", fmt.Sprint("--max-count=", most), "--format=%H %gs", ref, "--")
	if err != nil {
		return nil, false
	}
	for line := range strings.Lines(out) {
		id, reason, _ := strings.Cut(strings.TrimSpace(line), " ")
		if id == commit {
			return reasons, true
		}
		reasons = append(reasons, reason)
	}
	// A branch that had no commit has no entry for that.
	return reasons, commit == "" && len(reasons) < most
}

// Short abbreviates an object id for people.
func Short(id string) string { return id[:min(len(id), 10)] }
