package gates

import "testing"

func TestRemote(t *testing.T) {
	const ours = "https://example.org/wiki.git"
	const other = "https://example.org/public.git"
	to := func(urls ...string) Change { return Change{URLs: urls} }
	armed := Policy{AllowList: &AllowList{URLs: []string{ours}}}
	testGate(t, Remote, false, []gateCase{
		{name: "no list", change: to(other)},
		{name: "a listed URL", change: to(ours), policy: armed},
		{name: "an unlisted URL", change: to(other), policy: armed, reason: "not on the allow-list: " + other},
		{name: "one of two push URLs", change: to(ours, other), policy: armed, reason: "not on the allow-list: " + other},
		{name: "a password is not shown", change: to("https://ann:secret@example.org/public.git"), policy: armed, reason: "not on the allow-list: " + other},
		{name: "an empty list", change: to(ours), policy: Policy{AllowList: &AllowList{}}, reason: "not on the allow-list: " + ours},
		{
			name: "a list that cannot be read", change: to(ours), policy: Policy{AllowList: &AllowList{URLs: []string{ours}, Invalid: "it is not JSON"}},
			reason: "the allow-list cannot be used: it is not JSON",
		},
	})
}
