package plain

import "strings"

// Redact removes the credentials from every URL in text. The user name of an
// ssh URL stays, since it is no secret and selects the account.
func Redact(text string) string {
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(text, "://")
		if !found {
			return b.String() + text
		}
		b.WriteString(before + "://")
		authority := rest
		if end := strings.IndexAny(rest, "/?# \t\r\n"); end >= 0 {
			authority = rest[:end]
		}
		text = rest
		if at := strings.LastIndexByte(authority, '@'); at >= 0 {
			text = rest[at+1:]
			if user, _, _ := strings.Cut(authority[:at], ":"); strings.HasSuffix(before, "ssh") {
				b.WriteString(user + "@")
			}
		}
	}
}
