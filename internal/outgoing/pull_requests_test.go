package outgoing

import (
	"testing"

	"wikitool/internal/config"
	"wikitool/internal/git"
)

func TestRouteOf(t *testing.T) {
	const main, side, tag git.Ref = "refs/heads/main", "refs/heads/side", "refs/tags/v1"
	on := rules{Config: config.Config{Publish: config.Publish{PullRequests: true}}}
	usual := remoteWith(main, "a")
	// Its HEAD names no branch, so the default is found by name.
	headless := Remote{Tips: map[git.Ref]git.ID{"refs/heads/master": "a"}}
	for name, c := range map[string]struct {
		rules  rules
		remote Remote
		refs   []git.Ref
		want   route
	}{
		"a branch":                    {rules: on, remote: usual, refs: []git.Ref{side}, want: proposing},
		"the default branch":          {rules: on, remote: usual, refs: []git.Ref{main}, want: landing},
		"both":                        {rules: on, remote: usual, refs: []git.Ref{side, main}, want: landing},
		"a branch and a tag":          {rules: on, remote: usual, refs: []git.Ref{side, tag}, want: direct},
		"a branch, no setting":        {remote: usual, refs: []git.Ref{side}, want: direct},
		"the default, no setting":     {remote: usual, refs: []git.Ref{main}, want: direct},
		"a branch, invalid policy":    {rules: rules{invalid: "why"}, remote: usual, refs: []git.Ref{side}, want: direct},
		"the default, invalid policy": {rules: rules{invalid: "why"}, remote: usual, refs: []git.Ref{main}, want: landing},
		"a branch beside master":      {rules: on, remote: headless, refs: []git.Ref{side}, want: proposing},
		"one that displaces master":   {rules: on, remote: headless, refs: []git.Ref{main}, want: direct},
		"a commit, for its hook":      {rules: on, remote: remoteWith(git.HEAD, "a"), refs: []git.Ref{git.HEAD}, want: direct},
	} {
		req := Request{Remote: c.remote}
		for _, ref := range c.refs {
			req.Updates = append(req.Updates, Update{Ref: ref, Old: c.remote.Tips[ref], New: "b"})
		}
		if got := routeOf(req, c.rules); got != c.want {
			t.Errorf("%s: got route %d, want %d", name, got, c.want)
		}
	}
}
