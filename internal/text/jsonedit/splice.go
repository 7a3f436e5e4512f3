package jsonedit

import (
	"bytes"
	"encoding/json"
	"strings"

	"wikitool/internal/text/textfile"
)

// The functions here change the text. None of them deletes a comment, or moves one to another value.

// insert adds a value, after a label if the parent is an object, as the parent's last child.
func (d *Document) insert(parent node, label string, value json.RawMessage) error {
	eol := textfile.EOL(d.text)
	closer := parent.end - 1
	if len(parent.children) == 0 {
		outer := d.indentAt(parent.start)
		inner := outer + d.indentUnit()
		comments := strings.TrimRight(d.text[parent.start+1:closer], " \t\r\n")
		return d.replace(parent.start+1, closer, comments+eol+inner+label+d.format(value, inner)+eol+outer)
	}
	last := parent.children[len(parent.children)-1]
	// A file that has a comma after its last value keeps that style.
	separator := ","
	trailer := ""
	if d.commaIn(last.end, closer) >= 0 {
		separator = ""
		trailer = ","
	}
	at, endsLine := d.afterComments(last.end, closer)
	comments := d.text[last.end:at]
	onOwnLine := strings.Contains(d.text[parent.start:last.from], "\n")
	if !onOwnLine && (!endsLine || comments == "") {
		return d.replace(at, at, separator+" "+label+string(value)+trailer)
	}
	indent := d.indentAt(last.from)
	if !onOwnLine {
		indent += d.indentUnit()
	}
	return d.replace(last.end, at, separator+comments+eol+indent+label+d.format(value, indent)+trailer)
}

// remove takes out a parent's i-th child, and one of the commas beside it.
func (d *Document) remove(parent node, i int) error {
	child := parent.children[i]
	next := parent.end - 1
	if i+1 < len(parent.children) {
		next = parent.children[i+1].from
	}
	inside := d.commentsIn(child.from, child.end)
	// The later part of the text is changed first, so that the earlier offsets hold.
	commaAfter := d.commaIn(child.end, next)
	commaBefore := -1
	if commaAfter >= 0 {
		d.cut(commaAfter, commaAfter+1)
	} else if i > 0 {
		commaBefore = d.commaIn(parent.children[i-1].end, child.from)
	}
	if inside == "" {
		d.cutWithSpace(child.from, child.end, i == 0)
	} else {
		d.text = d.text[:child.from] + inside + d.text[child.end:]
	}
	if commaBefore >= 0 {
		d.cut(commaBefore, commaBefore+1)
	}
	rest := d.text[parent.start+1:]
	if trimmed := strings.TrimLeft(rest, " \t\r\n"); len(parent.children) == 1 && !strings.HasPrefix(trimmed, "/") {
		d.text = d.text[:parent.start+1] + trimmed
	}
	return d.parse()
}

func (d *Document) cut(from, to int) { d.text = d.text[:from] + d.text[to:] }

// cutWithSpace cuts a child out, and with it the line that it had to itself, or the space on one side.
func (d *Document) cutWithSpace(from, to int, isFirst bool) {
	before := strings.TrimRight(d.text[:from], " \t")
	after := strings.TrimLeft(d.text[to:], " \t")
	startsLine := strings.HasSuffix(before, "\n")
	endsLine := strings.HasPrefix(after, "\n") || strings.HasPrefix(after, "\r\n")
	switch {
	case startsLine && endsLine:
		_, after, _ = strings.Cut(after, "\n")
		d.text = before + after
	case startsLine, isFirst && !endsLine:
		d.text = d.text[:from] + after
	default:
		d.text = before + d.text[to:]
	}
}

// commentEnd returns where the comment that starts at an offset ends, or the offset itself if none does.
func commentEnd(text string, at int) int {
	rest := text[at:]
	switch {
	case strings.HasPrefix(rest, "//"):
		line, _, _ := strings.Cut(rest, "\n")
		return at + len(strings.TrimSuffix(line, "\r"))
	case strings.HasPrefix(rest, "/*"):
		if inner, _, closed := strings.Cut(rest[2:], "*/"); closed {
			return at + len("/*") + len(inner) + len("*/")
		}
		return len(text)
	}
	return at
}

// commaIn returns the offset of the comma in a stretch between two values, or -1.
func (d *Document) commaIn(from, to int) int {
	for at := from; at < to; at = max(at+1, commentEnd(d.text, at)) {
		if d.text[at] == ',' {
			return at
		}
	}
	return -1
}

// afterComments returns the offset after the comma and the comments that follow
// a value on its line, and whether the line ends there. It looks no further than limit.
func (d *Document) afterComments(from, limit int) (end int, endsLine bool) {
	end = from
	comma := d.commaIn(from, limit)
	for at := from; at < limit; {
		switch c := d.text[at]; {
		case c == '\n' && at > comma:
			return end, true
		case c == ',' || c == '/':
			end = max(at+1, commentEnd(d.text, at))
			at = end
		default:
			at++
		}
	}
	return end, false
}

// commentsIn returns the comments inside a value that is about to go, ready to stand in its place.
func (d *Document) commentsIn(from, to int) string {
	var comments strings.Builder
	for at := from; at < to; at++ {
		// A slash in a string is not blanked.
		if d.text[at] == '/' && d.bare[at] == ' ' {
			end := commentEnd(d.text, at)
			comments.WriteString(d.text[at:end] + textfile.EOL(d.text) + d.indentAt(from))
			at = end - 1
		}
	}
	return comments.String()
}

func (d *Document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (d *Document) indentUnit() string {
	if len(d.root.children) > 0 && d.indentAt(d.root.children[0].from) != "" {
		return d.indentAt(d.root.children[0].from)
	}
	return "  "
}

func (d *Document) format(value json.RawMessage, indent string) string {
	var b bytes.Buffer
	if json.Indent(&b, value, indent, d.indentUnit()) != nil {
		return string(value) // parsing the result will report it
	}
	return strings.ReplaceAll(b.String(), "\n", textfile.EOL(d.text))
}

func (d *Document) replace(from, to int, with string) error {
	d.text = d.text[:from] + with + d.text[to:]
	return d.parse()
}
