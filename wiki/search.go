package wiki

import (
	"cmp"
	"context"
	"math"
	"strings"
	"time"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/query/render"
	"wikitool/internal/query/search"
	"wikitool/internal/query/selection"
	"wikitool/internal/text/plain"
)

// Filter selects pages by what they are. A page must have one of the Types,
// lie under one of the Paths, and pass each entry of every other field.
type Filter struct {
	Types []string
	// Tags also match the tags nested under them.
	Tags []string
	// Paths are folders or globs.
	Paths []string
	// Where holds conditions on frontmatter, such as "status=open" or "updated<-60d". It also takes the
	// fields below under their flags' names, as in "links-to=Kale", "links-to!=Kale" and "unlinked".
	Where []string
	// LinksTo and LinkedFrom name pages as a [ReadRequest] does, or their sections, or other files such as sources.
	LinksTo, LinkedFrom []string
	// Mentions selects the pages that name one without a link to it.
	Mentions []string
	// Unlinked selects what nothing links to or cites, apart from list blocks.
	Unlinked bool
	// Similar selects the near duplicates of a page. With no other order, the most similar come first.
	Similar string
}

// SearchRequest is a query. With filters, it needs no words.
type SearchRequest struct {
	// Query is words, with "a phrase", -word and prefix* as the only syntax.
	Query string
	// Also holds other wordings of the query: words that a page might use instead. Pages are ranked by all of them at once.
	Also []string
	// All requires every word, of the query or of one of its other wordings.
	All bool
	// Regex takes Query as a regular expression.
	Regex bool
	Filter
	// Sort is [SortRelevance], [SortPath], [SortTitle], [SortModified] or a field. A leading "-" reverses it.
	Sort string
	// In is [InPages], the default, [InSources], [InAll] or [InMemory].
	In string
	// At is a git revision, a date, or a span such as "7d", to search instead of the working tree.
	At string
	// PlainSnippets gives each snippet as a reader sees its text: without markup, and without Obsidian's comments.
	PlainSnippets bool
	// Window's Limit is 10 by default.
	Window
}

const defaultHits = 10

// SearchResult is the ranked answer to a query.
type SearchResult struct {
	// Total counts all the pages that match.
	Total      int   `json:"total"`
	Results    []Hit `json:"results"`
	NextOffset *int  `json:"next_offset"`
	// Suggestion is a near spelling of a query that found nothing.
	Suggestion string `json:"suggestion,omitempty"`
	// Notes say why nothing was found, such as a filter that no page at all could pass.
	Notes []string `json:"notes"`
	// Unreadable names the first five pages that could not be read in full.
	Unreadable      []Unreadable `json:"unreadable"`
	UnreadableTotal int          `json:"unreadable_total"`
	Stamp
}

// Hit is a page that matches, and the best place in it.
type Hit struct {
	Path  string `json:"path"`
	Title string `json:"title"`
	Type  string `json:"type"`
	// Anchor is empty if the best place is before the first heading.
	Anchor  string  `json:"anchor"`
	Line    int     `json:"line"`
	Snippet string  `json:"snippet"`
	Score   float64 `json:"score"`
	// Modified is the time by which [SortModified] sorts. It is nil for a page at a revision that gives no date itself.
	Modified *time.Time `json:"modified"`
	// Bytes is the size of the page's text, with all that it includes.
	Bytes int `json:"bytes"`
	// Status is [StatusSuperseded], [StatusDeprecated] or [StatusArchived] if the page is out of date.
	Status string `json:"status,omitempty"`
	// SupersededBy is the path of the page that replaces it, if the wiki names one.
	SupersededBy string `json:"superseded_by,omitempty"`
	// Passages are the page's best, the best first. The best hits get theirs first, as far as the reply has room.
	Passages []Passage `json:"passages"`
	// Marks holds the start and the end, in bytes, of each match in Snippet.
	Marks [][]int `json:"-"`
}

// Unreadable is a page whose text or frontmatter could not be read.
type Unreadable struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

func scopeOf(in string) (corpus.Scope, error) {
	switch scope := corpus.Scope(cmp.Or(in, InPages)); scope {
	case corpus.Pages, corpus.Sources, corpus.All, corpus.Memory:
		return scope, nil
	}
	return "", fault.Usage(fault.CodeUsage, "there is nothing called %q to look in", in).Then("Choose pages, sources, all or memory.")
}

