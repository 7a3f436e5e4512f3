package page

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"wikitool/internal/text/textfile"
)

// Opening returns the first paragraph of the page's text, and its line.
func (p *Page) Opening(text string) (line int, paragraph string) {
	line = 1
	n := 0
	next := 0
	offset := 0
	start := -1
	end := len(text)
	for row := range strings.Lines(text) {
		n++
		for next < len(p.Sections) && p.Sections[next].Body <= offset {
			next++
		}
		trimmed := strings.TrimSpace(p.WithoutComments(text, Range{Start: offset, End: offset + len(row)}))
		inHeading := next < len(p.Sections) && offset >= p.Sections[next].Start
		skip := offset < p.Body || inHeading || trimmed == "" || SyntaxOf(p.Path) == AsciiDoc && isSetting(trimmed)
		if start >= 0 && skip {
			end = offset
			break
		}
		if start < 0 && !skip && !isDecoration(trimmed) {
			line = n
			start = offset
		}
		offset += len(row)
	}
	if start < 0 {
		return 1, p.Summary
	}
	return line, strings.TrimSpace(textfile.LF(p.WithoutComments(text, Range{Start: start, End: end})))
}

// Prose returns text with each link reduced to the words that a reader sees.
func Prose(text string) string {
	const longest = 1024
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(text, "[")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		window := rest[:min(len(rest), longest)]
		label, after, _ := strings.Cut(window, "]")
		switch end := strings.IndexByte(after, ')'); {
		case strings.HasPrefix(label, "[") && strings.HasPrefix(after, "]"):
			b.WriteString(label[max(strings.IndexByte(label, '|'), 0)+1:])
			text = rest[len(label)+2:]
		case strings.HasPrefix(after, "(") && end > 0 && !strings.Contains(label, "["):
			b.WriteString(label)
			text = rest[len(label)+end+2:]
		default:
			b.WriteByte('[')
			text = rest
		}
	}
}

// Etag returns a short digest of text, which is the same for any kind of line end.
func Etag(text string) string {
	sum := sha256.Sum256([]byte(textfile.LF(text)))
	return hex.EncodeToString(sum[:6])
}

// isDecoration reports whether a line is a badge, a rule, a comment or the like, and no prose.
func isDecoration(line string) bool {
	for _, opener := range [...]string{"![", "[![", "<!--", "---", "***"} {
		if strings.HasPrefix(line, opener) && (len(opener) != 3 || opener == "[![" || strings.Trim(line, opener) == "") {
			return true
		}
	}
	return line[0] == '<' && strings.IndexByte(line, '>') == len(line)-1
}

// isSetting reports whether a line of AsciiDoc is a comment, an attribute, a delimiter or a directive.
func isSetting(line string) bool {
	name, _, isMacro := strings.Cut(line, "::")
	return strings.ContainsAny(line[:1], ":[") || strings.HasPrefix(line, "//") || strings.Trim(line, line[:1]) == "" ||
		isMacro && !strings.Contains(name, " ") && strings.HasSuffix(line, "]")
}
