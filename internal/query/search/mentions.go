package search

import (
	"context"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/page/terms"
	"wikitool/internal/parallel"
	"wikitool/internal/text/textfile"
)

// Naming returns, in order, those of the accepted pages that have one of some names in their prose or in a field.
// Case and accents do not matter, but the words are not stemmed. Accept is called concurrently.
func Naming(ctx context.Context, s *corpus.Snapshot, names []string, accept func(page int) bool) ([]int, error) {
	ix := newIndex(s)
	var finder nameFinder
	var candidates []int
	for _, name := range names {
		parts := strings.Fields(terms.Phrase(name))
		if len(parts) == 0 {
			continue
		}
		finder.add(parts)
		for i, hasWords := range ix.withAll(splitWords(strings.Join(parts, " "))) {
			if hasWords {
				candidates = append(candidates, i)
			}
		}
	}
	slices.Sort(candidates)
	candidates = slices.Compact(candidates)
	reader := s.Reader(ctx)
	defer reader.Close()
	const dropped = -1
	err := parallel.For(ctx, len(candidates), func(_, k int) {
		if i := candidates[k]; !accept(i) || !finder.isInFields(s.Head(i)) && !finder.isInProse(s, i, reader.Text(i)) {
			candidates[k] = dropped
		}
	})
	return slices.DeleteFunc(candidates, func(i int) bool { return i == dropped }), err
}

// nameFinder looks for names, each of which is some folded words in a row.
type nameFinder struct {
	names   [][]string
	longest int
	// byInitial holds all their words, by the first byte.
	byInitial [256][]string
}

func (f *nameFinder) add(parts []string) {
	f.names = append(f.names, parts)
	f.longest = max(f.longest, len(parts))
	for _, word := range parts {
		f.byInitial[word[0]] = append(f.byInitial[word[0]], word)
	}
}

// isInFields looks only at the values. A key names nothing, and nor does a link to another page.
func (f *nameFinder) isInFields(p *page.Page) bool {
	return slices.ContainsFunc(p.Fields.Strings(), func(value string) bool {
		return f.find(value, func(offset int) bool { return !isInLinkOrURL(value, offset) })
	})
}

// isInProse leaves the page's facts unread unless its text has a name, since many candidates only have the words.
func (f *nameFinder) isInProse(s *corpus.Snapshot, i int, text string) bool {
	var lines *textfile.Lines
	return f.find(text, func(offset int) bool {
		if lines == nil {
			lines = textfile.NewLines(text)
		}
		return !isInLinkOrURL(text, offset) && isProse(s.Page(i), lines.Line(offset), offset)
	})
}

// find reports whether text has a name at an offset that counts.
func (f *nameFinder) find(text string, counts func(offset int) bool) bool {
	// These are the last words that were read, and where each starts.
	words := make([]string, 0, 2*f.longest)
	starts := make([]int, 0, 2*f.longest)
	endsName := func(word string, start int) bool {
		if len(words) == cap(words) {
			words = append(words[:0], words[f.longest:]...)
			starts = append(starts[:0], starts[f.longest:]...)
		}
		words = append(words, word)
		starts = append(starts, start)
		for _, name := range f.names {
			first := len(words) - len(name)
			if first < 0 || !strings.EqualFold(word, name[len(name)-1]) || !slices.EqualFunc(words[first:], name, strings.EqualFold) {
				continue
			}
			if !isDivided(text[starts[first]:start]) && counts(starts[first]) {
				return true
			}
		}
		return false
	}
	for start, token := range terms.Tokens(text) {
		if !f.mayHaveWord(token) {
			words = words[:0]
			starts = starts[:0]
			continue
		}
		if terms.IsPlain(token) {
			if endsName(token, start) {
				return true
			}
			continue
		}
		_, parts := terms.Split(strings.ToLower(token))
		if slices.ContainsFunc(parts, func(part string) bool { return endsName(part, start) }) {
			return true
		}
	}
	return false
}

// mayHaveWord rules most tokens out before they are taken apart, which is slow.
func (f *nameFinder) mayHaveWord(token string) bool {
	for i := range len(token) {
		if token[i] >= utf8.RuneSelf {
			return true // it may fold to anything
		}
		// This is the lower case of a letter, and leaves a digit as it is.
		for _, word := range f.byInitial[token[i]|0x20] {
			if len(token)-i >= len(word) && strings.EqualFold(token[i:i+len(word)], word) {
				return true
			}
		}
	}
	return false
}

// isDivided reports whether words in a row stand in different paragraphs, items or cells.
func isDivided(text string) bool {
	text = textfile.LF(text)
	return slices.ContainsFunc([]string{"\n\n", "\n- ", "\n* ", "\n#", "|"}, func(mark string) bool { return strings.Contains(text, mark) })
}

// isProse reports whether an offset is outside the frontmatter, the listings, the list blocks and the references of a page.
func isProse(p *page.Page, line, offset int) bool {
	last := sort.Search(len(p.Blocks), func(i int) bool { return p.Blocks[i].Line > line }) - 1
	isInCode := last >= 0 && p.Blocks[last].Kind == page.CodeBlock && line < p.Blocks[last].Line+p.Blocks[last].Lines
	next, _ := slices.BinarySearchFunc(p.Refs, offset, func(ref page.Ref, offset int) int { return ref.End - offset - 1 })
	isInTarget := next < len(p.Refs) && p.Refs[next].Start <= offset
	return offset >= p.Body && !isInTarget && !p.InListBlock(offset) && !isInCode
}

// isInLinkOrURL looks only as far as a link can be long, which keeps a huge line linear.
func isInLinkOrURL(text string, offset int) bool {
	const reach = 300
	before := text[max(offset-reach, 0):offset]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	after, _, _ := strings.Cut(text[offset:min(offset+reach, len(text))], "\n")
	word := before[strings.LastIndexAny(before, " \t")+1:]
	if strings.Contains(word, "://") || strings.Contains(word, "](") && !strings.Contains(word[strings.LastIndex(word, "]("):], ")") {
		return true
	}
	isOpen := strings.LastIndexByte(before, '[') > strings.LastIndexByte(before, ']')
	_, rest, isClosed := strings.Cut(after, "]")
	return isOpen && isClosed && rest != "" && strings.ContainsAny(rest[:1], "([]")
}
