package approval

import (
	"slices"
	"strings"
	"unicode"
)

// trailerKey opens the trailer by which a publish says that a token alone has cleared its gates. Nothing signs that claim.
const trailerKey = "Wikitool-Confirmed: "

// TokenTrailer returns the trailer for a token and the gates that it has cleared.
func TokenTrailer(token string, gates []string) string {
	return trailerKey + "token " + token + " (" + strings.Join(gates, ", ") + ")"
}

// HasTokenTrailer reports whether a message has such a trailer for a token, or with "" for any.
func HasTokenTrailer(message, token string) bool {
	return strings.Contains(message, "\n"+trailerKey+"token "+token)
}

// WithTrailer adds a trailer to a message. It joins those that are there, since git reads only the last paragraph.
func WithTrailer(message, trailer string) string {
	message = strings.TrimRight(message, "\n")
	gap := "\n\n"
	if start := strings.LastIndex(message, "\n\n"); start >= 0 {
		lines := strings.Split(message[start+2:], "\n")
		if isTrailer(lines[0]) && !slices.ContainsFunc(lines, isProse) {
			gap = "\n"
		}
	}
	return message + gap + trailer + "\n"
}

func isTrailer(line string) bool {
	key, _, found := strings.Cut(line, ": ")
	isOdd := func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return found && key != "" && !strings.ContainsFunc(key, isOdd)
}

// isProse is true of a line that neither is a trailer nor continues one.
func isProse(line string) bool { return !isTrailer(line) && !strings.HasPrefix(line, " ") }
