package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/page/passage"
	"wikitool/internal/parallel"
	"wikitool/internal/text/textfile"
)

// Excerpt is what a hit shows of its page.
type Excerpt struct {
	// Page has the facts of the very text that was read.
	Page *page.Page
	// Size is that of the page as it is read, with all that it includes.
	Size int
	// Section, Line and Snippet are those of the best line of the best passage. Section is
	// page.NoSection before the first heading.
	Section int
	Line    int
	Snippet string
	// Passages are the best few, the best first.
	Passages []ScoredPassage

	// headingShare is how much of the best passage's heading the query is, if the heading has all of the query.
	headingShare float64
}

func (e *Excerpt) bestScore() float64 {
	if len(e.Passages) == 0 {
		return 0
	}
	return e.Passages[0].score
}

// ShareOfScore returns about the share of its score that a hit would keep if passage i were its best.
func (e *Excerpt) ShareOfScore(i int) float64 {
	return pageShare + (1-pageShare)*min(e.Passages[i].score/e.bestScore(), 1)
}

// Excerpts returns one for each of some hits. It reads the pages that the ranking has not.
func (res *Result) Excerpts(ctx context.Context, hits []Hit) ([]*Excerpt, error) {
	excerpts, err := res.readPassages(ctx, hits)
	if err != nil {
		return nil, err
	}
	s := res.newScorer()
	for _, e := range excerpts {
		if e.Line == 0 && len(e.Passages) > 0 {
			e.Line, e.Snippet = s.bestLine(e.Page, e.Passages[0].Passage)
		}
	}
	return excerpts, nil
}

// readPassages is Excerpts without the snippets of passages, which the ranking has no need of.
func (res *Result) readPassages(ctx context.Context, hits []Hit) ([]*Excerpt, error) {
	excerpts := make([]*Excerpt, len(hits))
	var unread []int
	for i, h := range hits {
		excerpts[i] = h.excerpt
		if h.excerpt == nil {
			unread = append(unread, i)
		}
	}
	reader := res.index.snapshot.Reader(ctx)
	defer reader.Close()
	scorers := make([]*scorer, parallel.Workers())
	err := parallel.For(ctx, len(unread), func(worker, n int) {
		if scorers[worker] == nil {
			scorers[worker] = res.newScorer()
		}
		excerpts[unread[n]] = scorers[worker].excerpt(reader, hits[unread[n]].Page)
	})
	return excerpts, err
}

func (s *scorer) excerpt(reader *corpus.Reader, number int) *Excerpt {
	p, text := reader.Read(number)
	e := &Excerpt{Page: p, Size: p.Size, Section: page.NoSection}
	if page.SyntaxOf(p.Path) == page.AsciiDoc {
		e.Size = len(reader.Document(number).Text)
	}
	counted := countedPage{Page: p, encoded: reader.Encoded(number)}
	switch {
	case s.matcher.pattern != nil:
		s.placePattern(e, text)
	case len(s.terms) > 0:
		s.placeTerms(e, counted, text)
	}
	if e.Line == 0 && len(e.Passages) == 0 {
		line, opening := p.Opening(text)
		e.Line = line
		e.Snippet = clipAround(page.Prose(cmp.Or(opening, strings.Join(p.Fields.Strings(), ", "))), 0)
	}
	if counted.encoded == nil {
		// The copies let go of the page's text, which may be huge.
		for i := range e.Passages {
			e.Passages[i].Text = strings.Clone(e.Passages[i].Text)
			e.Passages[i].Header.Text = strings.Clone(e.Passages[i].Header.Text)
		}
	}
	return e
}

// placeTerms takes the passages that match the query best.
func (s *scorer) placeTerms(e *Excerpt, p countedPage, text string) {
	if p.encoded != nil {
		p.passages = p.encoded.Passages
	} else {
		p.passages = passage.Split(p.Page, text)
	}
	e.Passages = s.bestPassages(p)
	if len(e.Passages) > 0 {
		e.Section = e.Passages[0].Section
	}
	if e.Section != page.NoSection {
		e.headingShare = s.headingShare(p.Sections[e.Section].Title)
	}
}

// placePattern takes the passages in which a pattern's first matches start.
func (s *scorer) placePattern(e *Excerpt, saved string) {
	text := textfile.LF(saved)
	lines := textfile.NewLines(text)
	passages := passage.Split(e.Page, saved)
	for n, found := range s.matcher.pattern.FindAllStringIndex(text, maxPatternMatches) {
		i := passage.At(passages, found[0])
		if n == 0 {
			e.Line = lines.Line(found[0])
			e.Snippet = clipAround(lines.Text(e.Line), found[0]-lines.Start(e.Line))
		}
		if i < 0 || len(e.Passages) == maxPassages {
			return
		}
		if n == 0 {
			e.Section = passages[i].Section
		}
		if !slices.ContainsFunc(e.Passages, func(p ScoredPassage) bool { return p.Start == passages[i].Start }) {
			e.Passages = append(e.Passages, ScoredPassage{Passage: passages[i], score: 1})
		}
	}
}