// Search ranks the pages for a query.
func (w *Wiki) Search(ctx context.Context, req SearchRequest) (*SearchResult, error) {
	scope, err := scopeOf(req.In)
	if err != nil {
		return nil, err
	}
	if err := req.check(); err != nil {
		return nil, err
	}
	hasWords := strings.TrimSpace(req.Query+strings.Join(req.Also, "")) != ""
	filter := selection.Filter(req.Filter)
	if !hasWords && filter.IsEmpty() {
		return nil, fault.Usage(fault.CodeUsage, "there is nothing to search for").
			Then("Give some words or a filter, or use list to see every page.")
	}
	req.Limit = cmp.Or(req.Limit, defaultHits)
	return withSelectable(ctx, w, scope, req.At, filter, func(from selection.Wiki) (*SearchResult, error) {
		s := from.Snapshot
		selected, err := selection.Select(ctx, from, filter)
		if err != nil {
			return nil, err
		}
		also := req.Also
		if !hasWords && !req.Regex && !selected.HasSimilarity {
			// So that each hit shows where it names the page.
			also = selected.Names
		}
		found, err := search.Run(ctx, s, search.Request{
			Text: req.Query, Also: also, All: req.All, Regex: req.Regex, Filter: selected.Filter, Among: selected.Among, Sort: req.Sort,
			Wanted: req.Offset + req.Limit,
		})
		if err != nil {
			return nil, err
		}
		res := &SearchResult{Total: len(found.Hits), Results: []Hit{}, Notes: []string{}, Stamp: stampOf(s)}
		res.Unreadable, res.UnreadableTotal = unreadablePages(s)
		if res.Total == 0 {
			res.Suggestion = found.Suggest()
			res.Notes = selected.Notes(from)
			if len(req.Also) > 0 && found.HasPhrase() {
				res.Notes = append(res.Notes, "a phrase in the query must match, whatever the other wordings find; try it without its quotes")
			}
		}
		shown := applyWindow(req.Window, found.Hits)
		excerpts, err := found.Excerpts(ctx, shown)
		if err != nil {
			return nil, err
		}
		for i, h := range shown {
			if req.PlainSnippets {
				excerpts[i].Snippet = plainSnippet(ctx, s, found, h, excerpts[i].Line)
			}
			res.Results = append(res.Results, hitOf(s, found, h, excerpts[i]))
		}
		res.fit(req.Window, excerpts)
		return res, ctx.Err()
	})
}

// plainSnippet returns the words of a hit's best line. Where those say little, as a heading does, the next lines are added.
func plainSnippet(ctx context.Context, s *corpus.Snapshot, found *search.Result, h search.Hit, line int) string {
	const enough, mostLines = 80, 12
	reader := s.Reader(ctx)
	defer reader.Close()
	p, text := reader.Read(h.Page)
	prose := render.NewProse(p, text, s.ParseOptions(p.Path))
	words := prose.Line(line)
	if i := p.SectionAt(line); i != page.NoSection && p.Sections[i].Line == line {
		words += ":"
	}
	for next := line + 1; len(words) < enough && next <= min(line+mostLines, p.Lines); next++ {
		words = strings.TrimSpace(words + " " + prose.Line(next))
	}
	return found.Snippet(words)
}

func hitOf(s *corpus.Snapshot, found *search.Result, h search.Hit, e *search.Excerpt) Hit {
	info := infoOf(e.Page)
	outdated := found.Outdated(h)
	hit := Hit{
		Path:     info.Path,
		Title:    info.Title,
		Type:     info.Type,
		Anchor:   anchorOf(e.Page, e.Section),
		Line:     e.Line,
		Snippet:  e.Snippet,
		Marks:    found.Matcher().Spans(e.Snippet),
		Score:    math.Round(h.Score*1000) / 1000,
		Bytes:    e.Size,
		Status:   outdated.Status.String(),
		Passages: []Passage{},
	}
	if modified := search.Modified(s, h.Page); !modified.IsZero() {
		hit.Modified = new(modified.UTC().Truncate(time.Second))
	}
	if len(outdated.Successors) > 0 {
		hit.SupersededBy = string(s.Path(outdated.Successors[0]))
	}
	return hit
}

// anchorOf returns "" before the first heading, and for an anchor that would fill the reply.
func anchorOf(p *page.Page, section int) string {
	if section == page.NoSection || len(p.Sections[section].Anchor) > 5*maxTitle {
		return ""
	}
	return p.Sections[section].Anchor
}

func unreadablePages(s *corpus.Snapshot) (first []Unreadable, total int) {
	all := s.Unreadable()
	first = []Unreadable{}
	for _, i := range all[:min(len(all), 5)] {
		first = append(first, Unreadable{Path: string(s.Path(i)), Reason: plain.Clip(s.Page(i).Unreadable, maxTitle)})
	}
	return first, len(all)
}
