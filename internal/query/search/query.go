package search

import (
	"slices"
	"strings"
	"unicode"

	"wikitool/internal/page"
	"wikitool/internal/page/terms"
)

// MaxQuery is the size of the longest query.
const MaxQuery = 4 << 10

// word is one thing that was typed. A page has it if it has the whole, or every part.
type word struct {
	// typed is the folded spelling.
	typed string
	// whole is empty unless the word is a compound, such as "dry-dock".
	whole  string
	parts  []string
	prefix bool
}

// phrase is a run of words that must stand together, in the form of terms.Phrase.
type phrase struct {
	text  string
	words []word
}

// isIn reports whether text has the phrase, as it is written or as it reads.
func (p phrase) isIn(text string) bool {
	if strings.Contains(terms.Phrase(text), p.text) {
		return true
	}
	hasLinks := strings.Contains(text, "]")
	return hasLinks && strings.Contains(terms.Phrase(page.Prose(text)), p.text)
}

// query is a parsed query. Parsing never fails: what is not syntax is words.
type query struct {
	words           []word
	excluded        [][]word
	phrases         []phrase
	excludedPhrases []phrase
}

func (q *query) empty() bool { return len(q.words) == 0 }

func parseQuery(text string, stemmer terms.Stemmer) query {
	var q query
	var common []word
	text = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`).Replace(text)
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		rest, negated := strings.CutPrefix(text, "-")
		if quoted, ok := strings.CutPrefix(rest, `"`); ok && strings.Contains(quoted, `"`) {
			quoted, text, _ = strings.Cut(quoted, `"`)
			p := phrase{text: terms.Phrase(quoted), words: splitWords(quoted)}
			switch {
			case len(p.words) == 0:
			case negated:
				q.excludedPhrases = append(q.excludedPhrases, p)
			default:
				q.phrases = append(q.phrases, p)
				q.words = append(q.words, p.words...)
			}
			continue
		}
		end := strings.IndexFunc(text, unicode.IsSpace)
		if end < 0 {
			end = len(text)
		}
		typed := text[:end]
		text = text[end:]
		words := splitWords(typed)
		if len(words) == 0 {
			continue
		}
		if last := &words[len(words)-1]; strings.HasSuffix(typed, "*") && !strings.HasPrefix(typed, "*") {
			*last = word{typed: last.typed, parts: []string{last.typed}, prefix: true}
		}
		// "--force" is an option that someone is looking for, not a negation.
		if negated && !strings.HasPrefix(typed, "--") {
			q.excluded = append(q.excluded, words)
			continue
		}
		for _, w := range words {
			if !w.prefix && stemmer.IsStop(w.typed) {
				common = append(common, w)
			} else {
				q.words = append(q.words, w)
			}
		}
	}
	if q.empty() {
		q.words = common
	}
	seen := map[string]bool{}
	q.words = slices.DeleteFunc(q.words, func(w word) bool {
		repeated := seen[w.typed]
		seen[w.typed] = true
		return repeated
	})
	return q
}

func splitWords(text string) []word {
	var words []word
	for _, token := range terms.Tokens(text) {
		whole, parts := terms.Split(token)
		switch {
		case terms.IsUnspaced(token) && len(parts) > 1:
			for _, pair := range terms.Pairs(parts) {
				words = append(words, word{typed: pair, parts: []string{pair}})
			}
		case whole != "":
			words = append(words, word{typed: whole, whole: whole, parts: parts})
		case len(parts) == 1:
			words = append(words, word{typed: parts[0], parts: parts})
		}
	}
	return words
}
