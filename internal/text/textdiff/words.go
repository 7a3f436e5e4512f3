package textdiff

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Op is what happens to a span of text.
type Op string

// The operations.
const (
	Same    Op = "same"
	Removed Op = "removed"
	Added   Op = "added"
)

// Span is a run of text with one fate.
type Span struct {
	Op   Op     `json:"op"`
	Text string `json:"text"`
}

// Hunk is a changed passage with a line of context on each side.
type Hunk struct {
	// Line is where it starts in the new text.
	Line  int    `json:"line"`
	Spans []Span `json:"spans"`
}

// Words compares two texts by line, and then by word within the lines that differ.
func Words(old, new string) []Hunk {
	a := slices.Collect(strings.Lines(old))
	b := slices.Collect(strings.Lines(new))
	hunks := []Hunk{}
	for _, group := range grouped(Compare(a, b), 1) {
		at := max(group[0].B0-1, 0)
		h := Hunk{Line: at + 1}
		for _, block := range group {
			h.add(Same, strings.Join(b[at:block.B0], ""))
			h.addWords(strings.Join(a[block.A0:block.A1], ""), strings.Join(b[block.B0:block.B1], ""))
			at = block.B1
		}
		h.add(Same, strings.Join(b[at:min(at+1, len(b))], ""))
		hunks = append(hunks, h)
	}
	return hunks
}

// grouped joins the blocks whose context would touch.
func grouped(blocks []Block, context int) [][]Block {
	var groups [][]Block
	for i, block := range blocks {
		if i == 0 || block.B0-blocks[i-1].B1 > 2*context {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], block)
	}
	return groups
}

func (h *Hunk) add(op Op, text string) {
	if n := len(h.Spans); n > 0 && h.Spans[n-1].Op == op {
		h.Spans[n-1].Text += text
	} else if text != "" {
		h.Spans = append(h.Spans, Span{Op: op, Text: text})
	}
}

func (h *Hunk) addWords(before, after string) {
	// A new or a deleted page has no words to pair, and may be very long.
	if before == "" || after == "" {
		h.add(Removed, before)
		h.add(Added, after)
		return
	}
	a := splitWords(before)
	b := splitWords(after)
	var blocks []Block
	for _, block := range Compare(a, b) {
		// A space or a short word that happens to stay would chop a new sentence into bits.
		if n := len(blocks); n > 0 {
			last := &blocks[n-1]
			if between := strings.Join(b[last.B1:block.B0], ""); len(strings.TrimSpace(between)) <= 3 && !strings.Contains(between, "\n") {
				last.A1 = block.A1
				last.B1 = block.B1
				continue
			}
		}
		blocks = append(blocks, block)
	}
	at := 0
	for _, block := range blocks {
		h.add(Same, strings.Join(b[at:block.B0], ""))
		h.add(Removed, strings.Join(a[block.A0:block.A1], ""))
		h.add(Added, strings.Join(b[block.B0:block.B1], ""))
		at = block.B1
	}
	h.add(Same, strings.Join(b[at:], ""))
}

// splitWords divides text into words and single other characters, losing nothing.
func splitWords(text string) []string {
	var words []string
	start := 0
	inWord := false
	for i, r := range text {
		isWord := (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) && !unicode.Is(unicode.Han, r)
		if i > 0 && (!isWord || !inWord) {
			words = append(words, text[start:i])
			start = i
		}
		inWord = isWord
	}
	if text != "" {
		words = append(words, text[start:])
	}
	return words
}

// Unified returns the difference in the form of `diff -u`, or "" if there is none.
func Unified(oldName, newName, old, new string) string {
	const context = 3
	a := slices.Collect(strings.Lines(old))
	b := slices.Collect(strings.Lines(new))
	var out strings.Builder
	write := func(mark string, lines []string) {
		for _, line := range lines {
			out.WriteString(mark + line)
			if !strings.HasSuffix(line, "\n") {
				out.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
	for _, group := range grouped(Compare(a, b), context) {
		if out.Len() == 0 {
			fmt.Fprintf(&out, "--- a/%s\n+++ b/%s\n", oldName, newName)
		}
		first := group[0]
		last := group[len(group)-1]
		before := min(first.B0, context)
		after := min(len(b)-last.B1, context)
		fmt.Fprintf(&out, "@@ -%d,%d +%d,%d @@\n", min(first.A0-before+1, len(a)), last.A1-first.A0+before+after,
			min(first.B0-before+1, len(b)), last.B1-first.B0+before+after)
		at := first.B0 - before
		for _, block := range group {
			write(" ", b[at:block.B0])
			write("-", a[block.A0:block.A1])
			write("+", b[block.B0:block.B1])
			at = block.B1
		}
		write(" ", b[at:at+after])
	}
	return out.String()
}
