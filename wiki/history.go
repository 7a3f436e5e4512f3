package wiki

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing/secrets"
	"wikitool/internal/query/history"
	"wikitool/internal/query/locate"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textdiff"
)

// HistoryRequest selects changes. The zero value asks for the latest in the whole wiki.
type HistoryRequest struct {
	// Page is "PAGE" or "PAGE#SECTION", as in a [ReadRequest]. Either may have been deleted or renamed.
	Page string
	// Since is a revision, a date, or a span such as "7d".
	Since string
	// Author is a part of a name or an address, in any case.
	Author string
	// Find keeps the changes that added or removed this text, in any case and however it is wrapped.
	Find string
	// Diff adds the changed words of each page.
	Diff bool
	// MaxPages, if not zero, is the most pages that one change lists.
	MaxPages int
	// Window has a limit of 20 by default.
	Window
}

// HistoryResult lists changes, newest first.
type HistoryResult struct {
	// Path is the page that was asked for, under its latest name, or "".
	Path       string   `json:"path"`
	Changes    []Change `json:"changes"`
	NextOffset *int     `json:"next_offset"`
	// EndsAt is the commit at which a shallow clone's history ends. It is nil in a whole clone.
	EndsAt *string  `json:"ends_at"`
	Notes  []string `json:"notes"`
	// Commit is HEAD, or nil before the first commit.
	Commit *string   `json:"commit"`
	AsOf   time.Time `json:"as_of"`
}

// Change is a commit that changed pages.
type Change struct {
	Commit string `json:"commit"`
	// Date is when its author made it. The order, and Since, go by when it was last committed.
	Date    time.Time    `json:"date"`
	Author  string       `json:"author"`
	Subject string       `json:"subject"`
	Pages   []PageChange `json:"pages"`
	// MorePages counts those that are left out.
	MorePages int `json:"more_pages"`
	// Approvals are the signatures that cover it.
	Approvals []Approval `json:"approvals,omitempty"`
	// Settings is true if it is signed, and changes .wikitool.yml. Only such a change may have no pages.
	Settings bool `json:"settings,omitempty"`
	// ConfirmedByToken is true if it ends a publish whose trailer says that a token alone cleared a gate. Nothing signs that.
	ConfirmedByToken bool `json:"confirmed_by_token,omitempty"`
}

// PageChange is what a commit did to a page or, if the request names one, to a section.
type PageChange struct {
	Path string `json:"path"`
	// Status is "added", "modified", "renamed" or "deleted".
	Status string `json:"status"`
	// From is the old path of a renamed page, or the page from which a section has moved. Otherwise it is "".
	From string `json:"from"`
	// Sections are the anchors of those that were added, edited, moved or deleted. DeletedSections repeats the last kind.
	Sections        []string `json:"sections"`
	DeletedSections []string `json:"deleted_sections"`
	// Added and Removed count words.
	Added   int `json:"added"`
	Removed int `json:"removed"`
	// Diff is set if it was asked for. Credentials in it are masked.
	Diff []Hunk `json:"diff,omitempty"`
}

// Summary says in a few words what became of the page and its sections. It may be "".
func (p PageChange) Summary() string {
	var parts []string
	switch history.Status(p.Status) {
	case history.Added, history.Deleted:
		return p.Status
	case history.Renamed:
		parts = append(parts, "from "+p.From)
	case history.Modified:
	}
	const mostSections = 5
	if changed := p.Sections[:max(len(p.Sections)-len(p.DeletedSections), 0)]; len(changed) > 0 {
		parts = append(parts, "in "+plain.List(changed, mostSections))
	}
	if len(p.DeletedSections) > 0 {
		parts = append(parts, "deleted "+plain.List(p.DeletedSections, mostSections))
	}
	return strings.Join(parts, "; ")
}

// Hunk is a changed passage with a line of context on each side.
type Hunk struct {
	// Line is where it starts in the new text.
	Line  int    `json:"line"`
	Spans []Span `json:"spans"`
}

// Span is a run of text with one fate.
type Span struct {
	// Op is "same", "removed" or "added".
	Op   string `json:"op"`
	Text string `json:"text"`
}

const historyLimit = 20

