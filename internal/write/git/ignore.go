package gitwrite

import (
	"slices"
	"strings"

	"wikitool/internal/text/textfile"
)

// WithPatterns returns the content of an ignore file with the patterns that it lacks added, and those patterns.
func WithPatterns(content []byte, patterns ...string) (edited []byte, added []string) {
	text := string(content)
	present := strings.Fields(text)
	added = slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool { return slices.Contains(present, pattern) })
	if len(added) == 0 {
		return content, nil
	}
	eol := textfile.EOL(text)
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += eol
	}
	return []byte(text + strings.Join(added, eol) + eol), added
}
