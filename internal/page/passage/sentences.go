package passage

import (
	"strings"

	"wikitool/internal/text/plain"
)

// firstSentences returns the start of a long line, of about the usual size.
func firstSentences(line string) string {
	if len(line) <= usualSize {
		return line
	}
	part := plain.Prefix(line, usualSize)
	for _, endings := range [...][]string{{". ", "? ", "! ", "。"}, {" "}} {
		end := 0
		for _, ending := range endings {
			if at := strings.LastIndex(part, ending); at >= 0 {
				end = max(end, at+len(ending))
			}
		}
		if end > len(part)/4 {
			return part[:end]
		}
	}
	return part
}
