//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wikitool/internal/dev/sandbox"
)

var fetches = flag.Int("fetches", 25, "how many commits the server under load fetches")

// edition is what each commit of the soak writes into several pages at once.
var edition = regexp.MustCompile(`edition(\d+)`)

// soakCommit returns the input for `git fast-import` that makes the n-th commit. Every tenth takes the place of the one before.
func soakCommit(n int, random *rand.Rand) string {
	var stream strings.Builder
	write := func(file, text string) {
		fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", file, len(text), text)
	}
	parent := "refs/heads/main^0"
	if n%10 == 9 {
		parent = "refs/heads/main^"
	}
	message := fmt.Sprint("edition", n)
	fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter T <t@example.invalid> %d +0000\ndata %d\n%s\nfrom %s\n", 1_900_000_000+n, len(message), message, parent)
	for _, name := range []string{"a", "b", "c"} {
		write(name+".md", fmt.Sprintf("# Marker edition%d\n\n[[a]] [[b]] [[c]] [[missing-edition%[1]d]]\n", n))
	}
	// The history must be held, but not what has been rewritten out of it. New words that do not compress would soon show that.
	if n%10 == 8 {
		var noise strings.Builder
		for range 3000 {
			fmt.Fprintf(&noise, "w%x ", random.Uint64())
		}
		write("noise.md", noise.String())
	}
	return stream.String()
}

func TestManyFetchesUnderLoad(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, sandbox.Files{"a.md": "# A\n"})
	remote := d.In("../remote.git")
	random := rand.New(rand.NewPCG(1, 2))
	var editionOf sync.Map
	commit := func(n int) string {
		cmd := remote.Command("git", "fast-import", "--quiet", "--force")
		cmd.Stdin = strings.NewReader(soakCommit(n, random))
		d.Must(cmd.Run())
		id := remote.Git("rev-parse", "main")
		if n%100 == 99 {
			remote.Git("gc", "-q")
		}
		return id
	}
	commit(0)
	forge := serveGit(t, d)
	f, session := followWithMCP(t, forge.env(), "--from", forge.url)

	var isDone atomic.Bool
	var answers atomic.Int64
	var load sync.WaitGroup
	defer load.Wait()
	defer isDone.Store(true)
	for _, c := range []toolCall{
		{tool: "search", args: object{"query": "marker"}},
		{tool: "read", args: object{"page": "a.md"}},
		{tool: "explore", args: object{"page": "b.md"}},
		{tool: "lint", args: object{"path": "c.md"}},
		{tool: "list", args: object{"limit": 3}},
		{tool: "history", args: object{"page": "a.md", "limit": 1}},
	} {
		load.Go(func() {
			for !isDone.Load() && !t.Failed() {
				checkOneCommit(t, session, c, &editionOf)
				answers.Add(1)
			}
		})
	}
	var memory []int
	for n := 1; n <= *fetches && !t.Failed(); n++ {
		id := commit(n)
		eventually(t, func() bool { return strings.Contains(f.logged(), "Serving commit "+id[:10]) })
		memory = append(memory, residentKB(f.process.Pid))
	}
	if strings.Contains(f.logged(), "warning") {
		t.Error("a fetch has failed")
	}
	checkFlat(t, memory, answers.Load())
}

// checkOneCommit holds an answer to one edition, which all other answers from its commit have too.
func checkOneCommit(t *testing.T, session *mcp.ClientSession, c toolCall, editionOf *sync.Map) {
	res, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: c.tool, Arguments: c.args})
	if err != nil || res.IsError {
		t.Errorf("%s: %v, %+v", c.tool, err, res)
		return
	}
	text := res.Content[0].(*mcp.TextContent).Text
	// A deleted section is rightly one of the edition before.
	text = sectionLists.ReplaceAllString(text, "")
	editions := slices.Compact(edition.FindAllString(text, -1))
	var commits []string
	for _, found := range commitID.FindAllStringSubmatch(text, -1) {
		commits = append(commits, found[1])
	}
	if len(editions) != 1 || len(slices.Compact(commits)) != 1 {
		t.Errorf("%s mixes commits, or names none: %s", c.tool, text)
	} else if known, _ := editionOf.LoadOrStore(commits[0], editions[0]); known != editions[0] {
		t.Errorf("%s has %s for a commit of %s: %s", c.tool, editions[0], known, text)
	}
}

var (
	commitID     = regexp.MustCompile(`commit(?:":"| )([0-9a-f]{10})`)
	sectionLists = regexp.MustCompile(`sections":\[[^]]*\]`)
)

// residentKB returns 0 where there is no /proc.
func residentKB(pid int) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmRSS:")
	number, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
	kb, _ := strconv.Atoi(number)
	return kb
}

// checkFlat compares the peaks of a long run's halves. Memory rises and falls within each, as the server starts afresh.
func checkFlat(t *testing.T, memory []int, answers int64) {
	const longRun = 2000
	if len(memory) < longRun {
		return
	}
	var peaks []int
	for part := range slices.Chunk(memory, len(memory)/8) {
		peaks = append(peaks, slices.Max(part)/1000)
	}
	t.Logf("%d fetches, %d answers. Peak memory in each eighth, MB: %v", len(memory), answers, peaks)
	// The first eighth is left out, since a new process puts off its first collection.
	early := slices.Max(peaks[1:4])
	late := slices.Max(peaks[4:])
	if 100*late > 115*early {
		t.Errorf("memory has grown from %d to %d MB", early, late)
	}
}
