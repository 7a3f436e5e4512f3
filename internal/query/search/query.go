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

// partTerms returns the terms of a word's parts.
func (w word) partTerms() []term {
	parts := make([]term, len(w.parts))
	for i, part := range w.parts {
		parts[i] = term{text: part, prefix: w.prefix}
	}
	return parts
}

// terms returns those of a word's parts, and that of the whole.
func (w word) terms() []term {
	if w.whole == "" {
		return w.partTerms()
	}
	return append(w.partTerms(), term{text: w.whole})
}

// wording is one way to put a question.
type wording struct {
	words []word
}

// terms returns the distinct terms of a wording.
func (w wording) terms() []term {
	var all []term
	for _, word := range w.words {
		for _, t := range word.terms() {
			if !slices.Contains(all, t) {
				all = append(all, t)
			}
		}
	}
	return all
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
	text string
	// wordings holds that of the text and then the others, as far as they have words.
	wordings        []wording
	excluded        [][]word
	phrases         []phrase
	excludedPhrases []phrase
}

func (q *query) empty() bool { return len(q.wordings) == 0 }

// parseQuery reads a query and its other wordings. Those only add words: a guess at how a page
// puts something must not shut out the pages that put it otherwise.
func parseQuery(text string, also []string, stemmer terms.Stemmer) query {
	q := parseText(text, stemmer)
	for _, other := range also {
		q.wordings = append(q.wordings, parseText(other, stemmer).wordings...)
	}
	return q
}

func parseText(text string, stemmer terms.Stemmer) query {
	q := query{text: text}
	var wanted wording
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
				wanted.words = append(wanted.words, p.words...)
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
				wanted.words = append(wanted.words, w)
			}
		}
	}
	if len(wanted.words) == 0 {
		wanted.words = common
	}
	seen := map[string]bool{}
	wanted.words = slices.DeleteFunc(wanted.words, func(w word) bool {
		repeated := seen[w.typed]
		seen[w.typed] = true
		return repeated
	})
	if len(wanted.words) > 0 {
		q.wordings = []wording{wanted}
	}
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
