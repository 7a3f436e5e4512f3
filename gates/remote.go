package gates

import (
	"slices"
	"strings"

	"wikitool/internal/text/plain"
)

// Remote names the gate that keeps a push from a URL that is not on the allow-list.
const Remote = "remote"

// Allows reports whether url may be pushed to. URLs are compared exactly, apart
// from a trailing slash, ".git" and credentials. A nil list allows all.
func (l *AllowList) Allows(url string) bool {
	if l == nil {
		return true
	}
	isSame := func(allowed string) bool { return canonicalURL(allowed) == canonicalURL(url) }
	return l.Invalid == "" && slices.ContainsFunc(l.URLs, isSame)
}

func canonicalURL(url string) string {
	return strings.TrimRight(strings.TrimSuffix(strings.TrimRight(plain.Redact(url), "/"), ".git"), "/")
}

// checkRemote objects to a destination that is not on the allow-list.
func checkRemote(c *Change, p *Policy) []string {
	if p.AllowList != nil && p.AllowList.Invalid != "" {
		return []string{"the allow-list cannot be used: " + p.AllowList.Invalid}
	}
	var unlisted []string
	for _, url := range c.URLs {
		if !p.AllowList.Allows(url) {
			unlisted = append(unlisted, plain.Redact(url))
		}
	}
	if len(unlisted) == 0 {
		return nil
	}
	return []string{"not on the allow-list: " + plain.List(unlisted, mostNamed)}
}