// History lists the committed changes to the wiki, to a page or to a section.
func (w *Wiki) History(ctx context.Context, req HistoryRequest) (*HistoryResult, error) {
	if err := req.check(); err != nil {
		return nil, err
	}
	if req.Find != "" && strings.TrimSpace(req.Find) == "" {
		return nil, fault.Usage(fault.CodeUsage, "the text to find is blank").Then("Give some words.")
	}
	w, err := w.Pin(ctx)
	if err != nil {
		return nil, err
	}
	cfg, err := w.config()
	if err != nil {
		return nil, err
	}
	past, err := history.OpenCheckout(ctx, w.loader, cfg, w.kept.history)
	if err != nil {
		return nil, err
	}
	defer past.Close()
	q := &historyQuery{Wiki: w, past: past, req: req, res: &HistoryResult{Changes: []Change{}, Notes: []string{}}}
	q.res.AsOf = w.loader.CurrentAt().UTC().Truncate(time.Millisecond)
	if !past.Head.IsZero() {
		q.res.Commit = new(past.Head.String())
	}
	for _, step := range []func(context.Context) error{q.readSince, q.findPage, q.noteEnd, q.list, q.explainEmpty} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return q.res, nil
}

type historyQuery struct {
	*Wiki
	past  *history.Checkout
	req   HistoryRequest
	query history.Query
	res   *HistoryResult
	// approvers is nil until a signature needs it.
	approvers *trustedList
}

func (q *historyQuery) readSince(ctx context.Context) error {
	if q.req.Since == "" {
		return nil
	}
	since, err := q.past.Repo.Moment(ctx, q.req.Since)
	q.query.After = history.HashOf(since.Commit)
	q.query.Since = since.Start.Truncate(time.Second)
	return err
}

func (q *historyQuery) findPage(ctx context.Context) error {
	if q.req.Page == "" {
		return nil
	}
	// The path of a committed page needs no snapshot, which in a large wiki would take longer than all the rest.
	name := relpath.Wiki(q.req.Page)
	if name == name.Join(".") && !name.IsOutside() && q.past.Config.IsPage(name) {
		committed, err := q.past.Committed(history.Target{Path: name})
		if err != nil || committed.Exists {
			q.query.Path = name
			q.res.Path = string(name)
			return err
		}
	}
	found, err := withSnapshot(ctx, q.Wiki, corpus.Pages, "", func(s *corpus.Snapshot) (history.Located, error) {
		q.past.ParseOptions = s.ParseOptions
		return q.past.Locate(s, q.req.Page)
	})
	if err != nil {
		return err
	}
	q.query.Target, err = q.past.Latest(history.Target{Path: cmp.Or(found.MovedTo, found.Path), Section: found.Section})
	q.res.Path = string(q.query.Path)
	if q.query.Section != found.Section {
		q.res.Notes = append(q.res.Notes, "the heading was reworded, and this is the history of #"+q.query.Section)
	}
	if found.MovedTo != "" {
		q.res.Notes = append(q.res.Notes, fmt.Sprintf("%s was renamed, and this is the history of %s", found.Path, found.MovedTo))
	}
	return err
}

func (q *historyQuery) noteEnd(context.Context) error {
	end, err := q.past.End()
	if end != nil {
		q.res.EndsAt = new(end.Hash.String())
		q.res.Notes = append(q.res.Notes, fmt.Sprintf("this clone is shallow: its history ends at %s, of %s; `git fetch --unshallow` gets the rest",
			git.Short(end.Hash.String()), end.Committer.When.Local().Format(time.DateOnly)))
	}
	return err
}

func (q *historyQuery) list(ctx context.Context) error {
	q.query.Author = q.req.Author
	q.query.Find = q.req.Find
	limit := cmp.Or(q.req.Limit, historyLimit)
	total := 0
	for found, err := range q.past.List(q.query) {
		if err != nil {
			return err
		}
		total++
		if len(q.res.Changes) == limit {
			break
		}
		if total <= q.req.Offset {
			continue
		}
		change, err := q.describe(ctx, found)
		if err != nil {
			return err
		}
		q.res.Changes = append(q.res.Changes, change)
	}
	fitWindow(q.req.Window, q.res, &q.res.Changes, &q.res.NextOffset, total)
	if len(q.res.Changes) == 1 && len(q.res.Changes[0].Pages) > 0 && !fitsAsJSON(q.res, q.req.MaxBytes) {
		q.shorten(&q.res.Changes[0])
	}
	return nil
}

