package markdown

import (
	"iter"
	"strings"
)

// pieceSize bounds the text that is parsed at once, since a syntax tree can take 200 times the room of its text.
const pieceSize = 1 << 20

// pieces divides a long text where that changes least: before a heading, else at
// a blank line, else at any line or word, and never in a fenced listing.
func pieces(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(text); {
			n := pieceLength(text[at:])
			if !yield(at, text[at:at+n]) {
				return
			}
			at += n
		}
	}
}

func pieceLength(text string) int {
	if len(text) <= pieceSize {
		return len(text)
	}
	var heading, paragraph, anyLine, at int
	fence := ""
	afterBlank := false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		if fence == "" {
			anyLine = at
			if afterBlank && line[0] > ' ' {
				paragraph = at
			}
			if line[0] == '#' {
				heading = at
			}
		}
		at += len(line)
		if at > pieceSize && (fence == "" || anyLine > 0) {
			break
		}
		marks := trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, "`~"))]
		if fence == "" && len(marks) >= 3 && !strings.Contains(trimmed[len(marks):], "`") {
			fence = marks
		} else if fence != "" && marks == trimmed && strings.HasPrefix(marks, fence) {
			fence = ""
			if at > pieceSize {
				return at
			}
		}
		afterBlank = trimmed == ""
	}
	switch {
	case heading > pieceSize/2:
		return heading
	case paragraph > pieceSize/2:
		return paragraph
	case anyLine > 0:
		return anyLine
	case fence != "":
		return len(text)
	}
	if space := strings.LastIndexByte(text[:pieceSize], ' '); space > 0 {
		return space + 1
	}
	return pieceSize
}
