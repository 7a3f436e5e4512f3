package digest

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"wikitool/internal/text/disguise"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textdiff"
)

var (
	datePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}\b|\d{4}-[01]\d$)`)
	})
	// numberBefore and numberAfter find a number beside a word, as its unit or its month has.
	numberBefore = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d ?$`) })
	numberAfter  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ \d`) })
)

// Beside a number, these change it.
const (
	signs       = "<>≤≥-−"
	digitGroups = "0123456789 '\u00a0\u202f"
)

// figureKind says whether a token is a URL, a date or some other number. Otherwise it returns "".
func figureKind(token string) Kind {
	switch {
	case strings.Contains(token, "://"):
		return URL
	case !strings.ContainsFunc(token, unicode.IsDigit):
		return ""
	case datePattern().MatchString(token):
		return Date
	}
	return Number
}

func figuresIn(text string) map[Kind][]string {
	figures := map[Kind][]string{}
	for token := range textdiff.Tokens(text) {
		if kind := figureKind(token); kind != "" {
			figures[kind] = append(figures[kind], token)
		}
	}
	return figures
}

// changedFigures finds the numbers, dates and URLs that an edit replaces. Those in text that only comes or goes are not changed.
func changedFigures(r *textdiff.Revision, e textdiff.Edit, withUnits bool) []Item {
	takesWholeLines := e.Added == "" && strings.HasSuffix(e.Removed, "\n")
	if takesWholeLines || e.Removed == "" && strings.Trim(e.Added, signs+digitGroups) != "" {
		return nil
	}
	before, after := r.Around(e)
	if isListNumber(before, e, after) {
		return nil
	}
	const longestPhrase = 100
	items := replacedFigures(e.Removed, e.Added, len(e.Removed) > longestPhrase)
	for i := range items {
		items[i].Line = e.Line
	}
	if kind := unitKind(before, e, after); len(items) == 0 && withUnits && kind != "" {
		change := cmp.Or(excerpt(e.Removed), "nothing") + " → " + cmp.Or(excerpt(e.Added), "nothing")
		items = append(items, Item{Line: e.Line, Kind: kind, Message: change, sameAs: change})
	}
	if len(items) > 0 && !strings.Contains(e.Added, "\n") {
		before, after = wordsAround(r, e)
		for i := range items {
			if items[i].Kind != URL && before+after != "" {
				items[i].Message += ", in: " + excerpt(before+e.Added+after)
			}
		}
	}
	return items
}

// replacedFigures returns an item, without its place, for each kind of figure that one text has and the other lacks.
func replacedFigures(removed, added string, isPassage bool) []Item {
	old := figuresIn(removed)
	now := figuresIn(added)
	var items []Item
	for _, kind := range [...]Kind{Number, Date, URL} {
		gone := without(old[kind], now[kind])
		come := without(now[kind], old[kind])
		// In a rewritten passage, only a figure or two that give way to as many others are likely to be the same ones.
		isLikeForLike := len(gone) <= 2 && len(come) == len(gone)
		if len(gone) == 0 || isPassage && !isLikeForLike {
			continue
		}
		item := Item{Kind: kind, Message: list(gone) + " → " + list(come)}
		item.sameAs = item.Message
		// Pages that are stamped with today's date had all kinds of dates before.
		if kind == Date {
			item.sameAs = list(come)
		}
		if kind == URL && len(gone) == 1 && len(come) == 1 {
			item.sameAs = fmt.Sprint(hostOf(gone[0]), hostOf(come[0]), changeInURL(gone[0], come[0]))
		}
		items = append(items, item)
	}
	return items
}

func hostOf(url string) string {
	_, rest, _ := strings.Cut(url, "://")
	host, _, _ := strings.Cut(rest, "/")
	return host
}

// isListNumber reports whether an edit only renumbers an item of a list.
func isListNumber(before string, e textdiff.Edit, after string) bool {
	onlyDigits := strings.Trim(e.Removed+e.Added, "0123456789") == ""
	return onlyDigits && strings.TrimSpace(before) == "" && (strings.HasPrefix(after, ". ") || strings.HasPrefix(after, ") "))
}

// unitKind recognises an edit that changes what a number means and not its digits: its month, its unit or a sign.
func unitKind(before string, e textdiff.Edit, after string) Kind {
	addsDigits := e.Removed == "" && strings.ContainsFunc(e.Added, unicode.IsDigit)
	if addsDigits && numberBefore().MatchString(before) {
		return Number
	}
	const longestUnit = len("kilometres")
	isOneWord := func(text string) bool {
		return len(text) <= longestUnit && !strings.ContainsFunc(text, unicode.IsSpace)
	}
	if !isOneWord(e.Removed) || !isOneWord(e.Added) {
		return ""
	}
	months := strings.Fields("january february march april may june july august september october november december")
	isMonth := func(word string) bool {
		return len(word) >= len("jan") && slices.ContainsFunc(months, func(month string) bool { return strings.HasPrefix(month, strings.ToLower(word)) })
	}
	followsNumber := numberBefore().MatchString(before)
	isSign := strings.Trim(e.Removed+e.Added, signs) == "" && strings.IndexFunc(strings.TrimPrefix(after, " "), unicode.IsDigit) == 0
	switch {
	case isMonth(e.Removed) && isMonth(e.Added) && (followsNumber || numberAfter().MatchString(after)):
		return Date
	case isSign, followsNumber && strings.ContainsFunc(e.Removed, unicode.IsLetter) && e.Added != "":
		return Number
	}
	return ""
}

// without returns the tokens that are left when each of the others has cancelled one.
func without(tokens, others []string) []string {
	counts := map[string]int{}
	for _, other := range others {
		counts[other]++
	}
	var left []string
	for _, token := range tokens {
		if counts[token] > 0 {
			counts[token]--
		} else {
			left = append(left, token)
		}
	}
	return left
}

func list(figures []string) string { return cmp.Or(disguise.Reveal(plain.List(figures, 4)), "nothing") }
