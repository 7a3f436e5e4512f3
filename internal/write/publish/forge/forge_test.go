package forge

import (
	"slices"
	"strings"
	"testing"

	"wikitool/internal/git"
)

func TestWhyRefused(t *testing.T) {
	for _, c := range []struct {
		messages  string
		toDefault bool
		want      Refusal
	}{
		{messages: "remote: error: Not allowed to push to protected branch main", want: ProtectedBranch},
		{messages: "remote: GitLab: You are not allowed to push code to protected branches on this project.", want: ProtectedBranch},
		{messages: "remote: error: GH006: no", want: ProtectedBranch},
		{messages: "remote: error: GH013: rules", toDefault: true, want: ProtectedBranch},
		{messages: "remote: error: GH013: rules\nremote: - Changes must be made through a pull request.", want: ProtectedBranch},
		{messages: "remote: error: GH013: rules\nremote: - Commits must have verified signatures.", want: OtherRefusal},
		{messages: "remote: error: GH013: rules\nremote: - GITHUB PUSH PROTECTION", toDefault: true, want: Secret},
		{messages: "remote: PUSH BLOCKED: Secrets detected in code changes", want: Secret},
		{messages: "[remote rejected] (pre-receive hook declined)", toDefault: true, want: OtherRefusal},
	} {
		if got := WhyRefused(c.messages, c.toDefault); got != c.want {
			t.Errorf("%q: got %d, want %d", c.messages, got, c.want)
		}
	}
}

func TestPullRequestAddress(t *testing.T) {
	for messages, want := range map[string]string{
		"Create a new pull request for 'a':\nhttp://f.example/o/r/pulls/new/a":                            "http://f.example/o/r/pulls/new/a",
		"View merge request for a:\nhttps://f.example/o/r/-/merge_requests/7":                             "https://f.example/o/r/-/merge_requests/7",
		"Open a pull request: https://f.example/r/7":                                                      "https://f.example/r/7",
		"Alerts:\nhttps://f.example/o/r/security\n\nNext:\nhttps://f.example/o/r/pull/new/a":              "https://f.example/o/r/pull/new/a",
		"This repository moved:\nhttps://f.example/o/new.git\n\nTo open a pull request, ask your manager": "",
		"": "",
	} {
		if got := PullRequestAddress(strings.Split(messages, "\n")); got != want {
			t.Errorf("%q: got %q, want %q", messages, got, want)
		}
	}
}

func TestWasPullRequest(t *testing.T) {
	for message, want := range map[string]bool{
		"Add kale (#12)\n\n* one\n":                                   true,
		"Merge pull request #12 from a/b\n":                           true,
		"Merge branch 'a' into 'main'\n\nSee merge request g/p!4\n":   true,
		"Add kale\n\nReviewed-on: https://f.example/o/r/pulls/3\n":    true,
		"Merge branch 'a'\n":                                          false,
		"Fix #12\n":                                                   false,
		"Add kale\n\nAs asked in the meeting (#12)\n":                 false,
		"Revert \"Merge pull request #12 from a/b\"\n\nIt was wrong.": false,
	} {
		if got := WasPullRequest(message); got != want {
			t.Errorf("%q: got %t", message, got)
		}
	}
}

func TestHeadsNamedIn(t *testing.T) {
	got := HeadsNamedIn("Add kale (#12)\n\nSee merge request g/p!4, and #main")
	if len(got) != 4 || !slices.Contains(got, git.Ref("refs/pull/12/head")) || !slices.Contains(got, git.Ref("refs/merge-requests/4/head")) {
		t.Errorf("got %q", got)
	}
}
