package textdiff

import (
	"hash/maphash"
	"strings"
	"unicode/utf8"
)

// document is a text in lines and passages. Lines are given by their index, from 0.
type document struct {
	// text ends with a line end, unless it is empty.
	text string
	// starts has the offset of each line, and then the length of the text.
	starts []int32
	// wraps is true for each line whose paragraph goes on in the next, so that its line end is only a space.
	wraps    []bool
	passages []passage
}

// lineRange is the lines from one up to, and without, another.
type lineRange struct{ from, to int }

func (r lineRange) isEmpty() bool { return r.from >= r.to }

// passage is a paragraph or a list item with all its lines, or any other line that is not blank.
type passage struct {
	from, to int32
	// key is the same however the passage is wrapped.
	key uint64
}

// newDocument divides a text. Unless it is prose, each line is a passage.
func newDocument(text string, prose bool) *document {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	count := strings.Count(text, "\n")
	d := &document{text: text, starts: make([]int32, 1, count+1), wraps: make([]bool, count)}
	for line := range strings.Lines(text) {
		d.starts = append(d.starts, d.starts[len(d.starts)-1]+int32(len(line)))
	}
	if prose {
		d.findWrapping()
	}
	var hash maphash.Hash
	hash.SetSeed(lineSeed())
	for from := 0; from < count; from++ {
		if strings.TrimSpace(d.line(from)) == "" {
			continue
		}
		hash.Reset()
		last := from
		words := d.line(from)
		for ; d.wraps[last]; last++ {
			next := d.line(last + 1)
			next = next[continuationSize(next):]
			words = strings.TrimRight(words, " \n")
			_, _ = hash.WriteString(words) // a hash cannot fail
			_, _ = hash.WriteString(spaceBetween(words, next))
			words = next
		}
		_, _ = hash.WriteString(words)
		d.passages = append(d.passages, passage{from: int32(from), to: int32(last + 1), key: hash.Sum64()})
		from = last
	}
	return d
}

func (d *document) lineCount() int { return len(d.wraps) }

func (d *document) offset(line int) int { return int(d.starts[line]) }

func (d *document) line(i int) string { return d.text[d.starts[i]:d.starts[i+1]] }

func (d *document) textOf(r lineRange) string { return d.text[d.starts[r.from]:d.starts[r.to]] }

// linesOf returns the lines of the passages from one up to, and without, another.
func (d *document) linesOf(from, to int) lineRange {
	return lineRange{from: int(d.passages[from].from), to: int(d.passages[to-1].to)}
}

func (d *document) passageText(i int) string { return d.textOf(d.linesOf(i, i+1)) }

func (d *document) keys() []uint64 {
	keys := make([]uint64, len(d.passages))
	for i, p := range d.passages {
		keys[i] = p.key
	}
	return keys
}

// findWrapping marks the line ends that a reader does not see. In doubt a line end counts, and is shown.
func (d *document) findWrapping() {
	const endOfPre = "</pre>"
	// fence closes the listing or the frontmatter that a line is in.
	fence := ""
	for i := range d.lineCount() {
		line := d.line(i)
		content := strings.TrimSpace(line[continuationSize(line):])
		isFirstOfPassage := i == 0 || !d.wraps[i-1]
		switch {
		case fence == endOfPre || fence == "" && strings.HasPrefix(content, "<pre"):
			fence = endOfPre
			if strings.Contains(content, endOfPre) {
				fence = ""
			}
		case fence != "":
			if strings.HasPrefix(content, fence) && strings.Trim(content, fence[:1]) == "" {
				fence = ""
			}
		case fenceOpenedBy(content, i == 0) != "":
			fence = fenceOpenedBy(content, i == 0)
		case isFirstOfPassage && !opensProse(line, content):
		case i+1 < d.lineCount():
			d.wraps[i] = wrapsInto(line, d.line(i+1))
		}
	}
}

func fenceOpenedBy(content string, isFirstLine bool) string {
	if isFirstLine && (content == "---" || content == "+++") {
		return content
	}
	if content == "----" || content == "...." || content == "++++" {
		return content
	}
	if !strings.HasPrefix(content, "```") && !strings.HasPrefix(content, "~~~") {
		return ""
	}
	info := strings.TrimLeft(content, content[:1])
	return content[:len(content)-len(info)]
}

// opensProse reports whether a line starts a paragraph or a list item.
func opensProse(line, content string) bool {
	isIndentedCode := strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
	return isListItem(content) || !isIndentedCode && !isMarkup(content)
}

// wrapsInto reports whether the next line goes on with a line's paragraph.
func wrapsInto(line, next string) bool {
	content := strings.TrimSpace(next[continuationSize(next):])
	isHardBreak := strings.HasSuffix(line, "  \n") || strings.HasSuffix(line, "\\\n") || strings.HasSuffix(line, " +\n")
	quoteDepth := func(s string) int { return strings.Count(s[:continuationSize(s)], ">") }
	return !isHardBreak && quoteDepth(line) == quoteDepth(next) && !isListItem(content) && !isMarkup(content)
}

// continuationSize returns the length of a line's indentation, with the marks of a quotation.
func continuationSize(line string) int { return len(line) - len(strings.TrimLeft(line, " \t>")) }

func isListItem(content string) bool {
	mark, _, hasText := strings.Cut(content, " ")
	if !hasText {
		return false
	}
	afterDigits := strings.TrimLeft(mark, "0123456789")
	return mark == "-" || mark == "+" || strings.Trim(mark, "*") == "" || strings.Trim(afterDigits, ".") == "" && afterDigits != "" || afterDigits == ")"
}

// isMarkup reports whether a line is blank, or one that must stand alone, such as a heading or a table's row.
func isMarkup(content string) bool {
	if strings.Trim(content, "-*_+. ") == "" || fenceOpenedBy(content, false) != "" {
		return true
	}
	first, _, _ := strings.Cut(content, " ")
	isHeading := strings.Trim(first, "#") == ""
	isAttribute := content[0] == '[' && !strings.HasPrefix(content, "[[") && (strings.HasSuffix(content, "]") || strings.HasPrefix(content, "[!"))
	isDefinition := strings.HasSuffix(first, "]:") || strings.Contains(first, "::")
	return isHeading || isAttribute || isDefinition || strings.IndexByte("|<=:", content[0]) >= 0 || strings.HasPrefix(content, "//")
}

// spaceBetween returns what a line end between two texts reads as. Chinese and Japanese have no space there.
func spaceBetween(before, after string) string {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	isWide := func(r rune) bool {
		return IsWordByItself(r) || 0x3000 <= r && r <= 0x30ff || 0xff00 <= r && r <= 0xffef
	}
	if isWide(last) && isWide(first) {
		return ""
	}
	return " "
}
