package merge

import (
	"regexp"
	"strings"
	"sync"

	"wikitool/internal/text/textdiff"
)

// maxPassage is the size of the longest passage that is merged by word.
const maxPassage = 256 << 10

// wordPattern matches what must come whole from one side. Half of one side's
// address or date with half of the other's would be one that nobody wrote.
var wordPattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		brackets    = `\[(?:[^\[\]]|\[[^\[\]]*\])*\]`
		parentheses = `\((?:[^()]|\([^()]*\))*\)`
		month       = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?`
		day         = `\d{1,2}(?:st|nd|rd|th|\.)?`
		unspaced    = `\p{Han}\p{Hiragana}\p{Katakana}`
		letters     = `[^\s\pP\pS\pZ` + unspaced + `]+`
	)
	return regexp.MustCompile(strings.Join([]string{
		"``.+?``|`[^`]+`", // a code span
		`!?` + brackets + `(?:` + parentheses + `|` + brackets + `)?`, // a link, a wikilink or an image
		`[a-z]+::?[^\s\[\]]*` + brackets,                              // a macro in AsciiDoc
		`(?:[a-z][a-z0-9+]*://|www\.)[^\s<>]+`,                        // a URL
		`<<[^<>]+>>|<[a-zA-Z/!][^<>]*>`,                               // a cross-reference or a tag
		`\{\{[^{}]*\}\}|\$[^\s$](?:[^$\n]*[^\s$])?\$`,                 // a placeholder or a formula
		day + `\s+(?:of\s+)?` + month + `,?\s+\d{4}`,                  // 3 March 2030
		month + `\s+` + day + `,?\s+\d{4}`,                            // March 3, 2030
		`\d+年\d+月(?:\d+日)?`,                                           // 2030年3月3日
		`\d{1,3}(?:\pZ\d{3})+\b(?:[.,]\d+)?`,                          // 1 000 000
		`[-+−]?` + letters + `(?:[-–_'’./:,@+]+` + letters + `)*`,     // a word, a number, a date or a path
		`\S`,
	}, "|"))
})

// passage is a text cut into gaps and words by turns. It starts and ends with a gap, and a gap may be empty.
// So the n-th word is item 2n+1.
type passage []string

func passageOf(text string) passage {
	var p passage
	done := 0
	for _, match := range wordPattern().FindAllStringIndex(text, -1) {
		p = append(p, text[done:match[0]], text[match[0]:match[1]])
		done = match[1]
	}
	return append(p, text[done:])
}

func (p passage) text() string { return strings.Join(p, "") }

func (p passage) words() []string {
	var words []string
	for i := 1; i < len(p); i += 2 {
		words = append(words, p[i])
	}
	return words
}

// wordEdits returns what a side has done to a passage. An edit of words includes the gaps on both sides of them.
// A gap that has changed between two words that have not is an edit by itself.
func wordEdits(base, side passage) edits {
	var all edits
	// These are the next gaps that no edit covers.
	inBase := 0
	inSide := 0
	compareGapsUpTo := func(end int) {
		for inBase < end {
			if base[inBase] != side[inSide] {
				all = append(all, textdiff.Block{A0: inBase, A1: inBase + 1, B0: inSide, B1: inSide + 1})
			}
			inBase += 2
			inSide += 2
		}
	}
	for _, words := range textdiff.Compare(base.words(), side.words()) {
		edit := textdiff.Block{A0: 2 * words.A0, A1: 2*words.A1 + 1, B0: 2 * words.B0, B1: 2*words.B1 + 1}
		compareGapsUpTo(edit.A0)
		all = append(all, edit)
		inBase = edit.A1 + 1
		inSide = edit.B1 + 1
	}
	compareGapsUpTo(len(base))
	return all
}

// mergeWords merges edits to different words. Those to neighbouring words share a gap, and so are a conflict:
// "6 kg" and "5 lb" must not make "6 lb".
func mergeWords(texts Sides[string]) (string, bool) {
	if max(len(texts.Base), len(texts.Mine), len(texts.Theirs)) > maxPassage {
		return "", false
	}
	v := each(texts, passageOf)
	var merged strings.Builder
	done := 0
	for _, r := range regionsOf(wordEdits(v.Base, v.Mine), wordEdits(v.Base, v.Theirs), overlap) {
		text, ok := mergeSameWords(cut(v, r))
		if !ok {
			return "", false
		}
		merged.WriteString(v.Base[done:r.from].text() + text)
		done = r.to
	}
	return merged.String() + v.Base[done:].text(), true
}

// mergeSameWords merges a stretch in which both sides may have made edits. That works if they made
// the same, or if one of them has only moved the breaks between the lines of a paragraph.
func mergeSameWords(v Sides[passage]) (string, bool) {
	texts := each(v, passage.text)
	if text, ok := pick(texts); ok {
		return text, true
	}
	switch unwrapped := each(texts, unwrap); unwrapped.Base {
	case unwrapped.Mine:
		return texts.Theirs, true
	case unwrapped.Theirs:
		return texts.Mine, true
	}
	return "", false
}

func unwrap(text string) string { return strings.ReplaceAll(text, "\n", " ") }
