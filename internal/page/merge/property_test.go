package merge

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"wikitool/internal/page"
)

// writer makes up pages and edits. Each word that it writes is new, so its fate in a merge can be followed.
type writer struct {
	*rand.Rand
	// mark is the first letter of its words.
	mark    string
	written int
}

// draftPage is a page as words: its tags, its fields, and the lines of its body.
type draftPage struct {
	tags   []string
	fields [][]string
	lines  [][]string
}

func (w *writer) words(most int) []string {
	words := make([]string, 1+w.IntN(most))
	for i := range words {
		w.written++
		words[i] = fmt.Sprint(w.mark, w.written)
	}
	return words
}

// line returns a heading, an item, a blank line or a line of prose.
func (w *writer) line() []string {
	switch w.IntN(8) {
	case 0:
		return append([]string{"##"}, w.words(2)...)
	case 1:
		return append([]string{"-"}, w.words(4)...)
	case 2, 3:
		return nil
	}
	return slices.Concat(w.words(6), []string{"."}, w.words(6))
}

func (w *writer) page() draftPage {
	p := draftPage{tags: w.words(3), fields: [][]string{w.words(1), w.words(1)}}
	for range 2 + w.IntN(6) {
		p.lines = append(p.lines, w.line())
	}
	return p
}

// changeWords adds, removes or replaces words at one place.
func (w *writer) changeWords(words []string) []string {
	from := w.IntN(len(words) + 1)
	to := min(from+w.IntN(3), len(words))
	return slices.Concat(words[:from], w.words(2)[w.IntN(2):], words[to:])
}

func (w *writer) edit(p draftPage) draftPage {
	p.fields = slices.Clone(p.fields)
	p.lines = slices.Clone(p.lines)
	for range 1 + w.IntN(3) {
		at := w.IntN(len(p.lines))
		switch choice := w.IntN(10); {
		case choice == 0:
			p.tags = w.changeWords(p.tags)
		case choice == 1:
			p.fields[w.IntN(len(p.fields))] = w.words(1)
		case choice == 2 && len(p.lines) > 1:
			p.lines = slices.Delete(p.lines, at, at+1)
		case choice == 3:
			p.lines = slices.Insert(p.lines, at, w.line())
		case choice == 4:
			p.lines = append(p.lines, w.line(), w.line())
		default:
			p.lines[at] = w.changeWords(p.lines[at])
		}
	}
	return p
}

func (p draftPage) text() string {
	text := "---\ntags: [" + strings.Join(p.tags, ", ") + "]\n"
	for i, value := range p.fields {
		text += fmt.Sprintf("field%c: %s\n", 'A'+i, value[0])
	}
	text += "---\n"
	for _, words := range p.lines {
		text += strings.Join(words, " ") + "\n"
	}
	return text
}

func TestAMergeKeepsWhatWasAddedAndDropsWhatWasDeleted(t *testing.T) {
	word := regexp.MustCompile(`\b[bmt]\d+\b`)
	wordsOf := func(text string) []string { return word.FindAllString(text, -1) }
	without := func(words []string, mark string) []string {
		return slices.DeleteFunc(slices.Clone(words), func(w string) bool { return strings.HasPrefix(w, mark) })
	}
	const rounds = 3000
	merges := 0
	for seed := range uint64(rounds) {
		random := rand.New(rand.NewPCG(seed, 0))
		base := (&writer{Rand: random, mark: "b"}).page()
		texts := Sides[string]{
			Base:   base.text(),
			Mine:   (&writer{Rand: random, mark: "m"}).edit(base).text(),
			Theirs: (&writer{Rand: random, mark: "t"}).edit(base).text(),
		}
		result := mergeTexts(t, texts, Options{Syntax: page.Markdown})
		swapped := mergeTexts(t, Sides[string]{Base: texts.Base, Mine: texts.Theirs, Theirs: texts.Mine}, Options{Syntax: page.Markdown})
		fail := func(what string) {
			t.Fatalf("seed %d: %s\nbase:\n%s\nmine:\n%s\ntheirs:\n%s\nmerged:\n%s\nswapped:\n%s", seed, what, texts.Base, texts.Mine, texts.Theirs, result.Data, swapped.Data)
		}
		if (result.Data == nil) != (swapped.Data == nil) {
			fail("it merges only one way round")
		}
		if result.Data == nil {
			// A choice may drop only what the other side wrote.
			for keep, marks := range map[Keep]string{KeepMine: "m", KeepTheirs: "t", KeepBoth: "mt"} {
				kept := wordsOf(string(mergeTexts(t, texts, Options{Syntax: page.Markdown, Keep: keep}).Data))
				for _, w := range wordsOf(texts.Mine + texts.Theirs) {
					if strings.Contains(marks, w[:1]) && !slices.Contains(kept, w) {
						fail(fmt.Sprint("keeping ", keep, " loses ", w))
					}
				}
			}
			continue
		}
		merges++
		// What a side has left of its own words and the base's is there, once each and in that side's order.
		sides := each(texts, wordsOf)
		deleted := func(w string) bool {
			return w[0] == 'b' && (!slices.Contains(sides.Mine, w) || !slices.Contains(sides.Theirs, w))
		}
		mine := slices.DeleteFunc(slices.Clone(sides.Mine), deleted)
		theirs := slices.DeleteFunc(slices.Clone(sides.Theirs), deleted)
		// Since that holds both ways round, swapping can change only how the two sides' additions are ordered.
		for _, data := range [][]byte{result.Data, swapped.Data} {
			got := wordsOf(string(data))
			if !slices.Equal(without(got, "t"), mine) || !slices.Equal(without(got, "m"), theirs) {
				fail("a word is lost, out of place, or back")
			}
			if problems := parse(string(data), page.Markdown).Problems; len(problems) > 0 {
				fail(problems[0].Message)
			}
		}
	}
	if merges < rounds/2 || merges == rounds {
		t.Errorf("%d of %d pairs of edits merged, so the test shows too little", merges, rounds)
	}
}