// shorten cuts down a change that is too large for a reply by itself: first its pages, and then the diff of the one that stays.
func (q *historyQuery) shorten(c *Change) {
	q.res.Notes = append(q.res.Notes, "the change is cut short; name a page or a section, or give a limit to get all of it")
	pages := c.Pages
	total := len(pages) + c.MorePages
	showMostThatFit(1, len(pages), func(n int) bool {
		c.Pages = pages[:n]
		c.MorePages = total - n
		return fitsAsJSON(q.res, q.req.MaxBytes)
	})
	first := &c.Pages[0]
	whole := *first
	showMostThatFit(0, q.req.MaxBytes, func(size int) bool {
		const perAnchor = 100
		first.Diff = clipHunks(whole.Diff, size)
		first.Sections = whole.Sections[:min(len(whole.Sections), size/perAnchor)]
		first.DeletedSections = whole.DeletedSections[:min(len(whole.DeletedSections), size/perAnchor)]
		return fitsAsJSON(q.res, q.req.MaxBytes)
	})
}

// clipHunks returns the start of a diff, with at most size bytes of text.
func clipHunks(hunks []Hunk, size int) []Hunk {
	var clipped []Hunk
	for _, hunk := range hunks {
		kept := Hunk{Line: hunk.Line}
		for _, span := range hunk.Spans {
			if size > 0 {
				kept.Spans = append(kept.Spans, Span{Op: span.Op, Text: plain.Clip(span.Text, size)})
			}
			size -= len(span.Text)
		}
		if len(kept.Spans) > 0 {
			clipped = append(clipped, kept)
		}
	}
	return clipped
}

func (q *historyQuery) describe(ctx context.Context, found history.Change) (Change, error) {
	author := found.Commit.Author
	c := Change{
		Commit: found.Commit.Hash.String(), Date: author.When.UTC(), Author: plain.Clip(author.Name, maxTitle),
		Subject: plain.Clip(secrets.Mask(found.Subject()), maxMessage), Pages: []PageChange{},
		Settings: found.ChangesSettings, ConfirmedByToken: found.ConfirmedByToken,
	}
	var err error
	c.Approvals, err = q.verify(ctx, found.Signatures)
	if err != nil {
		return c, err
	}
	shown := min(found.PageCount(), cmp.Or(q.req.MaxPages, found.PageCount()))
	c.MorePages = found.PageCount() - shown
	for n := range shown {
		p, err := q.past.Describe(found, n)
		if err != nil {
			return c, err
		}
		changed := PageChange{
			Path: string(p.Path), Status: string(p.Status), From: string(p.From), Added: p.Added, Removed: p.Removed,
			Sections: append(append([]string{}, p.Changed...), p.Deleted...), DeletedSections: append([]string{}, p.Deleted...),
		}
		if q.req.Diff {
			changed.Diff = hunksOf(p)
		}
		c.Pages = append(c.Pages, changed)
	}
	return c, nil
}

func hunksOf(p history.PageChange) []Hunk {
	var hunks []Hunk
	for _, found := range textdiff.Words(secrets.Mask(p.Before), secrets.Mask(p.After)) {
		hunk := Hunk{Line: found.Line + p.Line - 1}
		for _, span := range found.Spans {
			hunk.Spans = append(hunk.Spans, Span{Op: string(span.Op), Text: span.Text})
		}
		hunks = append(hunks, hunk)
	}
	return hunks
}

// explainEmpty tells a page or a section that has no past from one that no filter has let through, and from a misspelt section.
func (q *historyQuery) explainEmpty(ctx context.Context) error {
	target := q.query.Target
	if len(q.res.Changes) > 0 || target.Path == "" {
		return nil
	}
	committed, err := q.past.Committed(target)
	if err != nil || committed.IsThere() {
		return err
	}
	for _, err := range q.past.List(history.Query{Target: target}) {
		return err
	}
	if target.Section != "" {
		data, err := q.File(ctx, string(target.Path))
		if err != nil {
			return fault.Usage(fault.CodeNoSuchSection, "%s never had a section %q", target.Path, plain.Clip(target.Section, maxTitle)).
				Then("Leave the section out.")
		}
		if _, err := locate.Section(q.past.VersionOf(target.Path, data).Page(), target.Section); err != nil {
			return err
		}
	}
	q.res.Notes = append(q.res.Notes, "it has not been committed under this name yet")
	return nil
}
