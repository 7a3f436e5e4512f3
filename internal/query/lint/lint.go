// Package lint checks a wiki's pages.
//
// [Run] resolves every link of a snapshot, applies each rule to each page, and
// returns the findings. [Compare] returns only what a change adds or fixes, which is
// what the lint gate asks. [Update] checks only the pages whose findings may differ
// from those that were kept.
//
// To add a rule, write a func(*pageCheck) in a file of its own, and give it a row
// in [Rules]. The file stale.go has a short example.
package lint

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/parallel"
	"wikitool/internal/query/code"
	"wikitool/internal/query/links"
	"wikitool/internal/query/listblock"
	"wikitool/internal/query/pagetype"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

// Finding is one mistake in one place. Reports of a publish and of an edit print it as it is.
type Finding struct {
	Rule string `json:"rule"`
	// Severity is Error or Warning. A list that holds only errors may leave it empty.
	Severity string       `json:"severity,omitempty"`
	Path     relpath.Wiki `json:"path"`
	Line     int          `json:"line"`
	Column   int          `json:"-"`
	Message  string       `json:"message"`
	// Fix, if set, returns the one right repair, given the page's text.
	Fix func(text string) page.Edit `json:"-"`

	// key tells the finding from others of its rule, wherever its line or its page moves.
	key string
	// deadPath is the target, or the "target#fragment", that a link other than a wikilink misses, if no fix is known.
	deadPath string
	// couldBeWanted is true for a dead link that wanted_pages covers.
	couldBeWanted bool
	// wantedLink is the link, if only wanted_pages keeps it from being an error.
	wantedLink *page.Ref
}

// Options say how much work a run does.
type Options struct {
	// ErrorsOnly skips the rules that cannot give an error.
	ErrorsOnly bool
	// Advice adds near matches, and fixes for what git shows was renamed.
	Advice bool
	// Enable names rules that run, as warnings, even where they are off.
	Enable []string
	// Only, if set, selects the pages to report on. It is called concurrently.
	Only func(path relpath.Wiki) bool
}

// Report is the result of a run.
type Report struct {
	// Findings has the errors first, then goes by path and position.
	Findings []Finding
	// Notes say what could not be checked.
	Notes []string
	Graph *links.Graph
}

// run is what the checks of all pages share.
type run struct {
	*links.Graph
	cfg    *config.Config
	opts   Options
	rules  []Rule
	specs  pagetype.Specs
	beyond beyondPages
	// These are worked out on first use, since most runs need none of them.
	linked  func() []bool
	index   func() *wikiIndex
	renames func() *renames

	mu    sync.Mutex
	notes []string
}

// beyondPages is what a finding may depend on that can change while no page does.
type beyondPages struct {
	now      time.Time
	cited    *code.Citations
	fileAges func() *fileAges
	// listContent returns what a list block with those flags should hold.
	listContent func(host relpath.Wiki, flags string) (string, error)
}

// pageCheck is what a rule is given: one page, and through run, the rest of the wiki.
// The page has its headings, links and fields, but not its text. A rule that needs
// a fact which page.Page lacks has the parser record it there.
//
// Findings are kept for as long as the page's fingerprint stays the same. So a rule that
// looks at more than that covers must add to it, or ask through lookBeyond or lookAtNames.
type pageCheck struct {
	*run
	// number is the page's index in the snapshot and in the graph, or links.NoPage for a listing.
	number int
	page   *page.Page
	edges  func() []links.Edge
	// rule is the one that is running, and severity what the configuration makes of it for this page.
	rule     string
	severity string
	found    []Finding

	lookedBeyond, lookedAtNames bool
}

// lookBeyond gives a rule the clock, the code, the history and any other page. The page is then checked in every run.
func (c *pageCheck) lookBeyond() *beyondPages {
	c.lookedBeyond = true
	return &c.beyond
}

// lookAtNames says that a finding's advice depends on the names of all files and pages, past and present.
func (c *pageCheck) lookAtNames() { c.lookedAtNames = true }

// Run checks a snapshot.
func Run(ctx context.Context, s *corpus.Snapshot, opts Options) (*Report, error) {
	g, err := links.Build(ctx, s)
	if err != nil {
		return nil, err
	}
	return RunOn(ctx, g, opts)
}

// RunOn is Run for a caller that has the graph.
func RunOn(ctx context.Context, g *links.Graph, opts Options) (*Report, error) {
	r, err := newRun(ctx, g, opts)
	if err != nil {
		return nil, err
	}
	byPage := make([][]Finding, g.Snapshot.Len())
	err = parallel.For(ctx, len(byPage), func(_, i int) {
		if r.reportsOn(r.Snapshot.Path(i)) {
			byPage[i] = r.checkPage(i).found
		}
	})
	return r.reportOf(byPage), err
}

func newRun(ctx context.Context, g *links.Graph, opts Options) (*run, error) {
	s := g.Snapshot
	if err := Validate(&s.Config); err != nil {
		return nil, err
	}
	r := &run{Graph: g, cfg: &s.Config, opts: opts, rules: Rules(), specs: pagetype.Find(s)}
	r.beyond = beyondPages{
		now:         time.Now(),
		cited:       code.NewCitations(ctx, s),
		fileAges:    sync.OnceValue(func() *fileAges { return r.readFileAges(ctx) }),
		listContent: func(host relpath.Wiki, flags string) (string, error) { return listblock.Content(ctx, g, host, flags) },
	}
	r.linked = sync.OnceValue(r.findLinked)
	r.index = sync.OnceValue(r.findIndex)
	r.renames = sync.OnceValue(func() *renames { return r.readRenames(ctx) })
	return r, nil
}

