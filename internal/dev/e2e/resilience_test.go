//go:build unix

package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"wikitool/internal/dev/sandbox"
)

const logPolicy = "publish: {append_only: [log.md], confirm_at: {files_per_hour: 9999}}\n"

func TestAnInterruptedCommandLosesNothing(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		signal  syscall.Signal
		command string
		rounds  int
	}{
		"kill -9 in publish": {syscall.SIGKILL, "publish", 100},
		"kill -9 in sync":    {syscall.SIGKILL, "sync", 30},
		"Ctrl-C in publish":  {syscall.SIGINT, "publish", 15},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := sandbox.Repo(t, sandbox.Files{".wikitool.yml": logPolicy, "log.md": "# Log\n"})
			other := d.Clone("other")
			random := rand.New(rand.NewPCG(7, uint64(c.rounds)))
			var longest time.Duration
			for round := range c.rounds + 1 {
				theirs := fmt.Sprintf("- theirs %d\n", round)
				mine := fmt.Sprintf("- mine %d\n", round)
				other.Git("pull", "-q")
				want := sandbox.Files{"mine.md": d.Read("mine.md") + mine}
				for i := range 6 {
					want[fmt.Sprintf("t%d.md", i)] = strings.Repeat(theirs, 500)
					other.Write(sandbox.Files{fmt.Sprintf("t%d.md", i): strings.Repeat(theirs, 500)})
				}
				other.Write(sandbox.Files{"log.md": other.Read("log.md") + theirs})
				other.Commit("Theirs")
				other.Git("push", "-q")
				d.Write(sandbox.Files{"mine.md": want["mine.md"], "log.md": d.Read("log.md") + mine})

				cmd := d.Command("wikitool", c.command)
				cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
				cmd.Env = append(cmd.Environ(), "TMPDIR="+d.Join(".."))
				began := time.Now()
				d.Must(cmd.Start())
				// The first round runs to its end, and tells how long a run takes.
				if round > 0 {
					time.Sleep(time.Duration(random.Float64() * float64(longest)))
					_ = syscall.Kill(-cmd.Process.Pid, c.signal) // it may have ended
				}
				if err := cmd.Wait(); round == 0 {
					d.Must(err)
					longest = time.Since(began)
				}
				finish(d)
				for name, text := range want {
					if got := d.Git("show", "origin/main:"+name) + "\n"; got != text || d.Read(name) != text {
						t.Fatalf("round %d: %s is damaged: the remote has %d bytes and the checkout %d, want %d\n%s",
							round, name, len(got), len(d.Read(name)), len(text), d.Git("reflog", "-8", "HEAD", "origin/main"))
					}
				}
				if log := d.Read("log.md"); strings.Count(log, mine) != 1 || strings.Count(log, theirs) != 1 || strings.Count(log, "\n") != 2*round+3 {
					t.Fatalf("round %d: the log is\n%s", round, log)
				}
				if status := d.Git("status", "--porcelain"); status != "" {
					t.Fatalf("round %d: left behind:\n%s", round, status)
				}
			}
			d.Git("fsck", "--no-dangling")
			d.In("../remote.git").Git("fsck", "--no-dangling")
		})
	}
}

// finish publishes, and takes the one step that an error names.
func finish(d sandbox.Dir) {
	d.T.Helper()
	r := d.Run("wikitool", "publish")
	if _, step, named := strings.Cut(r.Stderr, "run this command again: "); named {
		d.OK("sh", "-c", strings.Replace(step, "rm ", "rm -f ", 1))
		r = d.Run("wikitool", "publish")
	}
	if r.Code != 0 {
		d.T.Fatalf("the rerun: %v", r)
	}
	d.Git("fetch", "-q")
}

func TestEightClonesPublishAtOnce(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, sandbox.Files{".wikitool.yml": logPolicy, "log.md": "# Log\n"})
	entry := func(i int) string { return fmt.Sprintf("\n## Clone %d\n- wrote a page\n- all well\n", i) }
	var clones []sandbox.Dir
	for i := range 8 {
		c := d.Clone(fmt.Sprint("clone", i))
		c.OK("wikitool", "hooks", "install")
		c.Write(sandbox.Files{fmt.Sprintf("p%d.md", i): "Mine\n", "log.md": "# Log\n" + entry(i)})
		clones = append(clones, c)
	}
	var wg sync.WaitGroup
	for _, c := range clones {
		wg.Go(func() {
			if r := c.Run("wikitool", "publish"); r.Code != 0 {
				t.Errorf("%s: %v", c.Path, r)
			}
		})
	}
	wg.Wait()
	d.OK("wikitool", "sync")
	for i := range clones {
		if strings.Count(d.Read("log.md"), entry(i)) != 1 || d.Read(fmt.Sprintf("p%d.md", i)) != "Mine\n" {
			t.Errorf("the work of clone %d is not whole:\n%s", i, d.Read("log.md"))
		}
	}
}

