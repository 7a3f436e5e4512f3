package edit

import (
	"context"
	"maps"
	"slices"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/glob"
	"wikitool/internal/lint"
	"wikitool/internal/page"
)

// Fixed says what Fix repaired.
type Fixed struct {
	// Findings counts the findings that were repaired.
	Findings int          `json:"findings"`
	Files    []FileChange `json:"files"`
	Skipped  []Skip       `json:"skipped"`
}

// Fix repairs the findings that have one right answer. Paths and rules, if there are any, select them.
func Fix(ctx context.Context, o Options, paths, rules []string) (*Fixed, error) {
	e, err := open(ctx, o)
	if err != nil {
		return nil, err
	}
	defer e.unlock()
	res := &Fixed{Files: []FileChange{}, Skipped: []Skip{}}
	// One repair can overlap another, as in frontmatter that is invalid and has an alias link.
	for range 3 {
		report, err := lint.Run(ctx, e.snapshot, lint.Options{Advice: true, Only: func(file string) bool {
			return len(paths) == 0 || slices.ContainsFunc(paths, func(name string) bool { return glob.Under(file, name) })
		}})
		if err != nil {
			return nil, err
		}
		byFile := map[string][]lint.Finding{}
		for _, f := range report.Findings {
			skipped := slices.ContainsFunc(res.Skipped, func(s Skip) bool { return s.Path == f.Path })
			if f.Fix != nil && !skipped && (len(rules) == 0 || slices.Contains(rules, f.Rule)) {
				byFile[f.Path] = append(byFile[f.Path], f)
			}
		}
		for _, file := range slices.Sorted(maps.Keys(byFile)) {
			change, n, err := e.fixFile(file, byFile[file])
			if err != nil {
				res.Skipped = append(res.Skipped, Skip{file, fault.From(err).Message})
			} else if res.Findings += n; !slices.Contains(res.Files, change) {
				res.Files = append(res.Files, change)
			}
		}
		if len(byFile) == 0 || o.DryRun {
			break
		}
		if err := e.reload(ctx); err != nil {
			return nil, err
		}
	}
	return res, nil
}

func (e *editor) fixFile(file string, findings []lint.Finding) (change FileChange, fixed int, err error) {
	d, err := e.load(file)
	if err != nil {
		return change, 0, err
	}
	if i, _ := e.snapshot.Find(file); !e.snapshot.Holds(i, d.data) {
		return change, 0, stale(file)
	}
	var edits []page.Edit
	for _, f := range findings {
		edit := f.Fix(d.Text)
		if !slices.ContainsFunc(edits, func(other page.Edit) bool { return edit.Start < other.End && other.Start < edit.End }) {
			edits = append(edits, edit)
		}
	}
	text := apply(d.Text, edits)
	if after, _ := corpus.Parse(file, []byte(text), e.cfg.ParseOptions()); after.Unreadable != "" && d.Unreadable == "" {
		return change, 0, fault.Failed("frontmatter", "the new name needs other quotes in the frontmatter of %s; change it by hand", file)
	}
	change, err = e.save(d, text)
	return change, len(edits), err
}
