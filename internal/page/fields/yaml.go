package fields

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"
)

// ParseYAML reads a mapping whose first line is line firstLine of its file.
// Aliases are refused while they are still single nodes, so a bomb never expands.
func ParseYAML(text string, firstLine int) (Value, *Error) {
	if err := checkSize(text, firstLine); err != nil {
		return Value{}, err
	}
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(text), &doc); err != nil {
		return Value{}, yamlError(err, firstLine, strings.Count(strings.TrimRight(text, "\r\n"), "\n"))
	}
	if len(doc.Content) == 0 {
		return Value{Kind: Map}, nil
	}
	v, err := converter{linesBefore: firstLine - 1}.value(doc.Content[0], 0)
	switch {
	case err != nil:
		return Value{}, err
	case v.Kind == Null:
		return Value{Kind: Map}, nil
	case v.Kind != Map:
		return Value{}, errorAt(v.Line, 1, `expected lines of "key: value"`)
	}
	return v, nil
}

func checkSize(text string, firstLine int) *Error {
	if len(text) > MaxSize {
		return errorAt(firstLine, 1, "it is larger than the limit of 64 KiB")
	}
	return nil
}

func tooDeep(line, column int) *Error {
	return &Error{Line: line, Column: column, Message: fmt.Sprintf("it nests deeper than the limit of %d levels", MaxDepth), tooDeep: true}
}

func yamlError(err error, firstLine, moreLines int) *Error {
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return errorAt(firstLine, 1, err.Error())
	}
	mark := load.Mark
	if mark.Line == 0 || mark.Line > moreLines+1 || strings.Contains(load.Message, "expected ':'") {
		mark = load.ContextMark
	}
	line := firstLine + min(max(mark.Line-1, 0), moreLines)
	column := max(mark.Column, 1)
	if strings.Contains(load.Message, "depth") {
		return tooDeep(line, column)
	}
	return errorAt(line, column, load.Message)
}

type converter struct{ linesBefore int }

func (c converter) errorAt(n *yaml.Node, message string) *Error {
	return errorAt(n.Line+c.linesBefore, n.Column, message)
}

func (c converter) value(n *yaml.Node, depth int) (Value, *Error) {
	v := Value{Line: n.Line + c.linesBefore}
	if n.Kind != yaml.ScalarNode && depth >= MaxDepth {
		return v, tooDeep(v.Line, n.Column)
	}
	switch n.Kind {
	case yaml.AliasNode:
		return v, c.errorAt(n, "YAML aliases (*"+n.Value+") are not allowed; write the value out")
	case yaml.MappingNode:
		return c.mapping(n, depth)
	case yaml.SequenceNode:
		if link, ok := bareWikilink(n); ok {
			v.Kind = String
			v.Text = link
			break
		}
		v.Kind = List
		for _, child := range n.Content {
			item, err := c.value(child, depth+1)
			if err != nil {
				return v, err
			}
			v.Items = append(v.Items, item)
		}
	default:
		v.Kind = String
		v.Text = n.Value
		switch n.ShortTag() {
		case "!!null":
			v.Kind = Null
			v.Text = ""
		case "!!bool":
			v.Kind = Bool
		case "!!int", "!!float":
			v.Kind = Number
		}
	}
	return v, nil
}

func (c converter) mapping(n *yaml.Node, depth int) (Value, *Error) {
	v := Value{Kind: Map, Line: n.Line + c.linesBefore, Items: make([]Value, 0, len(n.Content)/2)}
	seen := map[string]int{}
	for i := 0; i+1 < len(n.Content); i += 2 {
		key := n.Content[i]
		if key.Kind != yaml.ScalarNode {
			return v, c.errorAt(key, "a key must be plain text; put quotes around a value that starts with {")
		}
		if first, ok := seen[key.Value]; ok {
			return v, c.errorAt(key, fmt.Sprintf("the key %q is already on line %d; keep one", key.Value, first))
		}
		item, err := c.value(n.Content[i+1], depth+1)
		if err != nil {
			return v, err
		}
		item.Key = key.Value
		item.Line = key.Line + c.linesBefore
		seen[item.Key] = item.Line
		v.Items = append(v.Items, item)
	}
	return v, nil
}

// bareWikilink recognises an unquoted [[Name]], which YAML takes for a list in a list.
func bareWikilink(n *yaml.Node) (string, bool) {
	if n.Style&yaml.FlowStyle == 0 || len(n.Content) != 1 {
		return "", false
	}
	inner := n.Content[0]
	if inner.Kind != yaml.SequenceNode || len(inner.Content) != 1 || inner.Column != n.Column+1 {
		return "", false
	}
	name := inner.Content[0]
	return "[[" + name.Value + "]]", name.Kind == yaml.ScalarNode && name.Style == 0
}
