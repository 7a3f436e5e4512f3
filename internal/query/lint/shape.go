package lint

import (
	"cmp"
	"path"
	"slices"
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

// shapeTally counts the links of one pattern, and the pages that have them.
type shapeTally struct {
	Shape
	pages    int
	lastPage relpath.Wiki
}

// shapeSample bounds the links among which the common shape is looked for. A large wiki may have tens of thousands.
const shapeSample = 500

// CommonShape returns the pattern that most of the broken links share. It reports false if none stands out.
func CommonShape(findings []Finding) (Shape, bool) {
	var dead []*Finding
	for i := range findings {
		if f := &findings[i]; f.deadPath != "" && f.Severity == Error {
			dead = append(dead, f)
		}
	}
	step := 1 + len(dead)/shapeSample
	best := mostShared(dead, step)
	if best.Links*step*shapeShare < len(dead) || best.Pattern == "" {
		return Shape{}, false
	}
	if step > 1 {
		best.Links = 0
		for _, f := range dead {
			if slices.Contains(patternsFor(f.deadPath), best.Pattern) {
				best.Links++
			}
		}
	}
	return best, best.Links >= shapeLinks
}

// mostShared returns the pattern that most of every step-th finding have, among those that enough pages have.
func mostShared(dead []*Finding, step int) Shape {
	tallies := map[string]*shapeTally{}
	for i := 0; i < len(dead); i += step {
		for _, pattern := range patternsFor(dead[i].deadPath) {
			if tallies[pattern] == nil {
				tallies[pattern] = &shapeTally{Shape: Shape{Pattern: pattern}}
			}
			tally := tallies[pattern]
			tally.Links++
			if tally.lastPage != dead[i].Path {
				tally.lastPage = dead[i].Path
				tally.pages++
			}
		}
	}
	var best Shape
	for _, tally := range tallies {
		// Of two that cover the same, the one with fewer wildcards hides less, and then the longer.
		order := cmp.Or(
			tally.Links-best.Links,
			strings.Count(best.Pattern, "*")-strings.Count(tally.Pattern, "*"),
			len(tally.Pattern)-len(best.Pattern),
			cmp.Compare(best.Pattern, tally.Pattern),
		)
		if tally.pages >= shapePages && order > 0 {
			best = tally.Shape
		}
	}
	return best
}

// patternsFor returns the patterns that would cover a dead path.
func patternsFor(deadPath string) []string {
	if strings.ContainsAny(deadPath, `*?[]{}\`) {
		return nil
	}
	if target, fragment, hasFragment := strings.Cut(deadPath, "#"); hasFragment {
		return anchorPatterns(target, fragment)
	}
	return pathPatterns(deadPath)
}

// anchorPatterns returns the fragment, the prefix that a generator may have given it, and all anchors of the target,
// since a script may make those.
func anchorPatterns(target, fragment string) []string {
	patterns := []string{"#" + fragment}
	if end := strings.IndexAny(fragment, ".:"); end >= 0 {
		patterns = append(patterns, "#"+fragment[:end+1]+"*")
	}
	if paths := pathPatterns(target); len(paths) > 0 {
		patterns = append(patterns, paths[0]+"#*")
	}
	return patterns
}

// pathPatterns returns a target itself, and each folder on the way to it, however far the link climbs first.
func pathPatterns(target string) []string {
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
