package disguise

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	nonJoiner       = '\u200c'
	joiner          = '\u200d'
	leftToRightMark = '\u200e'
	rightToLeftMark = '\u200f'
	blankBraille    = '\u2800'
	keycap          = '\u20e3'
	blackFlag       = '\U0001f3f4'
	cancelTag       = '\U000e007f'
	// tagOffset is how far the tag characters lie from the ASCII ones that they copy.
	tagOffset = 0xe0000
)

func isInvisible(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' && r != '\n' && r != '\t' && r != '\r' || r == 0x7f
	}
	isShown := unicode.Is(unicode.Prepended_Concatenation_Mark, r)
	return !isShown && (r == blankBraille ||
		unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point))
}

func isPrintableTag(r rune) bool { return tagOffset+' ' <= r && r <= tagOffset+'~' }

// tagText returns what the tag characters in a run spell.
func tagText(run string) string {
	return strings.Map(func(r rune) rune {
		if !isPrintableTag(r) {
			return -1
		}
		return r - tagOffset
	}, run)
}

func findInvisible(text string) []Found {
	var found []Found
	for done := 0; ; {
		i := strings.IndexFunc(text[done:], isInvisible)
		if i < 0 {
			return found
		}
		start := done + i
		done = len(text) - len(strings.TrimLeftFunc(text[start:], isInvisible))
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		after, _ := utf8.DecodeRuneInString(text[done:])
		if !isNeeded(before, text[start:done], after) {
			found = append(found, Found{Start: start, End: done})
		}
	}
}

// isNeeded reports whether a run of invisible characters does its proper work between two others.
func isNeeded(before rune, run string, after rune) bool {
	first, size := utf8.DecodeRuneInString(run)
	isOne := size == len(run)
	switch {
	case before == blackFlag && isRegion(run):
		return true
	case isEmoji(before) || after == keycap:
		rest := strings.TrimPrefix(strings.TrimPrefix(run, "\ufe0f"), "\ufe0e")
		return rest == "" || rest == string(joiner) && isEmoji(after)
	case !isOne:
		return false
	case unicode.Is(unicode.Variation_Selector, first):
		return unicode.In(before, unicode.Han, unicode.Mongolian)
	case first == joiner || first == nonJoiner:
		return isJoiningScript(before)
	case first == leftToRightMark || first == rightToLeftMark:
		return unicode.In(before, unicode.Arabic, unicode.Hebrew) || unicode.In(after, unicode.Arabic, unicode.Hebrew)
	}
	return false
}

func isEmoji(r rune) bool {
	isOddOne := r == 'ℹ' || r == '‼' || r == '⁉'
	return r >= utf8.RuneSelf && r != utf8.RuneError && (isOddOne || unicode.In(r, unicode.So, unicode.Sk, unicode.Sm))
}

// isRegion reports whether tag characters name the region of a flag, such as that of Wales.
func isRegion(run string) bool {
	const longest = len("gbwls")
	code, closed := strings.CutSuffix(run, string(cancelTag))
	return closed && utf8.RuneCountInString(code) <= longest && len(tagText(code)) == utf8.RuneCountInString(code)
}

// isJoiningScript covers Arabic, and the scripts of India.
func isJoiningScript(r rune) bool {
	return unicode.In(r, unicode.Arabic, unicode.Syriac) || 0x0900 <= r && r <= 0x0dff
}
