package lint

import (
	"slices"
	"strings"

	"wikitool/internal/config"
	"wikitool/internal/page"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

// Habits are the errors of a wiki that look like its way of working, and that a setting would make warnings.
type Habits struct {
	// Pages is the size of the wiki.
	Pages int
	// UnwrittenNames counts the missing pages that wikilinks name, and WantingPages the pages with such links. Indexes and logs are left out.
	UnwrittenNames, WantingPages int
	// DeadInLogs counts the broken links and anchors in logs.
	DeadInLogs int
}

// Habits sums up the report's errors.
func (r *Report) Habits() Habits {
	cfg := &r.Graph.Snapshot.Config
	h := Habits{Pages: r.Graph.Snapshot.Len()}
	names := map[string]bool{}
	pages := map[relpath.Wiki]bool{}
	for _, f := range r.Findings {
		switch isDead := f.Severity == Error && slices.Contains(DeadLinkRules(), f.Rule); {
		case !isDead:
		case IsLog(cfg, f.Path):
			h.DeadInLogs++
		case f.couldBeWanted && !IsIndex(f.Path):
			names[page.Fold(f.key)] = true
			pages[f.Path] = true
		}
	}
	h.UnwrittenNames = len(names)
	h.WantingPages = len(pages)
	return h
}

// WantsPages reports whether links to unwritten pages are too many, and too widely spread, to be mistakes.
func (h Habits) WantsPages() bool {
	return h.UnwrittenNames >= 5 && h.WantingPages >= 3 && 20*h.WantingPages >= h.Pages
}

// DeadLinkRules returns the rules that find a link which leads nowhere.
func DeadLinkRules() []string { return []string{"broken-link", "broken-anchor"} }

// IsLog reports whether a page is a record of the past, whose old entries nobody goes back to.
func IsLog(cfg *config.Config, file relpath.Wiki) bool {
	name := page.Name(file)
	return strings.EqualFold(name, "log") || strings.EqualFold(name, "changelog") || glob.Match(cfg.Publish.AppendOnly, file)
}
