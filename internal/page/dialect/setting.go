package dialect

import (
	"errors"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"wikitool/internal/page"
	"wikitool/internal/page/fields"
	"wikitool/internal/text/relpath"
)

// maxSettings is the size of the largest file of settings that is read.
const maxSettings = 1 << 20

// setting is a value in a site's configuration. The zero value is one that is not there. Unlike
// frontmatter, such a file may have aliases and tags, and is not ours to refuse.
type setting struct{ node *yaml.Node }

func parseSettings(file relpath.Repo, text string) (setting, error) {
	if len(text) > maxSettings {
		return setting{}, errors.New("it is larger than the limit of 1 MiB")
	}
	var doc yaml.Node
	if file.Ext() == ".toml" {
		table, syntaxErr := fields.ParseTOML(text, 1)
		if syntaxErr != nil {
			return setting{}, syntaxErr
		}
		return setting{node: &doc}, doc.Encode(table.Data())
	}
	if err := yaml.Unmarshal([]byte(text), &doc); err != nil || len(doc.Content) == 0 {
		return setting{}, err
	}
	return setting{node: doc.Content[0]}, nil
}

func (s setting) exists() bool { return s.node != nil }

// members yields those of a map, or the items of a list with no names.
func (s setting) members() iter.Seq2[string, setting] {
	return func(yield func(string, setting) bool) {
		if !s.exists() {
			return
		}
		name := ""
		for i, node := range s.node.Content {
			if s.node.Kind == yaml.MappingNode && i%2 == 0 {
				name = node.Value
				continue
			}
			if node.Alias != nil {
				node = node.Alias
			}
			if !yield(name, setting{node: node}) {
				return
			}
		}
	}
}

// get follows keys through maps, in any case.
func (s setting) get(keys ...string) setting {
	if len(keys) == 0 {
		return s
	}
	for name, member := range s.members() {
		if strings.EqualFold(name, keys[0]) {
			return member.get(keys[1:]...)
		}
	}
	return setting{}
}

// text returns a scalar as it is written, or "".
func (s setting) text() string {
	if !s.exists() || s.node.ShortTag() == "!!null" {
		return ""
	}
	return s.node.Value
}

// tag returns YAML's tag, in which MkDocs has the names of Python functions.
func (s setting) tag() string {
	if !s.exists() {
		return ""
	}
	return s.node.Tag
}

func (s setting) isTrue() bool  { return strings.EqualFold(s.text(), "true") }
func (s setting) isFalse() bool { return strings.EqualFold(s.text(), "false") }

// texts returns a scalar, or the scalars in a list.
func (s setting) texts() []string {
	var texts []string
	for _, item := range s.members() {
		texts = append(texts, item.text())
	}
	return slices.DeleteFunc(append(texts, s.text()), func(text string) bool { return text == "" })
}

// eachScalar visits those at and under a setting. It follows no alias, so each is met once, where it is written.
func (s setting) eachScalar(visit func(setting)) {
	if !s.exists() {
		return
	}
	if s.node.Kind == yaml.ScalarNode {
		visit(s)
	}
	for i, node := range s.node.Content {
		if s.node.Kind != yaml.MappingNode || i%2 == 1 {
			setting{node: node}.eachScalar(visit)
		}
	}
}

// addEntry records a scalar of YAML as an entry of the listing that it was read from.
func (s setting) addEntry(scan *page.Scan, flags page.RefFlags) {
	ref := page.Ref{Kind: page.Entry, Flags: flags}
	ref.Target, ref.Fragment, _ = strings.Cut(s.text(), "#")
	line := scan.Lines.Text(s.node.Line)
	column := 0
	for range min(s.node.Column-1, len(line)) {
		_, size := utf8.DecodeRuneInString(line[column:])
		column += size
	}
	start := scan.Lines.Start(s.node.Line) + column
	if at := strings.Index(line[column:], s.text()); at >= 0 {
		scan.AddRefAt(ref, start+at, start+at+len(s.text()))
	} else {
		scan.AddRefAt(ref, start, start)
	}
}
