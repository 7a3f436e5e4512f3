package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/text/plain"
)

// Resolve returns the id of the object that a revision names, or "" if it names none.
func (r *Repo) Resolve(ctx context.Context, rev string) (ID, error) {
	if r.fixed != nil {
		objects, err := r.Inspect(ctx, []string{rev})
		if err != nil {
			return "", err
		}
		return objects[0].ID, nil
	}
	// A name with "@{" can be fatal to the session's process.
	if !strings.Contains(rev, "@{") && r.canLookUpInSession(ctx) {
		// Only a hit is trusted: a ref whose object is missing must not pass for no ref.
		if objects, err := r.Inspect(ctx, []string{rev}); err == nil && objects[0].ID != "" {
			return objects[0].ID, nil
		}
	}
	out, err := r.Optional(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", rev)
	return ID(out), err
}

// Tip returns the id that a ref is at, or "" if there is no such ref.
func (r *Repo) Tip(ctx context.Context, ref Ref) (ID, error) { return r.Resolve(ctx, string(ref)) }

// FullName returns the ref that a revision such as "main" or "HEAD" stands for, or "" if it is no ref.
func (r *Repo) FullName(ctx context.Context, rev string) (Ref, error) {
	out, err := r.Output(ctx, "rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", rev)
	return Ref(out), err
}

// SymbolicRef returns the ref that another one points at, or "" if that one is not symbolic.
func (r *Repo) SymbolicRef(ctx context.Context, ref Ref) (Ref, error) {
	out, err := r.Optional(ctx, "symbolic-ref", "--quiet", string(ref))
	return Ref(out), err
}

// headFromFiles reads the branch that is checked out, and its commit, where both
// are plain files. That spares a process, which is a tenth of a small wiki's search.
// Either is "" if git must be asked.
func (r *Repo) headFromFiles() (branch string, commit ID) {
	read := func(dir, name string) string {
		data, _ := os.ReadFile(filepath.Join(dir, name))
		return strings.TrimSuffix(string(data), "\n")
	}
	if r.GitDir == "" || r.hasReftable() {
		return "", ""
	}
	branch, onBranch := strings.CutPrefix(read(r.GitDir, "HEAD"), "ref: refs/heads/")
	if !onBranch || !filepath.IsLocal(branch) {
		return "", ""
	}
	switch content := read(r.CommonDir, "refs/heads/"+branch); {
	case IsID(content):
		return branch, ID(content)
	case content == "":
		return branch, "" // the ref is packed, or has no commit yet
	}
	return "", ""
}

// Head returns the commit that is checked out, or "" before the first one.
func (r *Repo) Head(ctx context.Context) (ID, error) {
	if r.fixed != nil {
		return r.fixed.Head, nil
	}
	if _, commit := r.headFromFiles(); commit != "" {
		return commit, nil
	}
	return r.Tip(ctx, HEAD)
}

// Commit returns the commit that a user named, or an error that says how to get it.
func (r *Repo) Commit(ctx context.Context, rev string) (ID, error) {
	id, err := r.Resolve(ctx, rev+"^{commit}")
	if id != "" || ctx.Err() != nil {
		return id, err
	}
	e := fault.Usage(fault.CodeNoSuchRevision, "git has no commit called %q here", rev)
	if r.fixed != nil {
		return "", e.Then("This server has only its own branch, the default branch and their tags.")
	}
	if !r.Shallow() {
		return "", e.Then("Check the name with `git log --oneline --all`, or run `git fetch`.")
	}
	return "", e.Then("This clone is shallow. Fetch the history first: " +
		"git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'")
}

// CheckUnambiguous refuses a revision that starts from a name which several refs have, at different objects.
func (r *Repo) CheckUnambiguous(ctx context.Context, rev string) error {
	name := rev
	if suffix := strings.IndexAny(rev, "~^:"); suffix >= 0 {
		name = rev[:suffix]
	}
	if name == "" || Ref(name).IsIn(AllRefs) {
		return nil
	}
	candidates := []Ref{Ref("refs/remotes/" + name), BranchRef(name), Ref("refs/tags/" + name), Ref("refs/" + name)}
	refs, err := r.Refs(ctx, candidates...)
	if err != nil {
		return err
	}
	candidates = slices.DeleteFunc(candidates, func(ref Ref) bool { return refs[ref] == "" })
	for _, other := range candidates {
		if first := candidates[0]; refs[other] != refs[first] {
			return fault.Usage(fault.CodeNoSuchRevision, "%q names both %s and %s", name, plain.Line(string(first)), plain.Line(string(other))).
				Then("Give the full name of the one that you mean.")
		}
	}
	return nil
}

// Branch returns the name of the branch that is checked out, or "" if HEAD is detached.
func (r *Repo) Branch(ctx context.Context) (string, error) {
	if r.fixed != nil {
		return r.fixed.Branch, nil
	}
	if branch, _ := r.headFromFiles(); branch != "" {
		return branch, nil
	}
	ref, err := r.SymbolicRef(ctx, HEAD)
	return ref.Branch(), err
}

// Refs returns the id of every ref in some folders of refs, by name.
func (r *Repo) Refs(ctx context.Context, folders ...Ref) (map[Ref]ID, error) {
	out, err := r.Output(ctx, append([]string{"for-each-ref", "--format=%(objectname) %(refname)", "--"}, asWords(folders)...)...)
	refs := map[Ref]ID{}
	for line := range strings.Lines(out) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		refs[Ref(name)] = ID(id)
	}
	return refs, err
}

// IsBranchName reports whether git would make a branch of that name.
func (r *Repo) IsBranchName(ctx context.Context, name string) (bool, error) {
	// These are refs that git can store, and that `git branch` refuses or that read as something else.
	if name == string(HEAD) || name == "@" || strings.HasPrefix(name, "-") || Ref(name).IsIn(AllRefs) {
		return false, nil
	}
	_, err := r.Output(ctx, "check-ref-format", string(BranchRef(name)))
	if Exited(err, 1) {
		return false, nil
	}
	return err == nil, err
}

// WorkTreeOn returns the folder of the work tree that has a branch checked out, or "".
func (r *Repo) WorkTreeOn(ctx context.Context, branch Ref) (string, error) {
	out, err := r.Output(ctx, "worktree", "list", "--porcelain", "-z")
	var dir string
	for _, record := range Records(out) {
		if path, ok := strings.CutPrefix(record, "worktree "); ok {
			dir = path
		} else if record == "branch "+string(branch) {
			return dir, nil
		}
	}
	return "", err
}

// hasReftable reports whether the refs are kept in a table, and so are no files.
func (r *Repo) hasReftable() bool {
	_, err := os.Stat(filepath.Join(r.CommonDir, "reftable"))
	return err == nil
}

// RefLock returns the file that exists while git changes a ref.
func (r *Repo) RefLock(ref Ref) string {
	dir := r.CommonDir
	if ref == HEAD {
		dir = r.GitDir
	}
	if r.hasReftable() {
		return filepath.Join(dir, "reftable", "tables.list.lock")
	}
	return filepath.Join(dir, string(ref)+".lock")
}
