package gitwrite

import "strings"

// CleanMessage tidies a commit message as `git commit` does. It drops the space at
// the end of each line, and the blank lines at both ends, and joins runs of blank lines into one.
func CleanMessage(message string) string {
	var clean strings.Builder
	afterBlank := false
	for line := range strings.Lines(message) {
		line = strings.TrimRight(line, " \t\r\n")
		if line == "" {
			afterBlank = true
			continue
		}
		if afterBlank && clean.Len() > 0 {
			clean.WriteByte('\n')
		}
		clean.WriteString(line + "\n")
		afterBlank = false
	}
	return clean.String()
}
