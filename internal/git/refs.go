package git

import (
	"context"
	"os"
	"path/filepath"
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
