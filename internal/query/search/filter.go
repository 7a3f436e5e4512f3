package search

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/text/glob"
)

// Filter selects pages by what they are rather than what they say. A page must
// have one of the types, lie under one of the paths, and pass every tag and condition.
type Filter struct {
	Types, Tags, Paths, Where []string
}

// CompiledFilter is a filter that has been checked. It is safe for concurrent use.
type CompiledFilter struct {
	filter     Filter
	conditions []condition
}

// Compile reports a glob or a condition that is not valid.
func (f Filter) Compile() (*CompiledFilter, error) {
	c := &CompiledFilter{filter: Filter{Types: f.Types, Tags: f.Tags}}
	for _, pattern := range f.Paths {
		pattern = filepath.ToSlash(pattern)
		if !doublestar.ValidatePattern(pattern) {
			return nil, fault.Usage(fault.CodeFilter, "the path is not a valid glob\n%s", pointAt(pattern, max(strings.LastIndexAny(pattern, `[{\`), 0))).
				Then("Close the bracket, or put a backslash before it.")
		}
		c.filter.Paths = append(c.filter.Paths, path.Clean(strings.TrimLeft(pattern, "/")))
	}
	now := time.Now()
	for _, text := range f.Where {
		cond, err := parseCondition(text, now)
		if err != nil {
			return nil, err
		}
		c.conditions = append(c.conditions, cond)
	}
	return c, nil
}

// AcceptsPage is Accepts for page i of a snapshot, which it reads only if it must.
func (c *CompiledFilter) AcceptsPage(s *corpus.Snapshot, i int) bool {
	if !c.acceptsPath(string(s.Path(i))) {
		return false
	}
	return len(c.filter.Types)+len(c.filter.Tags)+len(c.conditions) == 0 || c.acceptsFields(s.Head(i))
}

// Accepts reports whether a page passes.
func (c *CompiledFilter) Accepts(p *page.Page) bool {
	return c.acceptsPath(string(p.Path)) && c.acceptsFields(p)
}

func (c *CompiledFilter) acceptsPath(file string) bool {
	return len(c.filter.Paths) == 0 || glob.Match(c.filter.Paths, file)
}

func (c *CompiledFilter) acceptsFields(p *page.Page) bool {
	isItsType := func(name string) bool { return page.Fold(name) == page.Fold(p.Type) }
	if len(c.filter.Types) > 0 && !slices.ContainsFunc(c.filter.Types, isItsType) {
		return false
	}
	for _, tag := range c.filter.Tags {
		tag = page.Fold(strings.TrimPrefix(tag, "#"))
		if !slices.ContainsFunc(p.Tags, func(t string) bool { return glob.Under(page.Fold(t), tag) }) {
			return false
		}
	}
	return !slices.ContainsFunc(c.conditions, func(c condition) bool { return !c.matches(p) })
}
