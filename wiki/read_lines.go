package wiki

import (
	"context"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page/passage"
	"wikitool/internal/query/locate"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textfile"
)

// readLines returns the passage around a line, or a range of lines. They count in the page's own
// file, as those of a search do, so no include is followed.
func readLines(ctx context.Context, s *corpus.Snapshot, number int, lines locate.Lines, req ReadRequest) (*ReadResult, error) {
	if req.Outline || req.Depth > 0 || req.Blocks != "" {
		return nil, fault.Usage(fault.CodeUsage, "lines have no outline and no blocks").Then("Name a section or the whole page for those.")
	}
	reader := s.Reader(ctx)
	defer reader.Close()
	p, saved := reader.Read(number)
	if lines.First < 1 || lines.First > p.Lines {
		return nil, fault.Usage(fault.CodeNoSuchSection, "%s has no line %d: it has %s", p.Path, lines.First, plain.Count(p.Lines, "line")).
			Then("Lines start at 1. If the number is from an earlier search, search again.")
	}
	found, ok := passage.Around(p, saved, lines.First)
	if lines.IsRange || !ok {
		found = passage.Passage{
			Section: p.SectionAt(lines.First),
			Line:    lines.First,
			Text:    textfile.LF(textfile.NewLines(saved).Range(lines.First, lines.Last)),
		}
	}
	res := &ReadResult{
		Path:       string(p.Path),
		Anchor:     anchorOf(p, found.Section),
		Mode:       ModePassage,
		Line:       found.Line,
		HeaderLine: found.Header.Line,
		Outline:    []Heading{},
		Namesakes:  []string{},
		Stamp:      stampOf(s),
		lines:      p.Lines,
	}
	// A row that is too long for one reply comes in parts, and without the header, which would shift their offsets.
	if len(found.Text) > passage.MaxSize {
		found.Header = passage.Header{}
		res.HeaderLine = 0
	}
	return res, res.sendText(found.Header.Text+found.Text, req)
}
