// Package forge reads what GitHub, GitLab, Gitea and the like say through git.
//
// wikitool uses no forge's API. It learns why a push was refused, and where its pull request is, from
// the server's messages, and which commits came from a pull request from theirs.
package forge

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"wikitool/internal/git"
)

// Refusal is a forge's reason not to take a push.
type Refusal int

// The refusals.
const (
	OtherRefusal Refusal = iota
	ProtectedBranch
	Secret
)

// WhyRefused reads the messages of a push that was rejected.
func WhyRefused(messages string, toDefaultBranch bool) Refusal {
	lower := strings.ToLower(messages)
	says := func(signs ...string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(lower, sign) })
	}
	switch {
	// This comes first, since GitHub gives a secret and a broken rule the same number.
	case says("push protection", "cannot contain secrets", "secrets detected", "secret detected", "gh009"):
		return Secret
	case says("protected branch", "gh006", "through a pull request"):
		return ProtectedBranch
	// On another branch the rule is more likely about names or signatures, and a new branch would break it too.
	case says("gh013") && toDefaultBranch:
		return ProtectedBranch
	}
	return OtherRefusal
}

var (
	address           = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`https?://\S+`) })
	aboutPullRequests = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(pull|merge)[ _-]request|/pulls?/|/compare/`)
	})
)

// PullRequestAddress returns the address that a server's lines give for a pull request, or "".
// They may have others, such as that of a security alert.
func PullRequestAddress(lines []string) string {
	for i, line := range lines {
		found := address().FindString(line)
		withLineBefore := strings.Join(lines[max(i-1, 0):i+1], "\n")
		if found != "" && aboutPullRequests().MatchString(withLineBefore) {
			return found
		}
	}
	return ""
}

var number = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[#!](\d{1,9})\b`) })

// HeadsNamedIn returns the refs in which a forge may keep the pull requests that a commit's message
// names. Such a ref outlasts the branch. Most of those returned do not exist.
func HeadsNamedIn(message string) []git.Ref {
	var refs []git.Ref
	for _, match := range number().FindAllStringSubmatch(message, -1) {
		refs = append(refs, git.Ref("refs/pull/"+match[1]+"/head"), git.Ref("refs/merge-requests/"+match[1]+"/head"))
	}
	return refs
}

var mergedByForge = sync.OnceValue(func() *regexp.Regexp {
	inSubject := `\A(Merge pull request |Merged PR \d+|.*\((pull request )?[#!]\d+\)$)`
	inBody := `^(See merge request \S*!\d+|Reviewed-on: \S+/pulls/\d+)`
	return regexp.MustCompile(`(?m)` + inSubject + `|` + inBody)
})

// WasPullRequest reports whether a commit has the message that a forge writes when it merges or squashes one.
func WasPullRequest(message string) bool { return mergedByForge().MatchString(message) }
