package secrets

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// candidate is text that has the shape of a credential.
type candidate struct {
	// value is the secret itself, and whole is all that the pattern matched.
	value, whole string
	// around is that with some of the text on both sides.
	around []byte
}

// isSample recognises what documentation prints in place of a token.
func isSample(value string) bool {
	lower := strings.ToLower(value)
	marks := []string{"example", "xxxxxxxx", "00000000000000", "redacted", "placeholder", "your_", "your-", "invalidinvalid"}
	// The key of Azure's storage emulator, and the tokens in the manuals of Telegram and Discord.
	published := []string{"Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1", "110201543:", "MTk4NjIyNDgzNDcxOTI1MjQ4."}
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(lower, mark) }) ||
		slices.ContainsFunc(published, func(start string) bool { return strings.HasPrefix(value, start) })
}

// looksRandom tells a token from a long name that happens to have its prefix. A name's words
// are parted by signs, and a token has a stretch without one that is more than plain letters.
func looksRandom(c candidate) bool {
	const stretch = 8
	isSign := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return slices.ContainsFunc(strings.FieldsFunc(c.value, isSign), func(part string) bool {
		mixed := strings.ContainsFunc(part, unicode.IsDigit) || hasBothCases(candidate{value: part[1:]})
		return len(part) >= stretch && mixed
	})
}

// hasBothCases tells a key from a commit's id, which is as long.
func hasBothCases(c candidate) bool {
	return strings.ContainsFunc(c.value, unicode.IsUpper) && strings.ContainsFunc(c.value, unicode.IsLower)
}

// isSharedAccessSignature tells Azure's parameter "sig" from those of other sites, by its neighbours.
func isSharedAccessSignature(c candidate) bool {
	return bytes.Contains(c.around, []byte("sv=")) || bytes.Contains(c.around, []byte("SharedAccessSignature"))
}

var (
	// portThenMore is a port, followed by parameters, the next cell of a table, the end of a link, or words with no space before them.
	portThenMore = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d{2,5}(?:[?#;,\\].*=|\||\]\(|[^[:ascii:]])`) })
	// usualPort is one that is hardly the start of a password, whatever sign follows it.
	usualPort = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:80|443|3000|5000|8000|8080|8443)[#,?;*()]`) })
	// digestOrVersion is what follows the @ in the name of an image or a package.
	digestOrVersion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:sha(?:256|384|512):|\d+\.\d+\.\d+\.?$)`) })
)

// isRealPassword turns down a sample, and a URL whose colon and @ mean something else.
func isRealPassword(c candidate) bool {
	host := c.whole[strings.LastIndexByte(c.whole, '@')+1:]
	lower := strings.ToLower(c.value)
	hasPasswordParameter := strings.Contains(lower, "password=") || strings.Contains(lower, "pwd=")
	isPort := (portThenMore().MatchString(c.value) || usualPort().MatchString(c.value)) && !hasPasswordParameter
	return !isPort && !digestOrVersion().MatchString(host) && !isVariable(c.value) && !isSamplePassword(c.value, host)
}

func isVariable(password string) bool {
	opens := func(mark string) bool { return strings.HasPrefix(password, mark) }
	inPercents := opens("%") && strings.HasSuffix(password, "%")
	inEscapedBrackets := opens("&lt;") && strings.HasSuffix(password, "&gt;")
	inCapitals := strings.Trim(password, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
	return slices.ContainsFunc([]string{"$", "{", "[", "("}, opens) || inPercents || inEscapedBrackets || inCapitals
}

func isSamplePassword(password, host string) bool {
	lower := strings.Trim(strings.ToLower(password), "0123456789")
	for _, prefix := range [...]string{"your", "my", "db", "the", "some", "api", "access", "_", "-"} {
		lower = strings.TrimPrefix(lower, prefix)
	}
	samples := []string{"password", "passwd", "pass", "pwd", "secret", "token", "key", "changeme", "hunter", "bar", "redacted", "x-oauth-basic"}
	host, _, _ = strings.Cut(host, ":")
	local := host == "localhost" || host == "127.0.0.1" || !strings.Contains(host, ".")
	return slices.Contains(samples, lower) || strings.Trim(password, "*xX.…") == "" ||
		local && slices.Contains([]string{"postgres", "root", "admin", "guest", "test", "mysql", "dev"}, lower)
}
