package config

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"wikitool/internal/page/fields"
	"wikitool/internal/text/textfile"
)

// Assignment gives one setting a value.
type Assignment struct {
	// Keys lead from the top of the file to the setting.
	Keys []string
	// Value is a plain scalar.
	Value string
	// Comment, if set, goes on a line above.
	Comment string
}

// errLayout means that the file is written in a way in which a setting's place cannot be found.
var errLayout = errors.New("it is laid out in a way that cannot be edited safely")

// Set returns the text of a configuration file with one setting changed, and all else as it was.
func Set(text string, a Assignment) (string, error) {
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(text), &doc); err != nil {
		return "", err
	}
	e := &editor{lines: slices.Collect(strings.Lines(text)), eol: textfile.EOL(text), Assignment: a}
	if last := len(e.lines) - 1; last >= 0 && !strings.HasSuffix(e.lines[last], "\n") {
		e.lines[last] += e.eol
	}
	top := &yaml.Node{}
	if len(doc.Content) > 0 {
		top = doc.Content[0]
	}
	e.assign(nil, top, a.Keys)
	edited := strings.Join(e.lines, "")
	if !changesOnly(text, edited, a) {
		return "", errLayout
	}
	return edited, nil
}

// changesOnly reports whether an edit has made the assignment, and left every other value.
func changesOnly(before, after string, a Assignment) bool {
	old, oldErr := fields.ParseYAML(before, 1)
	now, newErr := fields.ParseYAML(after, 1)
	if oldErr != nil || newErr != nil {
		return false
	}
	assigned := "\x00" + strings.Join(a.Keys, "\x00") + "\x00="
	want := slices.DeleteFunc(flatten(old, ""), func(value string) bool { return strings.HasPrefix(value, assigned) })
	want = append(want, assigned+a.Value)
	return slices.Equal(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(flatten(now, ""))))
}

// flatten lists each scalar with the keys that lead to it.
func flatten(v fields.Value, keys string) []string {
	keys += v.Key + "\x00"
	if v.Kind != fields.Map && v.Kind != fields.List && v.Kind != fields.Null {
		return []string{keys + "=" + v.Text}
	}
	var values []string
	for _, item := range v.Items {
		values = append(values, flatten(item, keys)...)
	}
	return values
}

type editor struct {
	Assignment
	lines []string
	eol   string
}

// assign follows the keys that are left from a value, whose own key is nil at the top, and writes what is missing.
func (e *editor) assign(key, value *yaml.Node, keys []string) {
	for i := 0; len(keys) > 0 && value.Kind == yaml.MappingNode && i+1 < len(value.Content); i += 2 {
		if value.Content[i].Value == keys[0] {
			e.assign(value.Content[i], value.Content[i+1], keys[1:])
			return
		}
	}
	isBlock := value.Kind == yaml.MappingNode && value.Style&yaml.FlowStyle == 0
	switch {
	case key == nil && (isBlock || value.Kind != yaml.MappingNode):
		e.insertBlock(len(e.lines), max(value.Column-1, 0), keys)
	case isBlock:
		first := value.Content[0]
		e.insertBlock(e.aboveComments(first.Line-1), first.Column-1, keys)
	case value.Kind == yaml.MappingNode:
		entry := flowEntry(keys, e.Value)
		if len(value.Content) > 0 {
			entry += ", "
		}
		e.replace(value, "{", "{"+entry)
		e.comment(value.Line - 1)
	default:
		e.replaceScalar(key, value, keys)
	}
}

func (e *editor) replaceScalar(key, value *yaml.Node, keys []string) {
	written := value.Value
	if value.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0 {
		quote := string([]rune(e.lines[value.Line-1])[value.Column-1])
		written = quote + written + quote
	}
	text := e.Value
	if len(keys) > 0 {
		text = "{" + flowEntry(keys, e.Value) + "}"
	}
	switch {
	case written != "":
		e.replace(value, written, text)
	case len(keys) > 0 && strings.TrimSpace(e.lines[key.Line-1][:key.Column-1]) == "":
		e.insertBlock(key.Line, key.Column+1, keys)
		return
	default:
		e.replace(key, ":", ": "+text)
	}
	e.comment(key.Line - 1)
}

// replace changes the first such text from where a node starts.
func (e *editor) replace(at *yaml.Node, old, new string) {
	line := []rune(e.lines[at.Line-1])
	column := min(at.Column-1, len(line))
	e.lines[at.Line-1] = string(line[:column]) + strings.Replace(string(line[column:]), old, new, 1)
}

func flowEntry(keys []string, value string) string {
	if len(keys) > 1 {
		value = "{" + flowEntry(keys[1:], value) + "}"
	}
	return fields.Scalar(keys[0]) + ": " + value
}

// insertBlock writes the keys, each inside the one before, ahead of the line with an index.
func (e *editor) insertBlock(at, indent int, keys []string) {
	var block []string
	if at > 0 && at == len(e.lines) && indent == 0 && strings.TrimSpace(e.lines[at-1]) != "" {
		block = append(block, e.eol)
	}
	for depth, key := range keys {
		line := strings.Repeat(" ", indent+2*depth) + fields.Scalar(key) + ":"
		if depth == len(keys)-1 {
			line += " " + e.Value
		}
		block = append(block, line+e.eol)
	}
	e.lines = slices.Insert(e.lines, at, block...)
	e.comment(at + len(block) - 1)
}

// aboveComments returns the index of the first of the comments that stand right above a line, and so belong to it.
func (e *editor) aboveComments(line int) int {
	for line > 0 && strings.HasPrefix(strings.TrimSpace(e.lines[line-1]), "#") {
		line--
	}
	return line
}

// comment puts the comment above a line. It begins with the key, by which a later one finds it and takes its place.
func (e *editor) comment(line int) {
	if e.Comment == "" {
		return
	}
	indent := e.lines[line][:len(e.lines[line])-len(strings.TrimLeft(e.lines[line], " "))]
	opening := indent + "# Tuned " + e.Keys[len(e.Keys)-1] + ": "
	for i := e.aboveComments(line); i < line; i++ {
		if strings.HasPrefix(e.lines[i], opening) {
			e.lines[i] = opening + e.Comment + e.eol
			return
		}
	}
	e.lines = slices.Insert(e.lines, line, opening+e.Comment+e.eol)
}
