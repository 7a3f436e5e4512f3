package lint

import (
	"path"
	"strings"

	"wikitool/internal/text/relpath"
)

// Shape is a pattern for `links.ignore`, with the number of broken links that it would cover.
type Shape struct {
	Pattern string
	Links   int
}

// A shape is worth naming if it has this many links, in this many pages, and one in so many of all dead paths.
const (
	shapeLinks = 10
	shapePages = 3
	shapeShare = 5
)

// CommonShape returns the pattern that most of the broken links share. It reports false if none stands out.
func CommonShape(findings []Finding) (Shape, bool) {
	links := map[string]int{}
	pages := map[string]int{}
	lastPage := map[string]relpath.Wiki{}
	total := 0
	for _, f := range findings {
		if f.deadPath == "" || f.Severity != Error {
			continue
		}
		total++
		for _, pattern := range patternsFor(f.deadPath) {
			links[pattern]++
			if lastPage[pattern] != f.Path {
				lastPage[pattern] = f.Path
				pages[pattern]++
			}
		}
	}
	var best Shape
	for pattern, count := range links {
		// Of two that cover the same, the longer hides less.
		isNarrower := len(pattern) > len(best.Pattern) || len(pattern) == len(best.Pattern) && pattern < best.Pattern
		if pages[pattern] >= shapePages && (count > best.Links || count == best.Links && isNarrower) {
			best = Shape{Pattern: pattern, Links: count}
		}
	}
	return best, best.Links >= shapeLinks && best.Links*shapeShare >= total
}

// patternsFor returns a target itself, and each folder on the way to it, however far the link climbs first.
// For a fragment, that is the fragment and the prefix that a generator may have given it.
func patternsFor(target string) []string {
	if strings.ContainsAny(target, `*?[]{}\`) {
		return nil
	}
	if strings.HasPrefix(target, "#") {
		if end := strings.IndexAny(target, ".:"); end > 0 {
			return []string{target, target[:end+1] + "*"}
		}
		return []string{target}
	}
	name := path.Clean(target)
	start := ""
	for strings.HasPrefix(name, "../") {
		name = name[len("../"):]
		start = "**/"
	}
	if path.Base(name) == ".." || path.Base(name) == "." || name == "/" {
		return nil
	}
	patterns := []string{start + name}
	for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
		patterns = append(patterns, start+dir+"/*")
	}
	return patterns
}
