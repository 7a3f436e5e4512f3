package history

import (
	"cmp"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"wikitool/internal/corpus/cache"
	"wikitool/internal/page"
	"wikitool/internal/text/textdiff"
)

// mostPairs bounds how many pages or sections of one commit are each compared with each other.
const mostPairs = 250_000

// renames pairs the pages that a commit deletes with those that it adds.
type renames struct {
	*History
	changes []cache.FileChange
	// deleted and added are the indexes of the changes that have no partner yet.
	deleted, added []int
	prints         map[plumbing.Hash]textdiff.Fingerprint
}

// pairRenames joins the deletion and the addition of each moved page into one change.
func (h *History) pairRenames(changes []cache.FileChange) ([]cache.FileChange, error) {
	r := &renames{History: h, changes: changes}
	for i, c := range changes {
		if c.After.IsZero() {
			r.deleted = append(r.deleted, i)
		} else if c.Before.IsZero() {
			r.added = append(r.added, i)
		}
	}
	if len(r.deleted) == 0 || len(r.added) == 0 {
		return changes, nil
	}
	r.prints = map[plumbing.Hash]textdiff.Fingerprint{}
	blob := func(c cache.FileChange) string { return cmp.Or(c.Before, c.After).String() }
	name := func(c cache.FileChange) string { return page.Name(c.Path) }
	// The surest matches come first, and leave few pages for the last round, in which any two may pair.
	for _, group := range []func(cache.FileChange) string{
		func(c cache.FileChange) string { return blob(c) + name(c) },
		blob,
		name,
		func(cache.FileChange) string { return "" },
	} {
		if err := r.pairWithin(group); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(changes, func(c cache.FileChange) bool { return c.Path == "" }), nil
}

// pairWithin pairs the most similar pages within each group. A deletion that has found its partner becomes the zero change.
func (r *renames) pairWithin(group func(cache.FileChange) string) error {
	deleted := map[string][]int{}
	for _, i := range r.deleted {
		key := group(r.changes[i])
		deleted[key] = append(deleted[key], i)
	}
	pairs := 0
	for _, j := range r.added {
		pairs += len(deleted[group(r.changes[j])])
	}
	if pairs > mostPairs {
		return nil
	}
	var candidates []match
	for _, j := range r.added {
		for _, i := range deleted[group(r.changes[j])] {
			score, err := r.similarity(r.changes[i].Before, r.changes[j].After)
			if err != nil {
				return err
			}
			candidates = append(candidates, match{before: i, after: j, score: score})
		}
	}
	for _, m := range bestMatches(candidates) {
		r.changes[m.after].From = r.changes[m.before].Path
		r.changes[m.after].Before = r.changes[m.before].Before
		r.changes[m.before] = cache.FileChange{}
	}
	r.deleted = slices.DeleteFunc(r.deleted, func(i int) bool { return r.changes[i].Path == "" })
	r.added = slices.DeleteFunc(r.added, func(j int) bool { return r.changes[j].From != "" })
	return nil
}

func (r *renames) similarity(a, b plumbing.Hash) (float64, error) {
	if a == b {
		return 1, nil
	}
	for _, id := range [...]plumbing.Hash{a, b} {
		if _, known := r.prints[id]; !known {
			data, err := r.dataOf(id)
			if err != nil {
				return 0, err
			}
			r.prints[id] = textdiff.FingerprintOf(NewVersion("", data).Text)
		}
	}
	return r.prints[a].Similarity(r.prints[b]), nil
}

// match says how alike an old page or section and a new one are.
type match struct {
	before, after int
	score         float64
}

// bestMatches takes the matches that are good enough, the best first, and uses nothing twice.
func bestMatches(candidates []match) []match {
	candidates = slices.DeleteFunc(candidates, func(m match) bool { return m.score < textdiff.SameText })
	slices.SortStableFunc(candidates, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	usedBefore := map[int]bool{}
	usedAfter := map[int]bool{}
	var best []match
	for _, m := range candidates {
		if !usedBefore[m.before] && !usedAfter[m.after] {
			usedBefore[m.before] = true
			usedAfter[m.after] = true
			best = append(best, m)
		}
	}
	return best
}