func (r *run) reportsOn(file relpath.Wiki) bool { return r.opts.Only == nil || r.opts.Only(file) }

// reportOf adds the findings of the listings to those of the pages. There are few listings, so theirs are never kept.
func (r *run) reportOf(byPage [][]Finding) *Report {
	var inListings [][]Finding
	for _, listing := range r.Snapshot.Listings() {
		if !r.reportsOn(listing.Path) {
			continue
		}
		edges := func() []links.Edge { resolved, _ := r.Referrer(listing.Path); return resolved.Edges }
		inListings = append(inListings, r.check(&pageCheck{run: r, number: links.NoPage, page: listing, edges: edges}).found)
	}
	if len(inListings) > 0 {
		byPage = slices.DeleteFunc(slices.Concat(byPage, inListings), func(found []Finding) bool { return len(found) == 0 })
		slices.SortFunc(byPage, func(a, b []Finding) int { return cmp.Compare(a[0].Path, b[0].Path) })
	}
	return &Report{Findings: errorsFirst(byPage...), Notes: r.notes, Graph: r.Graph}
}

// errorsFirst joins lists of findings, and keeps their order within each severity.
func errorsFirst(lists ...[]Finding) []Finding {
	total := 0
	for _, list := range lists {
		total += len(list)
	}
	all := make([]Finding, 0, total)
	for _, severity := range [...]string{Error, Warning} {
		for _, list := range lists {
			for _, f := range list {
				if f.Severity == severity {
					all = append(all, f)
				}
			}
		}
	}
	return all
}

func (r *run) checkPage(i int) *pageCheck {
	return r.check(&pageCheck{run: r, number: i, page: r.Page(i), edges: func() []links.Edge { return r.Edges(i) }})
}

func (r *run) check(c *pageCheck) *pageCheck {
	for _, rule := range r.rules {
		if c.number == links.NoPage && !rule.checksListings {
			continue
		}
		c.rule = rule.Name
		c.severity = r.severityOf(rule, c.page.Path)
		if c.severity == Off || r.opts.ErrorsOnly && c.severity != Error {
			continue
		}
		earlier := len(c.found)
		for _, p := range c.page.Problems {
			if p.Rule != rule.Name {
				continue
			}
			f := c.report(p.Line, p.Column, p.Key, p.Message)
			if p.Fix != (page.Edit{}) {
				f.Fix = func(string) page.Edit { return p.Fix }
			}
		}
		if rule.check != nil {
			rule.check(c)
		}
		kept := slices.DeleteFunc(c.found[earlier:], func(f Finding) bool { return c.isSilenced(rule, f.Line) })
		c.found = c.found[:earlier+len(kept)]
	}
	slices.SortStableFunc(c.found, func(a, b Finding) int {
		return cmp.Or(a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
	return c
}

// severityOf returns a rule's severity in one file. The last glob that matches wins, then the setting for the whole wiki, then the default.
func (r *run) severityOf(rule Rule, path relpath.Wiki) string {
	forWiki := rule.Severity
	if forFile := r.severityByGlob(rule.Name, path); forFile != "" {
		return forFile
	}
	for _, setting := range r.cfg.Lint {
		if setting.Rule == rule.Name && setting.Glob == "" {
			forWiki = setting.Severity
		}
	}
	if forWiki == Off && slices.Contains(r.opts.Enable, rule.Name) {
		return Warning
	}
	return forWiki
}

// severityByGlob returns what the last glob that matches a file makes of a rule, or "".
func (r *run) severityByGlob(rule string, path relpath.Wiki) string {
	for _, setting := range slices.Backward(r.cfg.Lint) {
		if setting.Rule == rule && setting.Glob != "" && glob.Match([]string{setting.Glob}, path) {
			return setting.Severity
		}
	}
	return ""
}

// isSilenced reports whether a wikitool-ignore comment covers a rule's finding on a line.
func (c *pageCheck) isSilenced(rule Rule, line int) bool {
	return slices.ContainsFunc(c.page.Silences, func(s page.Silence) bool {
		if s.Line == line {
			return s.Rule == "" || s.Rule == rule.Name
		}
		return rule.wholePage && s.Rule == rule.Name
	})
}

// report adds a finding, and returns it for the caller to amend before the next call. The line and
// the column count from 1. The key tells it from the rule's other findings in the page, as a link's
// target or a field's name does, so that it is not taken for new when lines move. It may be "".
func (c *pageCheck) report(line, column int, key, message string) *Finding {
	c.found = append(c.found, Finding{
		Rule: c.rule, Severity: c.severity, Path: c.page.Path, Line: max(line, 1), Column: max(column, 1), Message: message, key: key,
	})
	return &c.found[len(c.found)-1]
}

// reportRef adds a finding at a reference. Its key leaves the folders out, as a move rewrites those.
func (c *pageCheck) reportRef(ref page.Ref, message string) *Finding {
	return c.report(ref.Line, ref.Column, page.Name(ref.Target), message)
}

// refs yields the page's references with their targets.
func (c *pageCheck) refs(yield func(page.Ref, links.Edge) bool) {
	edges := c.edges()
	for i, ref := range c.page.Refs {
		if !ref.Has(page.Dormant) && !yield(ref, edges[i]) {
			return
		}
	}
}

func (r *run) note(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.notes, text) {
		r.notes = append(r.notes, text)
	}
}
