// Package lint checks a wiki. Each rule is a small function in a file of its
// own, and a row in the table here.
package lint

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/parallel"
	"wikitool/internal/query/code"
	"wikitool/internal/query/links"
	"wikitool/internal/query/pagetype"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/near"
)

// The severities.
const (
	Error   = "error"
	Warning = "warning"
	Off     = "off"
)

// Rule is one named check.
type Rule struct {
	Name string
	// Severity is the default.
	Severity    string
	Description string

	// check looks at one page. It is nil if the parser finds all there is to find.
	check func(*pageCheck)
}

// Rules returns the table of rules.
func Rules() []Rule {
	return []Rule{
		{"broken-link", Error, "A link or an embed has no target.", brokenLink},
		{"broken-anchor", Error, "A link names a heading or a block that its page lacks.", brokenAnchor},
		{"broken-include", Error, "An include is missing, circular, outside the root, or names an unknown tag.", nil},
		{"unclosed-block", Error, "A delimited block or a conditional of AsciiDoc is never closed.", nil},
		{"frontmatter", Error, "The frontmatter cannot be parsed, or is past a limit.", nil},
		{"schema", Error, "A page does not meet the spec of its type.", schema},
		{"conflict-markers", Error, "A merge conflict was left in the text.", nil},
		{"missing-source", Error, "A file named under `sources` does not exist.", missingSource},
		{"skill", Error, "A SKILL.md breaks the Agent Skills specification.", skill},
		{"broken-code-link", Error, "A link cites a symbol, or lines, that the code lacks.", brokenCodeLink},
		{"stale-code", Warning, "Cited code has changed since it was accepted.", staleCode},
		{"ambiguous-link", Warning, "A link fits more than one file.", ambiguousLink},
		{"alias-link", Warning, "A wikilink names an alias, which Obsidian does not follow.", aliasLink},
		{"orphan", Warning, "No page links here, apart from indexes and logs.", orphan},
		{"unknown-type", Warning, "The wiki has type specs, but none for this type.", unknownType},
		{"encoding", Warning, "The file is not UTF-8 or UTF-16 text, or cannot be read.", nil},
		{"footnote", Warning, "A footnote is used but not defined.", nil},
		{"unindexed", Warning, "The wiki has an index of its pages, which lacks this one.", unindexed},
		{"stale", Warning, "The page is past its `stale_after` date.", stale},
		{"stale-source", Warning, "A cited source changed in git after the page last did.", staleSource},
		{"portability", Off, "A link works in Obsidian, but not on GitHub.", portability},
	}
}

// CheckNames reports a name that is not a rule's.
func CheckNames(names []string) error {
	var known []string
	for _, rule := range Rules() {
		known = append(known, rule.Name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fault.Usage("usage", "unknown lint rule %q%s", name, near.Hint(name, known)).Then("The rules are: %s", strings.Join(known, ", "))
		}
	}
	return nil
}

// Validate reports a setting that names no rule.
func Validate(cfg *config.Config) error {
	for _, setting := range cfg.Lint {
		if err := CheckNames([]string{setting.Rule}); err != nil {
			return config.ErrorAt(setting.Line, "%v", err)
		}
	}
	return nil
}

// Finding is one fault in one place.
type Finding struct {
	Rule, Severity string
	Path           string
	Line, Column   int
	Message        string
	// Fix, if set, returns the one right repair, given the page's text.
	Fix func(text string) page.Edit

	// key tells the finding from others of its rule, wherever its line or its page moves.
	key string
	// wanted is the link, if only wanted_pages keeps it from being an error.
	wanted *page.Ref
}

// Options say how much work a run does.
type Options struct {
	// ErrorsOnly skips the rules that cannot give an error.
	ErrorsOnly bool
	// Advice adds near matches, and fixes for what git shows was renamed.
	Advice bool
	// Enable names rules that run, as warnings, even where they are off.
	Enable []string
	// Only, if set, selects the pages to report on.
	Only func(path string) bool
}

// Report is the result of a run.
type Report struct {
	// Findings has the errors first, then goes by path and position.
	Findings []Finding
	// Notes say what could not be checked.
	Notes []string
	Graph *links.Graph
}

// run is what the checks of all pages share. Most of it is worked out on first use.
type run struct {
	*links.Graph
	cfg     *config.Config
	opts    Options
	now     time.Time
	specs   pagetype.Specs
	linked  func() []bool
	index   func() *wikiIndex
	history func() *history
	renames func() *renames
	cited   *code.Citations

	mu    sync.Mutex
	notes []string
}