// Every line that is written is unique and never deleted, so all of them must end up on the remote.
func TestRandomWorkLosesNoTextAndNeedsItsTokens(t *testing.T) {
	t.Parallel()
	const limit = 5
	token := regexp.MustCompile(`--confirm ([0-9a-f]{12})`)
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 1))
			start := sandbox.Files{".wikitool.yml": "publish: {append_only: [log.md], confirm_at: {files: 5, files_per_hour: 9999}}\n", "log.md": "# Log\n"}
			for i := range 12 {
				start[fmt.Sprintf("p%d.md", i)] = "Theirs above\n1\n2\n3\nMine below\n"
			}
			d := sandbox.Repo(t, start)
			other := d.Clone("other")
			remote := d.In("../remote.git")
			d.OK("wikitool", "hooks", "install")
			var mine, theirs []string
			// send runs a command that may push, and checks what reached the remote without a token.
			send := func(words ...string) sandbox.Result {
				before := remote.Git("rev-parse", "main")
				files := d.All(false)
				r := d.Run(words[0], words[1:]...)
				if changed := strings.Fields(remote.Git("diff", "--name-only", before, "main")); len(changed) >= limit {
					t.Fatalf("%q sent %d files without a token", words, len(changed))
				}
				if r.Code == 42 && fmt.Sprint(files) != fmt.Sprint(d.All(false)) {
					t.Fatalf("the refusal of %q changed files", words)
				}
				return r
			}
			for step := range 45 {
				page := fmt.Sprintf("p%d.md", random.IntN(12))
				switch random.IntN(10) {
				case 0, 1, 2:
					for n := range 1 + random.IntN(4) {
						name := []string{fmt.Sprintf("p%d.md", random.IntN(12)), "log.md", fmt.Sprintf("new%d-%d.md", step, n)}[random.IntN(5)%3]
						mine = append(mine, fmt.Sprintf("- mine %d.%d\n", step, n))
						d.Write(sandbox.Files{name: d.Read(name) + mine[len(mine)-1]})
					}
				case 3:
					d.Git("add", page, "log.md")
				case 4:
					d.Run("git", "commit", "-qam", "By hand")
				case 5:
					other.Git("pull", "-q")
					theirs = append(theirs, fmt.Sprintf("- theirs %d\n", step), fmt.Sprintf("- their entry %d\n", step))
					other.Write(sandbox.Files{page: theirs[len(theirs)-2] + other.Read(page), "log.md": other.Read("log.md") + theirs[len(theirs)-1]})
					other.Commit("Theirs")
					other.Git("push", "-q")
				case 6:
					d.OK("wikitool", "sync")
				case 7:
					send("git", "push")
				case 8:
					send("wikitool", "publish", page)
				case 9:
					if r := send("wikitool", "publish"); r.Code == 42 && random.IntN(2) == 0 {
						d.OK("wikitool", "publish", "--confirm", token.FindStringSubmatch(r.Stdout)[1])
					} else if r.Code != 0 && r.Code != 42 {
						t.Fatalf("step %d: %v", step, r)
					}
				}
				expectOnce(t, d, mine)
			}
			if r := send("wikitool", "publish"); r.Code != 0 {
				d.OK("wikitool", "publish", "--confirm", token.FindStringSubmatch(r.Stdout)[1])
			}
			other.Git("pull", "-q")
			expectOnce(t, other, append(mine, theirs...))
		})
	}
}

func expectOnce(t *testing.T, d sandbox.Dir, lines []string) {
	t.Helper()
	all := fmt.Sprint(d.All(false))
	for _, line := range lines {
		if n := strings.Count(all, line); n != 1 || strings.Contains(all, "<<<<<<<") {
			t.Fatalf("%q stands %d times in %s", line, n, all)
		}
	}
}

func TestPublishOverHTTP(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, sandbox.Files{"a.md": "A\n"})
	backend := &cgi.Handler{
		Path: filepath.Join(d.Git("--exec-path"), "git-http-backend"), InheritEnv: []string{"PATH", "HOME"},
		Env: []string{"GIT_PROJECT_ROOT=" + d.Join(".."), "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=ann"},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ann" || password != "tern" {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	defer server.Close()
	d.Git("remote", "set-url", "origin", server.URL+"/remote.git")
	d.OK("wikitool", "init")
	d.In("../remote.git").OK("wikitool", "hooks", "install", "--server")

	if r := d.Run("wikitool", "publish"); r.Code != 3 || !strings.Contains(r.Stderr, "prompts disabled") {
		t.Fatalf("without credentials: %v", r)
	}
	d.Git("config", "credential.helper", "!f() { echo username=ann; echo password=tern; }; f")
	_, confirm, _ := strings.Cut(d.Run("wikitool", "publish").Stdout, "--confirm ")
	d.OK("wikitool", "publish", "--confirm", strings.TrimSpace(confirm))
	if got, want := d.In("../remote.git").Git("rev-parse", "main"), d.Git("rev-parse", "HEAD"); got != want || d.Git("status", "--porcelain") != "" {
		t.Errorf("the remote is at %s, and the clone at %s", got, want)
	}
}

func TestSyncEverySurvivesAnUnreachableRemote(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, sandbox.Files{"a.md": "A\n"})
	other := d.Clone("other")
	other.Write(sandbox.Files{"b.md": "B\n"})
	other.Commit("B")
	other.Git("push", "-q")
	d.Must(os.Rename(d.Join("../remote.git"), d.Join("../away.git")))
	cmd := d.Command("sh", "-c", "exec wikitool sync --every 50ms 2>../errors")
	d.Must(cmd.Start())
	eventually(t, func() bool { return strings.Contains(d.Read("../errors"), "cannot reach origin") })
	d.Must(os.Rename(d.Join("../away.git"), d.Join("../remote.git")))
	eventually(t, func() bool { return d.Read("b.md") == "B\n" })
	d.Must(cmd.Process.Signal(syscall.SIGTERM))
	d.Must(cmd.Wait())
}

func eventually(t *testing.T, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened")
		}
	}
}
