package gates

import (
	"fmt"
	"slices"
	"testing"
)

// gateCase is a change, and what one gate must say about it.
type gateCase struct {
	name   string
	change Change
	policy Policy
	// reason is "" if the gate must let the change through.
	reason string
}

// testGate checks each case through Evaluate, so that the gate's row in the table is tested too.
func testGate(t *testing.T, gate string, confirmable bool, cases []gateCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			verdict := Evaluate(c.change, c.policy)
			var got, want Trip
			if i := slices.IndexFunc(verdict.Trips, func(trip Trip) bool { return trip.Gate == gate }); i >= 0 {
				got = verdict.Trips[i]
			}
			if c.reason != "" {
				want = Trip{Gate: gate, Reason: c.reason, Confirmable: confirmable}
			}
			if got != want {
				t.Errorf("got  %+v\nwant %+v", got, want)
			}
		})
	}
}

func changeOf(files ...File) Change { return Change{Files: files} }

func pageOf(lines int) Version { return Version{Mode: "100644", Blob: "b", Lines: lines, Page: true} }

func added(path string, lines int) File {
	return File{Path: path, Status: Added, New: pageOf(lines), Added: lines}
}

func deleted(path string) File {
	return File{Path: path, Status: Deleted, Old: pageOf(1), Removed: 1, LosesLines: true}
}

func renamed(from, to string) File {
	return File{Path: to, OldPath: from, Status: Renamed, Old: pageOf(1), New: pageOf(1)}
}

// resized is a page that only grows, or only shrinks.
func resized(path string, from, to int) File {
	return File{
		Path: path, Status: Modified, Old: pageOf(from), New: pageOf(to),
		Added: max(to-from, 0), Removed: max(from-to, 0), LosesLines: to < from,
	}
}

// numbered returns that many paths, by a format such as "notes/%d.md".
func numbered(format string, count int) []string {
	paths := make([]string, count)
	for i := range paths {
		paths[i] = fmt.Sprintf(format, i+1)
	}
	return paths
}

func manyAdded(format string, count int) []File {
	var files []File
	for _, path := range numbered(format, count) {
		files = append(files, added(path, 1))
	}
	return files
}

func TestWhatAVerdictAllows(t *testing.T) {
	large := changeOf(added("essay.md", 1000))
	leaking := large
	leaking.Secrets = []Secret{{Kind: "key"}}
	tokenOf := func(c Change) string { return Evaluate(c, Policy{}).Token }
	small := changeOf(added("note.md", 1))
	for _, c := range []struct {
		name    string
		change  Change
		token   string
		allowed bool
	}{
		{"a small change needs no token", small, "", true},
		{"a small change takes its own token", small, tokenOf(small), true},
		{"a small change refuses another's token", small, tokenOf(large), false},
		{"a large change needs a token", large, "", false},
		{"a large change takes its own token", large, tokenOf(large), true},
		{"a large change refuses another's token", large, tokenOf(small), false},
		{"no token clears a credential", leaking, tokenOf(large), false},
		{"nor does the lack of one", leaking, "", false},
	} {
		if got := Evaluate(c.change, Policy{}).Allows(c.token); got != c.allowed {
			t.Errorf("%s: allowed is %v", c.name, got)
		}
	}
}

func TestOnlyAProposalUnderPullRequestsNeedsNoToken(t *testing.T) {
	harmful := []File{deleted("a.md"), deleted("b.md"), deleted("c.md"), added(".wikitool.yml", 1)}
	key := []Secret{{Kind: "key", Path: "a.md", Line: 1, Fingerprint: "f"}}
	on := Policy{PullRequests: true}
	for name, c := range map[string]struct {
		change Change
		policy Policy
		want   []string
	}{
		"proposed":            {change: Change{Files: harmful, Proposed: true}, policy: on},
		"to the default":      {change: Change{Files: harmful}, policy: on, want: []string{MassUpdate, PolicyFile}},
		"without the setting": {change: Change{Files: harmful, Proposed: true}, want: []string{MassUpdate, PolicyFile}},
		"with a credential":   {change: Change{Files: harmful, Secrets: key, Proposed: true}, policy: on, want: []string{Secrets}},
		"to another remote": {
			change: Change{URLs: []string{"elsewhere"}, Proposed: true},
			policy: Policy{PullRequests: true, AllowList: &AllowList{URLs: []string{"here"}}},
			want:   []string{Remote},
		},
	} {
		var got []string
		for _, trip := range Evaluate(c.change, c.policy).Trips {
			got = append(got, trip.Gate)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestTheTokenOfAProposalFitsAnyNameButNotTheDefaultBranch(t *testing.T) {
	tokenFor := func(branch string, proposed bool) string {
		change := Change{Refs: []Ref{{Name: "refs/heads/" + branch}}, Files: []File{added("a.md", 1)}, Proposed: proposed}
		return Evaluate(change, Policy{PullRequests: true}).Token
	}
	if tokenFor("one", true) != tokenFor("other", true) {
		t.Error("the branch's name changes the token")
	}
	if tokenFor("main", true) == tokenFor("main", false) {
		t.Error("a proposal's token also takes the change to the default branch")
	}
}
