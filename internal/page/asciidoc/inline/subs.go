package inline

import "strings"

// Subs is a set of substitutions, which is AsciiDoc's word for the kinds of markup that a text is read for.
type Subs uint8

// The substitutions.
const (
	SpecialCharacters Subs = 1 << iota
	Quotes
	Attributes
	Replacements
	Macros
	LineBreaks
	// Callouts are the numbers at the ends of a listing's lines. It is for the caller to find them.
	Callouts
	// HardBreaks keeps every line break.
	HardBreaks
)

// The sets that blocks have by default.
const (
	None     Subs = 0
	Verbatim      = SpecialCharacters | Callouts
	Normal        = SpecialCharacters | Quotes | Attributes | Replacements | Macros | LineBreaks
)

var subsByName = map[string]Subs{
	"specialcharacters": SpecialCharacters, "specialchars": SpecialCharacters, "c": SpecialCharacters,
	"quotes": Quotes, "q": Quotes, "attributes": Attributes, "a": Attributes, "replacements": Replacements, "r": Replacements,
	"macros": Macros, "m": Macros, "post_replacements": LineBreaks, "p": LineBreaks, "callouts": Callouts,
	"verbatim": Verbatim, "v": Verbatim, "normal": Normal, "n": Normal,
}

func (s Subs) has(other Subs) bool { return s&other != 0 }

// With returns the set that a list such as "quotes,macros" names. A list such as "+quotes,-callouts" changes s instead.
func (s Subs) With(list string) Subs {
	for i, entry := range strings.Split(list, ",") {
		entry = strings.TrimSpace(entry)
		name := strings.Trim(entry, "+-")
		if i == 0 && name == entry {
			s = None
		}
		if strings.HasPrefix(entry, "-") {
			s &^= subsByName[name]
		} else {
			s |= subsByName[name]
		}
	}
	return s
}
