package review

import (
	"regexp"
	"strings"
	"sync"

	"wikitool/internal/text/disguise"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textdiff"
)

var mention = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[^A-Za-z0-9])@([A-Za-z0-9_])`) })

// inert returns one line of text that shows all that it holds, and calls nobody. A forge finds no mention in
// code, but a bot that waits for its name searches the whole comment, as a runner searches its log for "##[".
func inert(text string) string {
	text = plain.Line(disguise.Reveal(strings.ReplaceAll(text, "\t", "    ")))
	text = mention().ReplaceAllString(text, "${1}＠${2}")
	return strings.ReplaceAll(text, "##[", "#＃[")
}

// codeSpan returns text as inline code, which nothing in it can end.
func codeSpan(text string) string {
	const longest = 600
	text = plain.Clip(inert(plain.Prefix(text, 2*longest)), longest)
	delimiter := "`"
	for strings.Contains(text, delimiter) {
		delimiter += "`"
	}
	if delimiter == "`" && text != "" {
		return delimiter + text + delimiter
	}
	return delimiter + " " + text + " " + delimiter
}

// codeBlock returns the first lines that fit the room as a block, or "" for none. Each starts with a
// sign, so none can close the block, or be a command to a runner or to GitLab.
func codeBlock(lines []string, room int) string {
	if len(lines) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString("```diff\n")
	for i, line := range lines {
		if b.Len()+len(line) > room {
			b.WriteString(noteLine("and "+plain.Count(len(lines)-i, "more line")+", not shown") + "\n")
			break
		}
		b.WriteString(line + "\n")
	}
	return b.String() + "```\n"
}

func noteLine(note string) string { return "# " + plain.Clip(inert(note), 300) }

// spanLines returns the lines of a hunk, each after the sign by which a forge colours it.
func spanLines(spans []textdiff.Span) []string {
	var lines []string
	var current []textdiff.Span
	endLine := func() {
		lines = append(lines, signed(current)...)
		current = nil
	}
	for _, span := range spans {
		if span.Moved != nil {
			current = append(current, textdiff.Span{Op: span.Op, Text: "(" + span.MoveNote() + ")"})
			endLine()
			continue
		}
		for line := range strings.Lines(span.MarkedText()) {
			words, ended := strings.CutSuffix(line, "\n")
			if words != "" {
				current = append(current, textdiff.Span{Op: span.Op, Text: words})
			}
			if ended {
				endLine()
			}
		}
	}
	if len(current) > 0 {
		endLine()
	}
	return lines
}

// signed words one line, which is given as its parts. A forge does not wrap code, so this does.
func signed(parts []textdiff.Span) []string {
	signs := map[textdiff.Op]string{textdiff.Same: "|", textdiff.Removed: "-", textdiff.Added: "+"}
	switch len(parts) {
	case 0:
		return []string{signs[textdiff.Same]}
	case 1:
		return wrapped(signs[parts[0].Op], parts[0].Text)
	}
	var text strings.Builder
	for _, part := range parts {
		switch part.Op {
		case textdiff.Removed:
			text.WriteString("[-" + part.Text + "-]")
		case textdiff.Added:
			text.WriteString("{+" + part.Text + "+}")
		case textdiff.Same:
			text.WriteString(part.Text)
		}
	}
	return wrapped("!", text.String())
}

func wrapped(sign, text string) []string {
	const width = 100
	var lines []string
	for text != "" {
		line := plain.Prefix(text, width)
		if space := strings.LastIndexByte(line, ' '); space > 0 && len(line) < len(text) {
			line = line[:space+1]
		}
		// Bytes that are no text have no place at which to break.
		if line == "" {
			line = text[:min(width, len(text))]
		}
		lines = append(lines, sign+" "+inert(line))
		text = text[len(line):]
	}
	return lines
}
