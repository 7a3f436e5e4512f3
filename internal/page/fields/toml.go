package fields

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
)

// ParseTOML reads a table whose first line is line firstLine of its file.
func ParseTOML(text string, firstLine int) (Value, *Error) {
	if err := checkSize(text, firstLine); err != nil {
		return Value{}, err
	}
	// The decoder's work grows with the square of the depth, so look first.
	if line := deepTOML(text); line >= 0 {
		return Value{}, tooDeep(firstLine+line, 1)
	}
	var table map[string]any
	if _, err := toml.Decode(text, &table); err != nil {
		if parse, ok := errors.AsType[toml.ParseError](err); ok {
			return Value{}, errorAt(firstLine+max(parse.Position.Line-1, 0), max(parse.Position.Col, 1), parse.Message)
		}
		return Value{}, errorAt(firstLine, 1, err.Error())
	}
	v := tomlValue(table, firstLine)
	// The decoder keeps neither positions nor spelling; recover both for top-level keys.
	written := map[string]Value{}
	for n, line := range slices.Backward(strings.Split(text, "\n")) {
		key, rest, _ := strings.Cut(line, "=")
		rest, _, _ = strings.Cut(rest, "#")
		written[strings.Trim(key, " \t\r\"'[]")] = Value{Line: firstLine + n, Text: strings.TrimSpace(rest)}
	}
	for i := range v.Items {
		item := &v.Items[i]
		if w, ok := written[item.Key]; ok {
			*item = tomlValue(table[item.Key], w.Line).named(item.Key)
			if item.Kind == Number && !strings.ContainsAny(w.Text, "_xob") {
				item.Text = w.Text
			}
		}
	}
	slices.SortStableFunc(v.Items, func(a, b Value) int { return a.Line - b.Line })
	return v, nil
}

func (v Value) named(key string) Value {
	v.Key = key
	return v
}

// deepTOML returns the first line, from 0, on which brackets or dotted keys pass the limit, or -1.
func deepTOML(text string) int {
	depth := 0
	for n, line := range strings.Split(text, "\n") {
		var quote rune
		dots := 0
		for _, r := range line {
			switch {
			case quote != 0:
				if r == quote {
					quote = 0
				}
			case r == '"' || r == '\'':
				quote = r
			case r == '[' || r == '{':
				depth++
			case r == ']' || r == '}':
				depth = max(depth-1, 0)
			case r == '.':
				dots++
			case r == ',' || r == '=':
				dots = 0
			}
			if depth+dots >= MaxDepth {
				return n
			}
		}
	}
	return -1
}

func tomlValue(data any, line int) Value {
	v := Value{Kind: String, Line: line}
	switch data := data.(type) {
	case map[string]any:
		v.Kind = Map
		for _, key := range slices.Sorted(maps.Keys(data)) {
			v.Items = append(v.Items, tomlValue(data[key], line).named(key))
		}
	case []map[string]any:
		return tomlList(data, line)
	case []any:
		return tomlList(data, line)
	case time.Time:
		v.Text = data.Format(time.RFC3339)
		if strings.Contains(v.Text, "T00:00:00") {
			v.Text = data.Format(time.DateOnly)
		}
	case string:
		v.Text = data
	case bool:
		v.Kind = Bool
		v.Text = fmt.Sprint(data)
	default:
		v.Kind = Number
		v.Text = fmt.Sprint(data)
	}
	return v
}

func tomlList[T any](items []T, line int) Value {
	v := Value{Kind: List, Line: line}
	for _, item := range items {
		v.Items = append(v.Items, tomlValue(item, line))
	}
	return v
}
