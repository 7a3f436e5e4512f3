package git

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"wikitool/internal/text/relpath"
)

// past is what a fixed repository has learnt of its commits. None of that ever changes, so later states share it.
type past struct {
	mu      sync.Mutex
	commits map[ID]*pastCommit
}

func newPast() *past { return &past{commits: map[ID]*pastCommit{}} }

type pastCommit struct {
	id, tree ID
	parents  []ID
	time     time.Time

	// mu guards the rest, which is worked out on first use.
	mu sync.Mutex
	// changes are against the first parent.
	changes    []Change
	isCompared bool
	// takenFrom has, for each of those files that a merge took as it is from another parent, that parent.
	takenFrom map[relpath.Repo]ID
	// renamed has the changes under a folder, with each moved file paired with its new place.
	renamed map[relpath.Repo][]Change
	// folders has the tree at a path.
	folders map[relpath.Repo]ID
}

// parent returns "" if the commit has no parent of that index.
func (c *pastCommit) parent(i int) ID {
	if i < 0 || i >= len(c.parents) {
		return ""
	}
	return c.parents[i]
}

func (r *Repo) pastCommit(ctx context.Context, id ID) (*pastCommit, error) {
	// A damaged commit may have any text for a parent, which must not be taken for a revision.
	if !IsID(string(id)) {
		return nil, missingObject(string(id))
	}
	p := r.fixed.past
	p.mu.Lock()
	defer p.mu.Unlock()
	if c := p.commits[id]; c != nil {
		return c, nil
	}
	info, err := r.ReadCommit(ctx, id)
	if err != nil {
		return nil, err
	}
	c := &pastCommit{id: id, tree: info.Tree, parents: info.Parents, time: info.Time()}
	if slices.Contains(r.fixed.Shallow, id) {
		c.parents = nil
	}
	p.commits[id] = c
	return c, nil
}

// comparedCommit returns a commit with its changes. The repository should have a session.
func (r *Repo) comparedCommit(ctx context.Context, id ID) (*pastCommit, error) {
	c, err := r.pastCommit(ctx, id)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.isCompared {
		return c, nil
	}
	c.changes, err = r.Diff(ctx, c.parent(0), id)
	if err != nil {
		return nil, err
	}
	for i := range c.changes {
		change := &c.changes[i]
		change.Commit = id
		// The name of a file at the top is a part of its tree's content, which it would keep in memory.
		change.New.Path = relpath.Repo(strings.Clone(string(change.New.Path)))
		change.Old.Path = change.New.Path
	}
	if len(c.parents) > 1 {
		c.takenFrom, err = r.findTaken(ctx, c)
	}
	c.isCompared = err == nil
	return c, err
}

func (r *Repo) findTaken(ctx context.Context, merge *pastCommit) (map[relpath.Repo]ID, error) {
	takenFrom := map[relpath.Repo]ID{}
	for _, parent := range slices.Backward(merge.parents[1:]) {
		sinceParent, err := r.Diff(ctx, parent, merge.id)
		if err != nil {
			return nil, err
		}
		differs := map[relpath.Repo]bool{}
		for _, change := range sinceParent {
			differs[change.New.Path] = true
		}
		for _, change := range merge.changes {
			if !differs[change.New.Path] {
				takenFrom[change.New.Path] = parent
			}
		}
	}
	return takenFrom, nil
}

// eachAncestor calls visit once for a commit and for each that it builds on, nearest first, until that returns false.
func (r *Repo) eachAncestor(ctx context.Context, tip ID, visit func(ID) bool) error {
	seen := map[ID]bool{tip: true}
	for waiting := []ID{tip}; len(waiting) > 0 && visit(waiting[0]); waiting = waiting[1:] {
		c, err := r.pastCommit(ctx, waiting[0])
		if err != nil {
			return err
		}
		for _, parent := range c.parents {
			if !seen[parent] {
				seen[parent] = true
				waiting = append(waiting, parent)
			}
		}
	}
	return nil
}

func (r *Repo) isAncestorFixed(ctx context.Context, ancestor, commit ID) (found bool, err error) {
	err = r.eachAncestor(ctx, commit, func(id ID) bool {
		found = id == ancestor
		return !found
	})
	return found, err
}

func (r *Repo) independentFixed(ctx context.Context, commits []ID) ([]ID, error) {
	reached := map[ID]bool{}
	for _, tip := range commits {
		err := r.eachAncestor(ctx, tip, func(id ID) bool {
			reached[id] = reached[id] || id != tip
			return true
		})
		if err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(commits, func(id ID) bool { return reached[id] }), nil
}

func (r *Repo) firstParentByFixed(ctx context.Context, id ID, moment time.Time) (ID, error) {
	for id != "" {
		c, err := r.pastCommit(ctx, id)
		if err != nil || !c.time.After(moment) {
			return id, err
		}
		id = c.parent(0)
	}
	return "", nil
}

// LastChanges is LastChanged for many files at once, in a fixed repository.
func (r *Repo) LastChanges(ctx context.Context, commit ID, files []relpath.Repo) (map[relpath.Repo]time.Time, error) {
	repo, end := r.OpenSession()
	defer end()
	times := make(map[relpath.Repo]time.Time, len(files))
	return times, repo.findLastChanges(ctx, commit, files, times)
}

// findLastChanges goes down the first parents. As git does, it follows a file that a merge took from another parent into that one.
func (r *Repo) findLastChanges(ctx context.Context, id ID, files []relpath.Repo, times map[relpath.Repo]time.Time) error {
	sought := make(map[relpath.Repo]bool, len(files))
	for _, file := range files {
		sought[file] = true
	}
	for id != "" && len(sought) > 0 {
		c, err := r.comparedCommit(ctx, id)
		if err != nil {
			return err
		}
		byParent := map[ID][]relpath.Repo{}
		for _, change := range c.changes {
			file := change.New.Path
			if !sought[file] {
				continue
			}
			delete(sought, file)
			if parent := c.takenFrom[file]; parent != "" {
				byParent[parent] = append(byParent[parent], file)
			} else {
				times[file] = c.time
			}
		}
		for parent, taken := range byParent {
			if err := r.findLastChanges(ctx, parent, taken, times); err != nil {
				return err
			}
		}
		id = c.parent(0)
	}
	return nil
}
