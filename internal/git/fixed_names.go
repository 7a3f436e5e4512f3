package git

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"wikitool/internal/text/relpath"
)

// resolveFixed returns the id that a name has in a fixed repository, or "". It knows ids, refs, the
// suffixes ~N, ^N, ^{commit} and ^{tree}, and a path after a colon.
func (r *Repo) resolveFixed(ctx context.Context, name string) (ID, error) {
	if IsID(name) {
		return ID(name), nil
	}
	if rev, file, hasPath := strings.Cut(name, ":"); hasPath {
		tree, err := r.resolveFixed(ctx, rev+"^{tree}")
		if err != nil || tree == "" {
			return "", err
		}
		entry, err := r.entryIn(ctx, tree, relpath.Repo(file))
		return entry.ID, err
	}
	end := strings.IndexAny(name+"^", "~^")
	id, err := r.resolveStart(ctx, name[:end])
	for rest := name[end:]; rest != "" && id != "" && err == nil; rest = rest[end:] {
		end = 1 + strings.IndexAny(rest[1:]+"^", "~^")
		id, err = r.applySuffix(ctx, id, rest[:end])
	}
	return id, err
}

// resolveStart looks a name up in the order that git does.
func (r *Repo) resolveStart(ctx context.Context, name string) (ID, error) {
	if name == string(HEAD) || name == "@" {
		return r.fixed.Head, nil
	}
	digits := strings.ToLower(name)
	if IsID(digits) {
		return ID(digits), nil
	}
	for _, ref := range [...]string{name, "refs/" + name, "refs/tags/" + name, "refs/heads/" + name, "refs/remotes/" + name, "refs/remotes/" + name + "/HEAD"} {
		if id := r.fixed.Refs[Ref(ref)]; id != "" {
			return id, nil
		}
	}
	const fewestDigits = 4
	if len(digits) < fewestDigits || strings.Trim(digits, "0123456789abcdef") != "" {
		return "", nil
	}
	var found []ID
	err := r.eachAncestor(ctx, r.fixed.Head, func(id ID) bool {
		if strings.HasPrefix(string(id), digits) {
			found = append(found, id)
		}
		return true
	})
	if err != nil || len(found) != 1 {
		return "", err
	}
	return found[0], nil
}

func (r *Repo) applySuffix(ctx context.Context, id ID, suffix string) (ID, error) {
	object, err := r.peel(ctx, id)
	if object.Type == TreeObject && suffix == "^{tree}" {
		return object.ID, nil
	}
	if err != nil || object.Type != CommitObject {
		return "", err
	}
	commit, err := r.pastCommit(ctx, object.ID)
	if err != nil {
		return "", err
	}
	switch suffix {
	case "^{commit}", "^{}", "^0":
		return commit.id, nil
	case "^{tree}":
		return commit.tree, nil
	case "^", "~":
		suffix += "1"
	}
	count, err := strconv.ParseUint(suffix[1:], 10, 31)
	if err != nil {
		return "", nil
	}
	if suffix[0] == '^' {
		return commit.parent(int(count) - 1), nil
	}
	for range count {
		if len(commit.parents) == 0 {
			return "", nil
		}
		commit, err = r.pastCommit(ctx, commit.parents[0])
		if err != nil {
			return "", err
		}
	}
	return commit.id, nil
}

// peel returns the object that a tag leads to, or any other object itself.
func (r *Repo) peel(ctx context.Context, id ID) (Object, error) {
	for IsID(string(id)) {
		objects, err := r.InspectIDs(ctx, []ID{id})
		if err != nil {
			return Object{}, err
		}
		if objects[0].Type != TagObject {
			return objects[0], nil
		}
		tag, err := r.ReadTag(ctx, id)
		if err != nil {
			return Object{}, err
		}
		id = tag.Target
	}
	return Object{}, nil
}

// entryIn returns the file or the folder at a path in a tree, or the zero entry. The path "" is the tree itself.
func (r *Repo) entryIn(ctx context.Context, tree ID, file relpath.Repo) (Entry, error) {
	repo, end := r.OpenSession()
	defer end()
	entry := Entry{Mode: modeFolder, ID: tree}
	for name := range strings.FieldsFuncSeq(string(file), func(c rune) bool { return c == '/' }) {
		if entry.Mode != modeFolder {
			return Entry{}, nil
		}
		contents, err := repo.readTrees(ctx, entry.ID)
		i := slices.IndexFunc(contents[0], func(e Entry) bool { return string(e.Path) == name })
		if err != nil || i < 0 {
			return Entry{}, err
		}
		entry = contents[0][i]
	}
	return entry, nil
}
