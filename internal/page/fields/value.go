// Package fields reads YAML and TOML into one tree that keeps source text and positions, within limits
// that make hostile input cheap.
//
// [ParseYAML] and [ParseTOML] return a [Value], for frontmatter and for the configuration. [Scalar]
// and [Quote] write a value back, and [RepairYAML] fixes the errors that have one right answer.
package fields

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Limits on one document.
const (
	MaxSize  = 64 << 10
	MaxDepth = 64
)

// Kind is the type of a Value.
type Kind uint8

// The kinds of Value. Dates are strings.
const (
	Null Kind = iota
	String
	Number
	Bool
	List
	Map
)

// Value is a node of the tree. The zero Value is an absent field.
type Value struct {
	Kind Kind
	// Key is the value's name in the map that holds it.
	Key string
	// Text is a scalar as it was written, so that 1.10 stays 1.10.
	Text string
	// Line is that of the key, where there is one.
	Line  int
	Items []Value
}

// Error is a mistake in a document, with its place.
type Error struct {
	Line, Column int
	Message      string

	tooDeep bool
}

func errorAt(line, column int, message string) *Error {
	return &Error{Line: line, Column: column, Message: message}
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Get returns the member of a map with the first of keys that it has, in any case.
func (v Value) Get(keys ...string) Value {
	for _, key := range keys {
		for _, item := range v.Items {
			if v.Kind == Map && strings.EqualFold(item.Key, key) {
				return item
			}
		}
	}
	return Value{}
}

// Find returns the values at a dotted path, looking through lists. A key may
// itself hold dots, as "ms.date" does.
func (v Value) Find(path string) []Value {
	var found []Value
	for _, item := range v.Items {
		n := len(item.Key)
		switch {
		case v.Kind == List:
			found = append(found, item.Find(path)...)
		case strings.EqualFold(item.Key, path):
			found = append(found, item)
		case len(path) > n && path[n] == '.' && strings.EqualFold(item.Key, path[:n]):
			found = append(found, item.Find(path[n+1:])...)
		}
	}
	return found
}

// Scalars returns every string, number and boolean at or under v.
func (v Value) Scalars() []Value {
	if v.Kind != List && v.Kind != Map && v.Kind != Null {
		return []Value{v}
	}
	var all []Value
	for _, item := range v.Items {
		all = append(all, item.Scalars()...)
	}
	return all
}

// Strings returns the text of every scalar at or under v.
func (v Value) Strings() []string {
	var all []string
	for _, s := range v.Scalars() {
		all = append(all, s.Text)
	}
	return all
}

// Data returns v in the form that encoding/json decodes to.
func (v Value) Data() any {
	switch v.Kind {
	case Number:
		if n, err := strconv.ParseFloat(v.Text, 64); err == nil && !strings.ContainsAny(v.Text, "nN") {
			if json.Valid([]byte(v.Text)) {
				return json.Number(v.Text)
			}
			return n
		}
		return v.Text
	case String:
		return v.Text
	case Bool:
		return strings.EqualFold(v.Text, "true")
	case List:
		list := make([]any, len(v.Items))
		for i, item := range v.Items {
			list[i] = item.Data()
		}
		return list
	case Map:
		members := make(map[string]any, len(v.Items))
		for _, item := range v.Items {
			members[item.Key] = item.Data()
		}
		return members
	default:
		return nil
	}
}

// ParseTime reads a date, or a date and a time, with the year first or the
// month in words. Forms such as 01/02/2024 are ambiguous and are not dates.
func ParseTime(s string) (time.Time, bool) {
	// A filter asks this of a field in every page, and each layout that fails is slow.
	if len(s) < len("2006-1-2") || !strings.ContainsAny(s[4:5], "-/") && !strings.Contains(s, " ") {
		return time.Time{}, false
	}
	for _, layout := range [...]string{
		"2006-1-2", time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", "2006-01-02 15:04:05Z07:00",
		"2006-01-02 15:04:05 -0700", time.DateTime, "2006-01-02 15:04", "2006/1/2",
		"January 2, 2006", "Jan 2, 2006", "2 January 2006", "2 Jan 2006",
	} {
		if t, err := time.Parse(layout, s); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
