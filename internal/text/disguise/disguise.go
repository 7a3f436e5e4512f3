// Package disguise finds characters that a reader cannot see, or takes for others.
//
// [Find] lists them, and [Reveal] spells them out. Both let pass what a script or an emoji needs.
package disguise

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"wikitool/internal/text/plain"
)

// Found is a run of invisible characters, or one character that looks like another.
type Found struct {
	// Start and End are offsets.
	Start, End int
	// LooksLike is what a reader sees. It is "" for what is invisible.
	LooksLike string
}

// Find returns what is disguised in a text, in order.
func Find(text string) []Found {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf || isInvisible(r) }) {
		return nil
	}
	found := slices.Concat(findInvisible(text), findLookAlikes(text))
	slices.SortFunc(found, func(a, b Found) int { return a.Start - b.Start })
	return found
}

// Describe words what was found in a text.
func (f Found) Describe(text string) string {
	run := text[f.Start:f.End]
	first, _ := utf8.DecodeRuneInString(run)
	switch count := utf8.RuneCountInString(run); {
	case f.LooksLike != "":
		return fmt.Sprintf("%U%s looks like %q", first, scriptOf(first), f.LooksLike)
	case tagText(run) != "":
		return fmt.Sprintf("%s (%U and on) spell %q", plain.Count(count, "invisible tag character"), first, plain.Clip(tagText(run), 100))
	case count > 1:
		return fmt.Sprintf("%s (%U and on)", plain.Count(count, "invisible character"), first)
	}
	return fmt.Sprintf("an invisible character, %U", first)
}

// Reveal spells out what is disguised in a text, and its control characters as [plain.Text] does.
func Reveal(text string) string {
	found := Find(text)
	// Where a space is all that has changed, its kind is all that there is to see.
	if r, size := utf8.DecodeRuneInString(text); size == len(text) && r != ' ' && unicode.Is(unicode.Zs, r) {
		found = []Found{{End: size}}
	}
	if len(found) == 0 {
		return plain.Text(text)
	}
	var b strings.Builder
	done := 0
	for _, f := range found {
		b.WriteString(text[done:f.Start])
		spell(&b, text[f.Start:f.End])
		done = f.End
	}
	return plain.Text(b.String() + text[done:])
}

func spell(b *strings.Builder, run string) {
	for run != "" {
		if rest := strings.TrimLeftFunc(run, isPrintableTag); rest != run {
			fmt.Fprintf(b, "⟨invisible tags: %s⟩", tagText(run[:len(run)-len(rest)]))
			run = rest
			continue
		}
		r, size := utf8.DecodeRuneInString(run)
		if escaped := plain.Line(run[:size]); escaped != run[:size] {
			b.WriteString(escaped)
		} else {
			fmt.Fprintf(b, "⟨%U⟩", r)
		}
		run = run[size:]
	}
}
