package lint

// identity is what stays the same about a finding when lines shift or pages move.
type identity struct{ path, rule, key string }

// Added returns the findings of after that are in none of the reports before it.
// A link that worked before is an error even where wanted pages are allowed.
func Added(after *Report, before ...*Report) []Finding {
	added := after.Findings
	for _, old := range before {
		added = without(added, after, old)
	}
	var errors, warnings []Finding
	for _, f := range added {
		for _, old := range before {
			if f.wanted != nil && old.Graph.Resolve(f.Path, *f.wanted).Found() {
				f.Severity, f.Message = Error, f.wanted.String()+" has lost its page; restore the page, or change the link"
			}
		}
		if f.Severity == Error {
			errors = append(errors, f)
		} else {
			warnings = append(warnings, f)
		}
	}
	return append(errors, warnings...)
}

// Removed returns the findings of before that after no longer has.
func Removed(after, before *Report) []Finding { return without(before.Findings, before, after) }

// without takes from findings, which are of one report, one for each like it in
// the other. Pages that only one side has are pooled, which follows a move
// however much the page was edited on the way.
func without(findings []Finding, own, other *Report) []Finding {
	identify := func(f Finding, side, opposite *Report) identity {
		if _, ok := opposite.Graph.Snapshot.Find(f.Path); !ok {
			// A warning about a whole page has nothing but the page to be known by.
			if i, isPage := side.Graph.Snapshot.Find(f.Path); isPage && f.key == "" && f.Severity != Error {
				f.key = side.Graph.Pages[i].Title
			}
			f.Path = ""
		}
		return identity{f.Path, f.Rule, f.key}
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
