//go:build unix

package e2e

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"wikitool/internal/dev/sandbox"
)

// A document's examples run in order, on the example wiki with a remote. A command must succeed unless its comment begins "exit N".
func TestTheExamplesInTheDocs(t *testing.T) {
	t.Parallel()
	// These build the project, never end, or need a cluster. The tests of HTTP, Traefik and the image start the same servers.
	notRun := []string{"make ", "tar ", "openssl ", "wikitool mcp serve --from https://git.example.org", "traefik ", "WIKI_URL=", "kubectl "}
	before := map[string]string{
		"approvals.md": `ssh-keygen -q -t ed25519 -N '' -C NAME -f ../key; git config user.signingKey "${PWD%/*}/key"
			echo "  approvers: $(cat ../key.pub)" >>.wikitool.yml; git commit -qam Approvers; git push -q --no-verify
			echo "NAME $(cat ../key.pub)" >signers; for page in crops/* jobs/*; do echo Checked. >>"$page"; done`,
		"gates.md":               `for page in crops/* jobs/*; do echo Checked. >>"$page"; done`,
		"hooks-and-ci.md":        "mkdir docs; echo Start here. >docs/index.md; git add docs; git commit -qm Docs; git push -q --no-verify",
		"teams.md":               "echo '  pull_requests: true' >>.wikitool.yml; git commit -qam Team; git push -q --no-verify; echo Frost. >>crops/Kale.md",
		"skills-and-memories.md": "mkdir -p ../claude/projects/-src-shop/memory; echo Deploy daily. >../claude/projects/-src-shop/memory/deploys.md",
	}
	startsIn := map[string]string{"hooks-and-ci.md": "../remote.git", "getting-started.md": ".."}
	documents, _ := filepath.Glob("../../../docs/*.md")
	for _, document := range append(documents, "../../../README.md", "../../../INSTALL-MCP.md") {
		text, err := os.ReadFile(document)
		if err != nil {
			t.Fatal(err)
		}
		blocks := regexp.MustCompile("(?ms)^```(sh|yaml)\n(.*?)^```").FindAllStringSubmatch(string(text), -1)
		if name := filepath.Base(document); len(blocks) > 0 {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				if _, err := exec.LookPath("ssh-keygen"); err != nil && name == "approvals.md" {
					t.Skip("needs ssh-keygen")
				}
				d := publishedExample(t)
				d.OK("sh", "-ec", before[name])
				r := &reader{Dir: d.In(startsIn[name]), memories: d.Join("../claude")}
				for _, block := range blocks {
					language := block[1]
					code := block[2]
					switch {
					case language == "sh" && !slices.ContainsFunc(notRun, func(start string) bool { return strings.HasPrefix(code, start) }):
						r.follow(t, code)
					case language == "yaml" && !slices.Contains([]string{"name", "wiki", "http"}, code[:strings.Index(code, ":")]):
						sandbox.New(t, sandbox.Files{".wikitool.yml": code}).OK("wikitool", "lint")
					}
				}
			})
		}
	}
}

// publishedExample is the example wiki, set up with a bare remote that has all of it.
func publishedExample(t *testing.T) sandbox.Dir {
	d := sandbox.New(t, nil)
	d.OK("sh", "-ec", `wikitool init --example; git init -q --bare ../remote.git; git remote add origin "${PWD%/*}/remote.git"
		wikitool init; git add -A; git commit -qm Start; git push -qu --no-verify origin main`)
	return d
}

// reader types the commands of a document, and copies a token from one to the next.
type reader struct {
	sandbox.Dir
	memories, token string
}

func (r *reader) follow(t *testing.T, code string) {
	for line := range strings.Lines(strings.ReplaceAll(code, "\\\n", "")) {
		if dir, ok := strings.CutPrefix(line, "cd "); ok {
			r.Dir = r.In(strings.TrimSpace(dir))
			continue
		}
		want := "0"
		if m := regexp.MustCompile(`# exit (\d+)`).FindStringSubmatch(line); m != nil {
			want = m[1]
		}
		res := r.Run("env", "CLAUDE_CONFIG_DIR="+r.memories, "sh", "-ec", strings.ReplaceAll(line, "TOKEN", cmp.Or(r.token, "TOKEN")))
		if strconv.Itoa(res.Code) != want {
			t.Fatalf("%s%s", line, res)
		}
		if m := tokenPattern.FindStringSubmatch(res.Stdout + res.Stderr); m != nil {
			r.token = m[1]
		}
	}
}
