// Package attrlist reads the list between the square brackets of an AsciiDoc block or macro.
package attrlist

import (
	"maps"
	"slices"
	"strings"
	"unicode"
)

// List is a parsed attribute list. The zero value is an empty one.
type List struct {
	// positional has a place for every attribute. That of a named one is empty.
	positional []string
	named      map[string]string
}

// Parse reads a list, which is given without its brackets.
func Parse(text string) List {
	list := List{named: map[string]string{}}
	for text != "" {
		var name, value string
		name, text = cutName(strings.TrimLeft(text, " \t"))
		value, text = cutValue(text)
		if name != "" {
			list.named[name] = value
			value = ""
		}
		list.positional = append(list.positional, value)
	}
	return list
}

// cutName takes "name=" from the start of text, if it is there.
func cutName(text string) (name, rest string) {
	rest = strings.TrimLeftFunc(text, func(r rune) bool { return r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	name = text[:len(text)-len(rest)]
	rest, isNamed := strings.CutPrefix(strings.TrimLeft(rest, " \t"), "=")
	if !isNamed || name == "" {
		return "", text
	}
	return name, strings.TrimLeft(rest, " \t")
}

// cutValue takes a value and the comma after it. A value in quotes needs no comma.
func cutValue(text string) (value, rest string) {
	if text != "" && (text[0] == '"' || text[0] == '\'') {
		quote := text[:1]
		for end := 1; end < len(text); end++ {
			if text[end] == text[0] && text[end-1] != '\\' {
				rest = strings.TrimPrefix(strings.TrimLeft(text[end+1:], " \t"), ",")
				return strings.ReplaceAll(text[1:end], `\`+quote, quote), rest
			}
		}
	}
	value, rest, _ = strings.Cut(text, ",")
	return strings.TrimSpace(value), rest
}

// At returns the attribute at a position, of which the first is 0, or "".
func (l List) At(position int) string {
	if position >= len(l.positional) {
		return ""
	}
	return l.positional[position]
}

// Get returns the value of a named attribute, or "".
func (l List) Get(name string) string { return l.named[name] }

// Lookup is Get, and reports whether the list has the attribute.
func (l List) Lookup(name string) (string, bool) {
	value, ok := l.named[name]
	return value, ok
}

// HasNames reports whether any attribute is named.
func (l List) HasNames() bool { return len(l.named) > 0 }

// Options returns those of the attribute "options", or "opts".
func (l List) Options() []string {
	return strings.FieldsFunc(l.Get("options")+","+l.Get("opts"), func(r rune) bool { return r == ',' || r == ' ' })
}

// Block is what the lines in brackets above a block say of it.
type Block struct {
	List
	Style, ID string
	Roles     []string
	options   []string
}

// Add takes in one more list. Its first attribute may be in the short form style#id.role%option.
func (b *Block) Add(list List) {
	b.addShorthand(list.At(0))
	if id := list.Get("id"); id != "" {
		b.ID = id
	}
	b.Roles = append(b.Roles, strings.Fields(list.Get("role"))...)
	b.options = append(b.options, list.Options()...)
	if b.named == nil {
		b.named = map[string]string{}
	}
	maps.Copy(b.named, list.named)
	if slices.ContainsFunc(list.positional[min(len(list.positional), 1):], func(value string) bool { return value != "" }) {
		b.positional = list.positional
	}
}

func (b *Block) addShorthand(text string) {
	for text != "" {
		end := 1 + strings.IndexAny(text[1:]+"#", "#.%")
		switch part := text[:end]; part[0] {
		case '#':
			b.ID = part[1:]
		case '.':
			b.Roles = append(b.Roles, part[1:])
		case '%':
			b.options = append(b.options, part[1:])
		default:
			b.Style = part
		}
		text = text[end:]
	}
}

// HasOption reports whether an option is set, in either form.
func (b *Block) HasOption(name string) bool { return slices.Contains(b.options, name) }
