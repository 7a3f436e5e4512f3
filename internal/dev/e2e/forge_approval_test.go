//go:build forge && unix

package e2e

import (
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"

	"wikitool/internal/dev/sandbox"
)

func signedPullRequest(t *testing.T, server gitea) {
	keys := sandbox.New(t, nil)
	keys.OK(needProgram(t, "ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-C", "ada", "-f", "key")
	hosted := server.host(t, "signed", teamWiki(pullRequestsFile+"  approvers:\n    - "+keys.Read("key.pub")))

	agent := hosted.clone()
	for i := range 12 {
		agent.Write(sandbox.Files{fmt.Sprintf("bed%d.md", i): fmt.Sprintf("# Bed %d\n", i)})
	}
	appendTo(agent, "log.md", "- twelve beds\n")
	mustHave(t, agent.OK("wikitool", "publish", "-m", "Add the beds"), "wikitool approve add-the-beds-")
	branch := agent.Git("branch", "--show-current")
	pr := hosted.open(agent)

	// The check takes the pull request from the forge's own ref for it, as a runner does.
	check := func() sandbox.Result {
		tip, _, _ := strings.Cut(agent.Git("ls-remote", "origin", "refs/heads/"+branch), "\t")
		head := fmt.Sprintf("refs/pull/%d/head", pr.Number)
		waitFor(t, "the pull request's head", func() bool { return strings.HasPrefix(agent.Git("ls-remote", "origin", head), tip) })
		ci := hosted.clone()
		ci.Git("fetch", "-q", "origin", head)
		ci.Git("checkout", "-q", "FETCH_HEAD")
		return ci.Run("wikitool", "doctor", "--since", "refs/remotes/origin/main", "--gates")
	}
	if r := check(); r.Code != 1 || !strings.Contains(r.Stdout, "signature of an approver: ada") {
		t.Fatalf("before the approval: %v", r)
	}

	approver := hosted.clone()
	before := approver.All(false)
	shown := approver.Run("wikitool", "approve", branch)
	token := regexp.MustCompile(`--confirm (\w+)`).FindStringSubmatch(shown.Stdout)
	if shown.Code != 42 || token == nil {
		t.Fatal(shown)
	}
	approver.OK("wikitool", "approve", branch, "--key", keys.Join("key"), "--confirm", token[1])
	if !maps.Equal(approver.All(false), before) || approver.Git("branch", "--show-current") != "main" {
		t.Error("the approver's checkout has changed")
	}
	if r := check(); r.Code != 0 || !strings.Contains(r.Stdout, "Approved by ada") {
		t.Fatalf("after the approval: %v", r)
	}

	// A colleague's entry gets there first. The merge that the forge needs for that costs no new signature.
	appendTo(approver, "log.md", "- sowed leeks\n")
	approver.OK("wikitool", "publish")
	hosted.merge(hosted.open(approver), "squash", true)
	agent.OK("wikitool", "sync")
	agent.OK("wikitool", "publish")
	if r := check(); r.Code != 0 {
		t.Fatalf("after the colleague's push: %v", r)
	}
	hosted.merge(pr, "merge", true)
	agent.OK("wikitool", "sync")
	mustHave(t, onMain(agent, "log.md"), "- sowed leeks\n- twelve beds\n")
	mustHave(t, agent.OK("wikitool", "history", "bed3.md"), "Approved by ada for main; signature verified")
	_, session := followWithMCP(t, nil, "--from", hosted.url)
	text, _ := call(t, session, "history", object{"page": "bed3.md"})
	mustHave(t, text, `"verified":true,"by":"ada"`)
}
