package git

import (
	"context"
	"slices"

	"wikitool/internal/text/relpath"
)

// logFixed is Log or, with a number of commits, LogRenames for a fixed repository.
func (r *Repo) logFixed(ctx context.Context, tip ID, renamesIn int) ([]Change, error) {
	repo, end := r.OpenSession()
	defer end()
	order, err := repo.topoOrder(ctx, tip)
	if err != nil {
		return nil, err
	}
	var log []Change
	shown := 0
	for _, step := range order {
		if renamesIn > 0 && (shown == renamesIn || len(step.parents) == 0) {
			continue
		}
		// git counts a merge that differs from all its parents, but lists no files for any.
		if len(step.parents) > 1 {
			if len(step.followed) > 1 {
				shown++
			}
			continue
		}
		changes, err := repo.changesToWiki(ctx, step.id, renamesIn > 0)
		if err != nil {
			return nil, err
		}
		if len(changes) > 0 {
			shown++
			log = append(log, changes...)
		}
	}
	return log, nil
}

func (r *Repo) changesToWiki(ctx context.Context, id ID, withRenames bool) ([]Change, error) {
	c, err := r.comparedCommit(ctx, id)
	if err != nil {
		return nil, err
	}
	changes := slices.DeleteFunc(slices.Clone(c.changes), func(change Change) bool { return !r.InWiki(change.New.Path) })
	if !withRenames || !addsAndDeletes(changes) {
		return changes, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.renamed[r.Prefix] == nil {
		paired, err := r.pairRenames(ctx, changes)
		if err != nil {
			return nil, err
		}
		c.renamed = map[relpath.Repo][]Change{r.Prefix: paired}
	}
	return c.renamed[r.Prefix], nil
}

// logStep is a commit in a log of the wiki's folder.
type logStep struct {
	*pastCommit
	// followed are the parents that the log goes on to: of a merge, only the first that has the same folder, if one does.
	followed []ID
	// children counts the steps that must come first.
	children int
}

// topoOrder lists commits as `git log --topo-order` does for the wiki's folder: each before its parents, and the last parent's line first.
func (r *Repo) topoOrder(ctx context.Context, tip ID) ([]*logStep, error) {
	steps := map[ID]*logStep{tip: {}}
	for waiting := []ID{tip}; len(waiting) > 0; waiting = waiting[1:] {
		step := steps[waiting[0]]
		var err error
		step.pastCommit, err = r.pastCommit(ctx, waiting[0])
		if err == nil {
			step.followed, err = r.parentsToFollow(ctx, step.pastCommit)
		}
		if err != nil {
			return nil, err
		}
		for _, parent := range step.followed {
			if steps[parent] == nil {
				steps[parent] = &logStep{}
				waiting = append(waiting, parent)
			}
			steps[parent].children++
		}
	}
	order := make([]*logStep, 0, len(steps))
	for ready := []*logStep{steps[tip]}; len(ready) > 0; {
		step := ready[len(ready)-1]
		ready = ready[:len(ready)-1]
		order = append(order, step)
		for _, parent := range step.followed {
			steps[parent].children--
			if steps[parent].children == 0 {
				ready = append(ready, steps[parent])
			}
		}
	}
	return order, nil
}

func (r *Repo) parentsToFollow(ctx context.Context, c *pastCommit) ([]ID, error) {
	if len(c.parents) < 2 {
		return c.parents, nil
	}
	folder, err := r.wikiTreeOf(ctx, c.id)
	if err != nil {
		return nil, err
	}
	for i, id := range c.parents {
		parentFolder, err := r.wikiTreeOf(ctx, id)
		if err != nil || parentFolder == folder {
			return c.parents[i : i+1], err
		}
	}
	return c.parents, nil
}

// wikiTreeOf returns the id of the wiki's folder in a commit, or "".
func (r *Repo) wikiTreeOf(ctx context.Context, id ID) (ID, error) {
	c, err := r.pastCommit(ctx, id)
	if err != nil {
		return "", err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if r.Prefix == "" {
		return c.tree, nil
	}
	if tree, known := c.folders[r.Prefix]; known {
		return tree, nil
	}
	entry, err := r.entryIn(ctx, c.tree, r.Prefix)
	if err == nil {
		c.folders = map[relpath.Repo]ID{r.Prefix: entry.ID}
	}
	return entry.ID, err
}
