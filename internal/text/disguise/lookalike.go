package disguise

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// twins has the letters of other scripts that common fonts draw as a Latin one, by that letter.
var twins = sync.OnceValue(func() map[rune]rune {
	byTwin := map[rune]rune{}
	for latin, others := range map[rune]string{
		'a': "\u0430", 'c': "\u0441\u03f2", 'd': "\u0501", 'e': "\u0435", 'g': "\u0261", 'h': "\u04bb\u0570", 'i': "\u0456", 'j': "\u0458\u03f3",
		'l': "\u04cf", 'n': "\u0578", 'o': "\u043e\u03bf\u0585", 'p': "\u0440", 'q': "\u051b", 's': "\u0455", 'u': "\u057d", 'w': "\u051d",
		'x': "\u0445", 'y': "\u0443",
		'A': "\u0410\u0391", 'B': "\u0412\u0392", 'C': "\u0421", 'E': "\u0415\u0395", 'H': "\u041d\u0397", 'I': "\u0406\u0399\u04c0", 'J': "\u0408",
		'K': "\u041a\u039a", 'M': "\u041c\u039c", 'N': "\u039d", 'O': "\u041e\u039f", 'P': "\u0420\u03a1", 'S': "\u0405", 'T': "\u0422\u03a4",
		'X': "\u0425\u03a7", 'Y': "\u03a5\u04ae", 'Z': "\u0396",
	} {
		for _, twin := range others {
			byTwin[twin] = latin
		}
	}
	return byTwin
})

// latinOf returns the ASCII letter that another letter passes for, or 0.
func latinOf(r rune) rune {
	if r < utf8.RuneSelf {
		return 0
	}
	const firstMathematical, lastMathematical = 0x1d400, 0x1d6a3
	isFullWidth := unicode.IsLetter(r) && 'Ａ' <= r && r <= 'ｚ'
	if isFullWidth || firstMathematical <= r && r <= lastMathematical {
		latin, _ := utf8.DecodeRuneInString(norm.NFKC.String(string(r)))
		return latin
	}
	return twins()[r]
}

// Skeleton returns text with each letter that passes for a Latin one replaced by that.
func Skeleton(text string) string {
	return strings.Map(func(r rune) rune {
		if latin := latinOf(r); latin != 0 {
			return latin
		}
		return r
	}, text)
}

func scriptOf(r rune) string {
	for _, name := range [...]string{"Cyrillic", "Greek", "Armenian"} {
		if unicode.Is(unicode.Scripts[name], r) {
			return " (" + name + ")"
		}
	}
	return ""
}

// isCased leaves out the scripts that stand beside a Latin word with no space between, such as Japanese.
func isCased(r rune) bool { return unicode.IsLower(r) || unicode.IsUpper(r) }

// findLookAlikes finds the letters that pass for Latin ones, in a word that has real Latin ones too.
// A URL's host counts as one word, so a label that is wholly made of such letters is found there.
func findLookAlikes(text string) []Found {
	var found []Found
	for done := 0; ; {
		i := strings.IndexFunc(text[done:], isCased)
		if i < 0 {
			return found
		}
		start := done + i
		isHost := strings.HasSuffix(text[:start], "://")
		inWord := func(r rune) bool { return isCased(r) || isHost && (r == '.' || r == '-' || unicode.IsDigit(r)) }
		done = len(text) - len(strings.TrimLeftFunc(text[start:], inWord))
		word := text[start:done]
		if !strings.ContainsFunc(word, func(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) }) {
			continue
		}
		for at, r := range word {
			if latin := latinOf(r); latin != 0 {
				found = append(found, Found{Start: start + at, End: start + at + utf8.RuneLen(r), LooksLike: string(latin)})
			}
		}
	}
}
