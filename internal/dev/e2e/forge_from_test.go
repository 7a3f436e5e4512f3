//go:build forge && unix

package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"wikitool/internal/dev/sandbox"
)

func TestForgeServedFromSSH(t *testing.T) {
	t.Parallel()
	d := variedWiki(t)
	url := serveSSH(t, d)
	keys := d.In("..")
	_, session := followWithMCP(t, nil, "--from", url, "--root", "docs", "--ssh-key", keys.Join("client"), "--known-hosts", keys.Join("known_hosts"), "--every", "200ms")
	followsEveryChange(t, session, d)

	keys.OK("ssh-keygen", "-q", "-t", "ed25519", "-N", "a passphrase", "-f", "locked")
	host, _, _ := strings.Cut(keys.Read("known_hosts"), " ")
	keys.Write(sandbox.Files{"empty": "", "other": host + " " + keys.Read("client.pub")})
	for _, c := range []struct{ key, hosts, want string }{
		{key: "client", hosts: "empty", want: "is not among the known hosts"},
		{key: "client", hosts: "other", want: "has shown another key"},
		{key: "client", hosts: "missing", want: "cannot use the known hosts"},
		{key: "host", hosts: "known_hosts", want: "has refused the key"},
		{key: "locked", hosts: "known_hosts", want: "has a passphrase"},
	} {
		if r := keys.Run("wikitool", "web", "--from", url, "--ssh-key", c.key, "--known-hosts", c.hosts); r.Code != 2 || !strings.Contains(r.Stderr, c.want) {
			t.Errorf("%+v: %v", c, r)
		}
	}
	if r := keys.Run("wikitool", "web", "--from", url+"x", "--ssh-key", "client", "--known-hosts", "known_hosts"); r.Code != 2 || !strings.Contains(r.Stderr, "no repository") {
		t.Error(r)
	}
}

// followPrivate reads with a token that may do nothing else, and sees a pull request being merged.
func followPrivate(t *testing.T, server gitea) {
	hosted := server.host(t, "private", teamWiki(pullRequestsFile))
	server.call(t, "PATCH", hosted.api, `{"private": true}`)
	var token struct {
		Secret string `json:"sha1"`
	}
	d := hosted.clone()
	d.Must(json.Unmarshal([]byte(server.post(t, "/users/"+giteaUser+"/tokens", `{"name": "reader", "scopes": ["read:repository"]}`)), &token))
	url := fmt.Sprintf("http://%s/%s/private.git", server.address, giteaUser)
	if r := d.Run("wikitool", "web", "--from", url); r.Code != 2 || !strings.Contains(r.Stderr, "WIKITOOL_FROM_TOKEN") {
		t.Errorf("without a token: %v", r)
	}
	_, session := followWithMCP(t, []string{"WIKITOOL_FROM_TOKEN=" + token.Secret}, "--from", url, "--every", "200ms")
	awaitHead(t, session, d)
	appendTo(d, "kale.md", "Sweeter after frost.\n")
	d.OK("wikitool", "publish")
	hosted.merge(hosted.open(d), "merge", true)
	awaitHead(t, session, hosted.clone())
	text, _ := call(t, session, "search", object{"query": "frost"})
	mustHave(t, text, "Sweeter after frost.")
}
