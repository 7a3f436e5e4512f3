package wiki

import (
	"context"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// SourceResult is a file as it is written, with what lint finds in it.
type SourceResult struct {
	Path   string `json:"path"`
	IsPage bool   `json:"is_page"`
	// Lines has every line, the first at index 0.
	Lines []SourceLine `json:"lines"`
	Stamp
}

// SourceLine is a line without its line end.
type SourceLine struct {
	Text     string    `json:"text"`
	Findings []Finding `json:"findings,omitempty"`
}

// ViewSource returns the lines of a page, or of another text file of the wiki, by its path from the root.
// It fails as [Wiki.File] does.
func (w *Wiki) ViewSource(ctx context.Context, name string) (*SourceResult, error) {
	w, err := w.Pin(ctx)
	if err != nil {
		return nil, err
	}
	data, err := w.File(ctx, name)
	if err != nil {
		return nil, err
	}
	file, err := textfile.Decode(data)
	if err != nil {
		return nil, fault.Usage(fault.CodeUsage, "%s has no lines to show: %v", name, err)
	}
	return withSnapshot(ctx, w, corpus.Pages, "", func(s *corpus.Snapshot) (*SourceResult, error) {
		report, err := w.lint(ctx, s, lint.Options{Advice: true, Only: func(file relpath.Wiki) bool { return string(file) == name }})
		if err != nil {
			return nil, err
		}
		lines := textfile.NewLines(file.Text)
		res := &SourceResult{Path: name, Lines: make([]SourceLine, max(lines.Count(), 1)), Stamp: stampOf(s)}
		_, res.IsPage = s.Find(relpath.Wiki(name))
		for i := range lines.Count() {
			res.Lines[i].Text = lines.Text(i + 1)
		}
		for _, f := range findingsOf(report.Findings) {
			line := &res.Lines[min(max(f.Line, 1), len(res.Lines))-1]
			line.Findings = append(line.Findings, f)
		}
		return res, nil
	})
}
