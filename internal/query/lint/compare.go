package lint

import (
	"context"
	"slices"

	"wikitool/internal/corpus"
	"wikitool/internal/text/relpath"
)

// identity is what stays the same about a finding when lines shift or pages move.
type identity struct {
	path relpath.Wiki
	rule string
	key  string
}

// CompareOptions say how much work a comparison does.
type CompareOptions struct {
	// ErrorsOnly and Advice are as in Options.
	ErrorsOnly, Advice bool
	// Edited, if set, lists every file that differs between the snapshots. It promises that none came or went.
	Edited []relpath.Wiki
}

// Comparison is what a change does to a wiki's findings.
type Comparison struct {
	// Added has the errors first. Removed is against the first of the earlier snapshots.
	Added, Removed []Finding
	// PagesBefore counts the pages of that snapshot.
	PagesBefore int
}

// Compare lints a wiki after a change, and as one or more snapshots had it before.
// A finding is new only if none of them has it.
func Compare(ctx context.Context, after *corpus.Snapshot, before []*corpus.Snapshot, o CompareOptions) (*Comparison, error) {
	opts := Options{ErrorsOnly: o.ErrorsOnly}
	check := Run
	if o.ErrorsOnly && len(before) == 1 && staysLocal(after, before[0], o.Edited) {
		newAnchors := withNewAnchors(after, before[0], o.Edited)
		check = func(ctx context.Context, s *corpus.Snapshot, opts Options) (*Report, error) {
			return runAround(ctx, s, o.Edited, newAnchors, opts)
		}
	}
	olds := make([]*Report, len(before))
	for i, s := range before {
		var err error
		olds[i], err = check(ctx, s, opts)
		if err != nil {
			return nil, err
		}
	}
	opts.Advice = o.Advice
	now, err := check(ctx, after, opts)
	if err != nil {
		return nil, err
	}
	return &Comparison{Added: Added(now, olds...), Removed: without(olds[0].Findings, olds[0], now), PagesBefore: before[0].Len()}, nil
}

// Added returns the findings of after that are in none of the reports before it.
// A link that worked before is an error even where wanted pages are allowed.
func Added(after *Report, before ...*Report) []Finding {
	added := slices.Clone(after.Findings)
	for _, old := range before {
		added = without(added, after, old)
	}
	for i := range added {
		f := &added[i]
		worked := func(old *Report) bool { return old.Graph.Resolve(f.Path, *f.wantedLink).Found() }
		if f.wantedLink != nil && slices.ContainsFunc(before, worked) {
			f.Severity = Error
			f.Message = f.wantedLink.String() + " has lost its page; restore the page, or change the link"
		}
	}
	return errorsFirst(added)
}

// without returns those of findings, which come from own, that the other report lacks. Each finding
// there cancels one here. The pages that only one side has are treated as a single
// page, so a page that moved keeps its findings however much it was edited on the way.
func without(findings []Finding, own, other *Report) []Finding {
	identify := func(f Finding, side, opposite *Report) identity {
		if _, ok := opposite.Graph.Snapshot.Find(f.Path); !ok {
			// A warning about a whole page has nothing but the page to be known by.
			if i, isPage := side.Graph.Snapshot.Find(f.Path); isPage && f.key == "" && f.Severity != Error {
				f.key = side.Graph.Page(i).Title
			}
			f.Path = ""
		}
		return identity{path: f.Path, rule: f.Rule, key: f.key}
	}
	known := make(map[identity]int, len(other.Findings))
	for _, f := range other.Findings {
		known[identify(f, other, own)]++
	}
	var rest []Finding
	for _, f := range findings {
		if id := identify(f, own, other); known[id] > 0 {
			known[id]--
		} else {
			rest = append(rest, f)
		}
	}
	return rest
}