// pageCheck is one rule's view of one page.
type pageCheck struct {
	*run
	number   int
	page     *page.Page
	rule     string
	severity string
	found    []Finding
}

// Run checks a snapshot.
func Run(ctx context.Context, s *corpus.Snapshot, opts Options) (*Report, error) {
	if err := Validate(&s.Config); err != nil {
		return nil, err
	}
	g, err := links.Build(ctx, s)
	if err != nil {
		return nil, err
	}
	r := &run{Graph: g, cfg: &s.Config, opts: opts, now: time.Now(), specs: pagetype.Find(&s.Config, g.Pages)}
	r.linked, r.index = sync.OnceValue(r.findLinked), sync.OnceValue(r.findIndex)
	r.history = sync.OnceValue(func() *history { return r.readHistory(ctx) })
	r.renames = sync.OnceValue(func() *renames { return r.readRenames(ctx) })
	r.cited = code.NewCitations(ctx, s)
	rules := Rules()
	byPage := make([][]Finding, len(g.Pages))
	err = parallel.For(ctx, len(g.Pages), func(_, i int) {
		if opts.Only == nil || opts.Only(g.Pages[i].Path) {
			byPage[i] = r.checkPage(i, rules)
		}
	})
	report := &Report{Graph: g, Notes: r.notes}
	total := 0
	for _, found := range byPage {
		total += len(found)
	}
	report.Findings = make([]Finding, 0, total)
	for _, severity := range [...]string{Error, Warning} {
		for _, found := range byPage {
			for _, f := range found {
				if f.Severity == severity {
					report.Findings = append(report.Findings, f)
				}
			}
		}
	}
	return report, err
}

func (r *run) checkPage(i int, rules []Rule) []Finding {
	c := &pageCheck{run: r, number: i, page: r.Pages[i]}
	for _, rule := range rules {
		c.rule, c.severity = rule.Name, r.severityOf(rule, c.page.Path)
		if c.severity == Off || r.opts.ErrorsOnly && c.severity != Error {
			continue
		}
		for _, p := range c.page.Problems {
			if p.Rule != rule.Name {
				continue
			}
			if f := c.report(p.Line, p.Column, p.Key, p.Message); p.Fix != (page.Edit{}) {
				f.Fix = func(string) page.Edit { return p.Fix }
			}
		}
		if rule.check != nil {
			rule.check(c)
		}
	}
	c.found = slices.DeleteFunc(c.found, c.silenced)
	slices.SortStableFunc(c.found, func(a, b Finding) int {
		return cmp.Or(a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
	return c.found
}

// severityOf lets the last glob that matches win, then the setting for the whole wiki.
func (r *run) severityOf(rule Rule, path string) string {
	severity, byGlob := rule.Severity, false
	for _, s := range r.cfg.Lint {
		if s.Rule == rule.Name && (s.Glob == "" && !byGlob || s.Glob != "" && glob.Match([]string{s.Glob}, path)) {
			severity, byGlob = s.Severity, s.Glob != ""
		}
	}
	if severity == Off && !byGlob && slices.Contains(r.opts.Enable, rule.Name) {
		return Warning
	}
	return severity
}

func (c *pageCheck) silenced(f Finding) bool {
	// A finding on the page as a whole, or in its frontmatter, has no line that a comment could share.
	anywhere := slices.Contains([]string{"skill", "orphan", "unindexed", "schema", "unknown-type", "stale", "frontmatter", "encoding"}, f.Rule)
	return slices.ContainsFunc(c.page.Silences, func(s page.Silence) bool {
		return s.Rule == f.Rule && anywhere || s.Line == f.Line && (s.Rule == "" || s.Rule == f.Rule)
	})
}

// report adds a finding. The result is valid until the next call.
func (c *pageCheck) report(line, column int, key, message string) *Finding {
	c.found = append(c.found, Finding{
		Rule: c.rule, Severity: c.severity, Path: c.page.Path, Line: max(line, 1), Column: max(column, 1), Message: message, key: key,
	})
	return &c.found[len(c.found)-1]
}

// reportRef adds a finding at a reference. Its key leaves the folders out, as a move rewrites those.
func (c *pageCheck) reportRef(ref page.Ref, message string) *Finding {
	key := ref.Fragment
	if c.rule != "broken-anchor" {
		key = page.Name(ref.Target)
	}
	return c.report(ref.Line, ref.Column, key, message)
}

// refs yields the page's references with their targets.
func (c *pageCheck) refs(yield func(page.Ref, links.Edge) bool) {
	for i, ref := range c.page.Refs {
		if !ref.Has(page.Dormant) && !yield(ref, c.Edges[c.number][i]) {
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
