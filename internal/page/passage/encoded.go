package passage

import (
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/terms"
)

// Encoded is a page's passages with their words as numbers. It takes about as much room as the text,
// and spares a server most of the work of a search.
type Encoded struct {
	Passages []Passage

	// words holds runs of them, and ends where each ends: the page's names, each heading, and each passage's header and text.
	words    []terms.Word
	ends     []uint32
	sections int
}

// Names returns the text that says what all of a page's passages are about.
func Names(p *page.Page) string { return p.Title + "\n" + strings.Join(p.Aliases, "\n") }

// Encode splits a page, and numbers its words.
func Encode(p *page.Page, text string, encoder *terms.Encoder) *Encoded {
	e := &Encoded{Passages: slices.Clone(Split(p, text)), sections: len(p.Sections)}
	e.ends = make([]uint32, 1, 2+len(p.Sections)+2*len(e.Passages))
	const usualWordSize = 4
	words := make([]terms.Word, 0, len(text)/usualWordSize)
	add := func(text string) {
		words = encoder.Append(words, text)
		e.ends = append(e.ends, uint32(len(words)))
	}
	add(Names(p))
	for _, s := range p.Sections {
		add(s.Title)
	}
	for _, one := range e.Passages {
		add(one.Header.Text)
		add(one.Text)
	}
	e.words = slices.Clone(words)
	return e
}

func (e *Encoded) run(i int) []terms.Word { return e.words[e.ends[i]:e.ends[i+1]] }

// Heading returns the words of a section's title or, for page.NoSection, those of Names.
func (e *Encoded) Heading(section int) []terms.Word { return e.run(1 + section) }

// Words returns those of passage i.
func (e *Encoded) Words(i int) (header, text []terms.Word) {
	return e.run(1 + e.sections + 2*i), e.run(2 + e.sections + 2*i)
}
