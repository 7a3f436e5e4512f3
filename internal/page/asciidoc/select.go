package asciidoc

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"wikitool/internal/page/asciidoc/attrlist"
)

func splitList(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return r == ';' || r == ',' })
}

// selection returns the test for the lines that an include takes, or nil for all.
// The other function returns, afterwards, the tags that were asked for and never seen.
func selection(attrs attrlist.List) (keep func(number int, text string) bool, unknown func() []string) {
	none := func() []string { return nil }
	if ranges := splitList(attrs.Get("lines")); len(ranges) > 0 {
		return func(number int, _ string) bool {
			return slices.ContainsFunc(ranges, func(span string) bool {
				first, last, isRange := strings.Cut(strings.TrimSpace(span), "..")
				from, _ := strconv.Atoi(first)
				to, err := strconv.Atoi(last)
				if err != nil || to < 0 {
					to = math.MaxInt
				}
				return number == from || isRange && number > from && number <= to
			})
		}, none
	}
	if names := splitList(cmp.Or(attrs.Get("tag"), attrs.Get("tags"))); len(names) > 0 {
		return tagSelection(names)
	}
	return nil, none
}

func tagSelection(names []string) (func(int, string) bool, func() []string) {
	wanted := map[string]bool{}
	unseen := map[string]bool{}
	for _, name := range names {
		name, negated := strings.CutPrefix(strings.TrimSpace(name), "!")
		wanted[name] = !negated
		if !negated && !strings.Contains(name, "*") {
			unseen[name] = true
		}
	}
	// "**" stands for all lines, and "*" for all tagged regions.
	wildcard, hasWildcard := wanted["*"]
	outside, explicit := wanted["**"]
	switch {
	case explicit:
	case hasWildcard:
		outside = !wildcard && strings.HasSuffix(names[0], "*")
	default:
		outside = len(unseen) == 0
	}
	type region struct {
		name  string
		taken bool
	}
	open := []region{{taken: outside}}
	return func(_ int, text string) bool {
		current := open[len(open)-1]
		name, isEnd, ok := tagMark(text)
		if !ok {
			return current.taken
		}
		taken, named := wanted[name]
		if !isEnd {
			delete(unseen, name)
		}
		switch {
		case isEnd && name == current.name:
			open = open[:len(open)-1]
		case isEnd:
		case named:
			open = append(open, region{name: name, taken: taken})
		case hasWildcard:
			open = append(open, region{name: name, taken: wildcard && (len(open) == 1 || current.taken)})
		}
		return false
	}, func() []string { return slices.Sorted(maps.Keys(unseen)) }
}

// tagMark finds tag::name[] or end::name[] in a line.
func tagMark(text string) (name string, isEnd, ok bool) {
	for _, word := range strings.Fields(text) {
		rest, closed := strings.CutSuffix(strings.TrimLeft(word, "/#;<!-*%"), "[]")
		if kind, name, found := strings.Cut(rest, "::"); closed && found && name != "" && (kind == "tag" || kind == "end") {
			return name, kind == "end", true
		}
	}
	return "", false, false
}
