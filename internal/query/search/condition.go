package search

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/page/fields"
	"wikitool/internal/text/when"
)

// condition is "field op value". The operator is "" for existence, and "!" for absence.
type condition struct {
	field, op, value string
	// date is what a value such as "today" or "-60d" stands for.
	date string
}

func parseCondition(text string, now time.Time) (condition, error) {
	const operators = "=!<>~"
	bad := func(at int, why string) (condition, error) {
		return condition{}, fault.Usage(fault.CodeFilter, "the filter is not valid: %s\n%s", why, pointAt(text, at)).
			Then("Write FIELD, !FIELD, or FIELD OP VALUE with one of = != < <= > >= ~, such as updated>=2030-01-31.")
	}
	start := strings.IndexAny(text, operators)
	switch {
	case strings.TrimSpace(text) == "":
		return bad(0, "it is empty")
	case start < 0:
		return condition{field: strings.TrimSpace(text)}, nil
	case text[0] == '!' && len(text) > 1 && !strings.ContainsAny(text[1:], operators):
		return condition{field: strings.TrimSpace(text[1:]), op: "!"}, nil
	}
	end := len(text) - len(strings.TrimLeft(text[start:], operators))
	c := condition{field: strings.TrimSpace(text[:start]), op: text[start:end], value: strings.TrimSpace(text[end:])}
	switch {
	case c.field == "":
		return bad(start, "the field's name is missing")
	case !slices.Contains([]string{"=", "==", "!=", "<", "<=", ">", ">=", "~"}, c.op):
		return bad(start, "there is no operator "+c.op)
	case strings.Contains(c.value, " and ") && strings.ContainsAny(c.value, operators) && c.value[0] != '"':
		return bad(strings.Index(text, " and ")+1, "give each condition as a filter of its own")
	case c.value == "":
		return bad(len(text), "the value is missing")
	}
	if inner := Unquote(c.value); inner != c.value {
		c.value = inner
	} else if date, isRelative := when.Relative(c.value, now); isRelative {
		c.date = date
	}
	if c.date != "" && c.isOrder() && strings.HasSuffix(c.value, "m") {
		return bad(len(text)-1, "write mo for months, or min for minutes")
	}
	if _, isDate := fields.ParseTime(c.value); !isDate && c.isOrder() && looksLikeDate(c.value) {
		return bad(end, "the date is not a real one written as YYYY-MM-DD")
	}
	return c, nil
}

// Unquote drops the quotes around the value of a test, if it has any.
func Unquote(value string) string {
	last := len(value) - 1
	if last > 0 && value[0] == value[last] && strings.ContainsAny(value[:1], `"'`) {
		return value[1:last]
	}
	return value
}

// ValueKey is the same for the texts that a filter takes for equal: in any case, and with or without a wikilink's brackets.
func ValueKey(value string) string {
	return page.Fold(strings.TrimSuffix(strings.TrimPrefix(value, "[["), "]]"))
}

func (c condition) isOrder() bool { return strings.ContainsAny(c.op, "<>") }

func looksLikeDate(s string) bool {
	return strings.Trim(s, "0123456789/-") == "" && strings.Count(s, "/")+strings.Count(s, "-") == 2
}

// values returns the scalars of a field.
func values(p *page.Page, field string) []string {
	if field == "tags" {
		return p.Tags
	}
	return fields.Value{Kind: fields.List, Items: p.Fields.Find(field)}.Strings()
}

// matches is true of a list if it is true of any item, and "!=" is the opposite of "=".
func (c condition) matches(p *page.Page) bool {
	switch c.op {
	case "", "!":
		return (len(values(p, c.field)) > 0) == (c.op == "")
	case "!=":
		c.op = "="
		return !c.matches(p)
	}
	return slices.ContainsFunc(values(p, c.field), func(have string) bool {
		if c.op == "~" {
			return strings.Contains(page.Fold(have), page.Fold(c.value))
		}
		order, comparable := c.compareWith(have)
		switch {
		case !comparable:
			return false
		case order < 0:
			return c.op[0] == '<'
		case order > 0:
			return c.op[0] == '>'
		}
		return strings.Contains(c.op, "=")
	})
}

// compareWith is compare for the condition's value. A field may hold the very word "today", which is then text.
func (c condition) compareWith(have string) (order int, comparable bool) {
	if c.date == "" {
		return compare(have, c.value)
	}
	order, comparable = compare(have, c.date)
	if !comparable && !c.isOrder() {
		return compare(have, c.value)
	}
	return order, comparable
}

// compare orders have against want as dates if want is one, as numbers if it is one, else as text.
func compare(have, want string) (order int, comparable bool) {
	if w, ok := fields.ParseTime(want); ok {
		h, ok := fields.ParseTime(have)
		if !strings.Contains(want, ":") {
			h = time.Date(h.Year(), h.Month(), h.Day(), 0, 0, 0, 0, time.UTC)
		}
		return h.Compare(w), ok
	}
	if h, ok := fields.ParseTime(have); ok {
		// A year or a month stands for all of its days, and no other text compares with a date.
		day := h.Format(time.DateOnly)
		isPeriod := (len(want) == len("2006") || len(want) == len("2006-01")) && strings.Trim(want, "0123456789-") == ""
		return strings.Compare(day[:min(len(want), len(day))], want), isPeriod
	}
	if w, ok := number(want); ok {
		h, ok := number(have)
		return cmp.Compare(h, w), ok
	}
	return strings.Compare(ValueKey(have), ValueKey(want)), true
}

func number(s string) (float64, bool) {
	n, err := strconv.ParseFloat(s, 64)
	return n, err == nil && !strings.ContainsAny(s, "nNxX")
}
