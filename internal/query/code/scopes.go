package code

import (
	"cmp"
	"slices"
	"sort"

	"wikitool/internal/text/textfile"
)

// position is a line and a column, both from 0.
type position struct{ line, column int }

func (a position) compare(b position) int { return cmp.Or(a.line-b.line, a.column-b.column) }

// scope is the stretch of a file that one definition covers.
type scope struct {
	from, to position
	symbol   int
	kind     string
	// outer is the number of the scope around it, or -1.
	outer int
}

// scopes says which definition a place belongs to.
type scopes []scope

// nest sorts definitions into a tree. A variable within a function gets no scope: its calls are the function's.
func nest(all []scope) scopes {
	slices.SortStableFunc(all, func(a, b scope) int { return cmp.Or(a.from.compare(b.from), b.to.compare(a.to)) })
	var nested scopes
	for _, s := range all {
		s.outer = nested.at(s.from)
		if s.kind != "var" || s.outer < 0 || nested[s.outer].kind == "type" || nested[s.outer].kind == "var" {
			nested = append(nested, s)
		}
	}
	return nested
}

// at returns the number of the innermost scope around a place, or -1.
func (s scopes) at(p position) int {
	i := sort.Search(len(s), func(i int) bool { return s[i].from.compare(p) > 0 }) - 1
	for i >= 0 && s[i].to.compare(p) < 0 {
		i = s[i].outer
	}
	return i
}

// statementEnd guesses where a definition ends when the index gives only its name:
// with the first line on which its brackets are closed.
func statementEnd(lines *textfile.Lines, name position) position {
	const farthest = 2000
	open := 0
	for n := name.line; n < min(lines.Count(), name.line+farthest); n++ {
		text := lines.Text(n + 1)
		rest := text
		if n == name.line {
			rest = text[min(name.column, len(text)):]
		}
		for rest != "" {
			var t string
			t, rest = nextToken(rest)
			open += bracket(t)
			if open < 0 || open == 0 && t == ";" {
				return position{line: n, column: len(text) - len(rest)}
			}
		}
		if open == 0 {
			return position{line: n, column: len(text)}
		}
	}
	return name
}
