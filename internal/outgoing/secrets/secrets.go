// Package secrets finds credentials by a short list of exact patterns.
//
// [Find] serves the secrets gate, and [Mask] hides credentials in all that a review or a refusal
// shows. To add a kind, give it a row in patterns.
package secrets

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// Window is the most bytes that one credential takes up.
const Window = 16 << 10

// Match is a credential in a text.
type Match struct {
	Kind string
	// At is where the match begins. Start and End enclose the secret itself.
	At, Start, End int
	Masked         string
	Fingerprint    string
	// Needle is text that any file with the same credential has.
	Needle string
}

// Find returns the credentials in data, in order.
func Find(data []byte) []Match {
	var found []Match
	for _, p := range patterns() {
		for _, cue := range p.cues {
			for at := 0; ; at += len(cue) {
				i := bytes.Index(data[at:], []byte(cue))
				if i < 0 {
					break
				}
				at += i
				if m, ok := p.match(data, at); ok {
					found = append(found, m)
					at = max(at, m.End-len(cue))
				}
			}
		}
	}
	slices.SortFunc(found, func(a, b Match) int { return a.At - b.At })
	return found
}

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

func (p *pattern) match(data []byte, cue int) (Match, bool) {
	// A token's prefix starts a word, or follows an escaped line end. "task-..." is no key.
	insideWord := cue > 0 && isAlphanumeric(data[cue]) && isAlphanumeric(data[cue-1])
	afterEscape := cue >= 2 && data[cue-2] == '\\'
	if p.before == 0 && insideWord && !afterEscape {
		return Match{}, false
	}
	size := 1024
	switch {
	case p.kind == privateKey:
		size = Window
	case p.before > 0:
		size = 64
	}
	from := max(cue-p.before, 0)
	window := data[from:min(from+size, len(data))]
	if p.kind == urlPassword && bytes.IndexByte(window[:min(len(window), 300)], '@') < 0 {
		return Match{}, false
	}
	span := p.compile().FindSubmatchIndex(window)
	if span == nil {
		return Match{}, false
	}
	whole := string(window[span[0]:span[1]])
	value := string(window[span[2]:span[3]])
	m := Match{
		Kind:   p.kind,
		At:     from + span[0],
		Start:  from + span[2],
		End:    from + span[3],
		Needle: value,
		Masked: value[:min(len(value)/5, 4)] + "****",
	}
	identity := value
	switch p.kind {
	case privateKey:
		identity = strings.Join(strings.Fields(strings.NewReplacer(`\n`, " ", `\r`, " ", ">", " ").Replace(value)), "")
		m.Needle = "PRIVATE KEY"
		m.Masked = "****"
		if len(identity) < 40 {
			return Match{}, false
		}
	case urlPassword:
		identity = whole
		m.Masked = "****"
		if isSamplePassword(value, whole[strings.LastIndexByte(whole, '@')+1:]) {
			return Match{}, false
		}
	default:
		if isSample(value) {
			return Match{}, false
		}
	}
	sum := sha256.Sum256([]byte(p.kind + "\x00" + identity))
	m.Fingerprint = hex.EncodeToString(sum[:8])
	return m, true
}

// isSample recognises what documentation prints in place of a token.
func isSample(value string) bool {
	lower := strings.ToLower(value)
	for _, mark := range [...]string{"example", "xxxxxxxx", "00000000000000", "redacted", "placeholder", "your_", "your-"} {
		if strings.Contains(lower, mark) {
			return true
		}
	}
	// The key of Azure's storage emulator, and the token in Telegram's manual.
	return strings.HasPrefix(value, "Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1") || strings.HasPrefix(value, "110201543:")
}

func isSamplePassword(password, host string) bool {
	lower := strings.Trim(strings.ToLower(password), "0123456789")
	for _, prefix := range [...]string{"your", "my", "db", "the", "some", "api", "access", "_", "-"} {
		lower = strings.TrimPrefix(lower, prefix)
	}
	samples := []string{"password", "passwd", "pass", "pwd", "secret", "token", "key", "changeme", "hunter", "bar", "redacted", "x-oauth-basic"}
	host, _, _ = strings.Cut(host, ":")
	local := host == "localhost" || host == "127.0.0.1" || !strings.Contains(host, ".")
	isVariable := strings.ContainsAny(password[:1], "${[(") || strings.HasPrefix(password, "%") && strings.HasSuffix(password, "%") ||
		strings.Trim(password, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
	return slices.Contains(samples, lower) || isVariable || strings.Trim(password, "*xX.…") == "" ||
		local && slices.Contains([]string{"postgres", "root", "admin", "guest", "test", "mysql", "dev"}, lower)
}

// Mask returns text with each credential masked. It keeps the number of lines.
func Mask(text string) string {
	var b strings.Builder
	done := 0
	for _, m := range Find([]byte(text)) {
		if m.Start >= done {
			b.WriteString(text[done:m.Start] + m.Masked + strings.Repeat("\n", strings.Count(text[m.Start:m.End], "\n")))
			done = m.End
		}
	}
	return b.String() + text[done:]
}
