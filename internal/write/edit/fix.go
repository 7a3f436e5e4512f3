package edit

import (
	"context"
	"errors"
	"maps"
	"slices"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
	"wikitool/internal/write/change"
)

// Fixed says what Fix repaired.
type Fixed struct {
	// Findings counts the findings that were repaired.
	Findings int          `json:"findings"`
	Files    []FileChange `json:"files"`
	Skipped  []Skip       `json:"skipped"`
}

// Fix repairs the findings that have one right answer, in one change. Paths and rules, if there are any, select them.
func Fix(ctx context.Context, o Options, paths []relpath.Wiki, rules []string) (*Fixed, error) {
	return withEditor(ctx, o, func(e *editor) (*Fixed, error) {
		f := &fixer{
			editor:  e,
			paths:   paths,
			rules:   rules,
			repairs: map[relpath.Wiki]*repair{},
			res:     &Fixed{Files: []FileChange{}, Skipped: []Skip{}},
		}
		return f.res, f.run(ctx)
	})
}

// fixer works repairs out in memory.
type fixer struct {
	*editor
	paths   []relpath.Wiki
	rules   []string
	repairs map[relpath.Wiki]*repair
	res     *Fixed
}

// repair is a file as it is on disk, and its text and content after the repairs so far.
type repair struct {
	original *document
	text     string
	data     []byte
}

func (f *fixer) run(ctx context.Context) error {
	// One repair can overlap another, as in frontmatter that is invalid and has an alias link.
	const rounds = 3
	for range rounds {
		byFile, err := f.fixable(ctx)
		if err != nil {
			return err
		}
		if len(byFile) == 0 {
			break
		}
		for _, file := range slices.Sorted(maps.Keys(byFile)) {
			err := f.fixFile(file, byFile[file])
			if errors.Is(err, change.ErrChanged) {
				return err
			} else if err != nil {
				f.res.Skipped = append(f.res.Skipped, Skip{Path: file, Reason: fault.From(err).Message})
			}
		}
	}
	var c change.Change
	for _, file := range slices.Sorted(maps.Keys(f.repairs)) {
		r := f.repairs[file]
		c.Files = append(c.Files, f.replacement(r.original, r.data))
		f.res.Files = append(f.res.Files, f.describe(r.original, file, r.text))
	}
	return f.write(ctx, c)
}

// fixable returns, by file, the findings that can be repaired in the wiki as it would be by now.
func (f *fixer) fixable(ctx context.Context) (map[relpath.Wiki][]lint.Finding, error) {
	snapshot := f.snapshot
	if len(f.repairs) > 0 {
		overlay := corpus.Overlay{Writes: map[relpath.Wiki][]byte{}}
		for file, r := range f.repairs {
			overlay.Writes[file] = r.data
		}
		var err error
		snapshot, err = f.loader.WithOverlay(ctx, snapshot, overlay)
		if err != nil {
			return nil, err
		}
	}
	report, err := lint.Run(ctx, snapshot, lint.Options{Advice: true, Only: func(file relpath.Wiki) bool {
		return len(f.paths) == 0 || slices.ContainsFunc(f.paths, func(name relpath.Wiki) bool { return glob.Under(file, name) })
	}})
	if err != nil {
		return nil, err
	}
	byFile := map[relpath.Wiki][]lint.Finding{}
	for _, finding := range report.Findings {
		skipped := slices.ContainsFunc(f.res.Skipped, func(s Skip) bool { return s.Path == finding.Path })
		if finding.Fix != nil && !skipped && (len(f.rules) == 0 || slices.Contains(f.rules, finding.Rule)) {
			byFile[finding.Path] = append(byFile[finding.Path], finding)
		}
	}
	return byFile, nil
}

func (f *fixer) fixFile(file relpath.Wiki, findings []lint.Finding) error {
	before := f.repairs[file]
	if before == nil {
		d, err := f.load(file)
		if err != nil {
			return err
		}
		before = &repair{original: d, text: d.Text}
	}
	var edits []page.Edit
	for _, finding := range findings {
		edit := finding.Fix(before.text)
		if !slices.ContainsFunc(edits, func(other page.Edit) bool { return edit.Start < other.End && other.Start < edit.End }) {
			edits = append(edits, edit)
		}
	}
	text := page.Apply(before.text, edits)
	if f.isUnreadable(file, text) && !f.isUnreadable(file, before.text) {
		return fault.Failed(fault.CodeFrontmatter, "the new name needs other quotes in the frontmatter of %s; change it by hand", file)
	}
	if err := f.checkProtected(file, before.text, text); err != nil {
		return err
	}
	data, err := f.encode(before.original, text)
	if err != nil {
		return err
	}
	f.repairs[file] = &repair{original: before.original, text: text, data: data}
	f.res.Findings += len(edits)
	return nil
}

func (f *fixer) isUnreadable(file relpath.Wiki, text string) bool {
	p, _ := corpus.Parse(file, []byte(text), f.snapshot.ParseOptions(file))
	return p.Unreadable != ""
}
