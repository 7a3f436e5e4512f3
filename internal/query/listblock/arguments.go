package listblock

import (
	"slices"
	"strings"
	"unicode"

	"wikitool/internal/page"
	"wikitool/internal/text/near"
	"wikitool/internal/text/plain"
)

// Folder is the Flag of the one argument that has none.
const Folder = ""

const unlinkedFlag = "unlinked"

// Flags returns the names of those that a block may have.
func Flags() []string {
	return []string{
		"type", "tag", "path", "where", "links-to", "linked-from", "mentions", unlinkedFlag, "similar",
		"in", "fields", "count-by", "sort", "limit", "format",
	}
}

// Argument is a flag with its value.
type Argument struct {
	Flag, Value string
	// Range encloses both, as they are written.
	page.Range
}

// Arguments reads a block's flags. Quotes group words as in a shell, and no other sign has a meaning.
func Arguments(flags string) ([]Argument, error) {
	words, err := split(flags)
	if err != nil {
		return nil, err
	}
	var arguments []Argument
	for ; len(words) > 0; words = words[1:] {
		a := words[0]
		if !strings.HasPrefix(a.Value, "-") {
			arguments = append(arguments, a)
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimLeft(a.Value, "-"), "=")
		switch {
		case !slices.Contains(Flags(), name):
			return nil, invalid("--%s is not allowed here%s; a list takes --%s", plain.Clip(name, 100), near.Hint(name, Flags()), strings.Join(Flags(), ", --"))
		case name == unlinkedFlag:
			if hasValue {
				return nil, invalid("--%s takes no value", name)
			}
		case !hasValue && len(words) > 1 && !strings.HasPrefix(words[1].Value, "--"):
			words = words[1:]
			value = words[0].Value
			a.End = words[0].End
		}
		if value == "" && name != unlinkedFlag {
			return nil, invalid("--%s needs a value", name)
		}
		arguments = append(arguments, Argument{Flag: name, Value: value, Range: a.Range})
	}
	return arguments, nil
}

// String returns the argument as a comment can hold it.
func (a Argument) String() string {
	if a.Flag == Folder {
		return quote(a.Value)
	}
	if strings.HasPrefix(a.Value, "-") {
		return "--" + a.Flag + "=" + quote(a.Value)
	}
	return "--" + a.Flag + " " + quote(a.Value)
}

func quote(value string) string {
	if !strings.ContainsFunc(value, unicode.IsSpace) && !strings.ContainsAny(value, `'"`) {
		return value
	}
	return "'" + strings.ReplaceAll(value, "'", `'"'"'`) + "'"
}

// split returns each word as the Value of an argument.
func split(text string) ([]Argument, error) {
	var words []Argument
	var word strings.Builder
	const none = -1
	start := none
	var openQuote rune
	for at, r := range text + " " {
		isBetweenWords := openQuote == 0 && unicode.IsSpace(r)
		if start == none && !isBetweenWords {
			start = at
		}
		switch {
		case isBetweenWords && start != none:
			words = append(words, Argument{Value: word.String(), Range: page.Range{Start: start, End: at}})
			word.Reset()
			start = none
		case isBetweenWords:
		case r == openQuote:
			openQuote = 0
		case openQuote == 0 && (r == '"' || r == '\''):
			openQuote = r
		default:
			word.WriteRune(r)
		}
	}
	if openQuote != 0 {
		return nil, invalid("the quote %c is not closed", openQuote)
	}
	return words, nil
}
