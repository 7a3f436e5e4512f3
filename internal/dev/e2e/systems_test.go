//go:build systems

package e2e

import (
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"wikitool/internal/dev/sandbox"
	"wikitool/internal/dev/tools/winegit/relay"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/failpoint"
)

// scenarios returns those in testdata whose names match the patterns.
func scenarios(t *testing.T, patterns ...string) testscript.Params {
	params := scriptParams(t)
	params.Dir = ""
	for _, pattern := range patterns {
		files, err := filepath.Glob(filepath.Join("testdata", pattern+".txtar"))
		if err != nil || len(files) == 0 {
			t.Fatalf("no scenario matches %s: %v", pattern, err)
		}
		params.Files = append(params.Files, files...)
	}
	return params
}

// fuseCacheExpiry is a little longer than Linux keeps what a FUSE driver has said of a name.
const fuseCacheExpiry = 1100 * time.Millisecond

// waitForFUSECache makes a scenario pause after each of its commands.
//
// The exFAT driver gives each spelling of a name an inode of its own. After a write to crops/kale.md,
// Crops/kale.md keeps its old size until the cache expires, and git reads only that many bytes.
// The driver has no option that turns the cache off.
func waitForFUSECache(params testscript.Params) {
	for name, run := range params.Cmds {
		params.Cmds[name] = func(ts *testscript.TestScript, neg bool, args []string) {
			run(ts, neg, args)
			time.Sleep(fuseCacheExpiry)
		}
	}
}

// exFAT is a real file system that ignores case, as those of macOS and Windows do.
func TestOnExFAT(t *testing.T) {
	t.Parallel()
	d := sandbox.New(t, nil)
	d.OK("sh", "-ec", "truncate -s 256M disk; mkfs.exfat disk; mkdir mounted")
	device := d.OK("losetup", "--find", "--show", "disk")
	t.Cleanup(func() { d.OK("losetup", "--detach", device) })
	d.OK("mount.exfat-fuse", device, "mounted")
	t.Cleanup(func() { d.OK("umount", "--lazy", "mounted") })

	oneSpelling := scenarios(t, "daily_loop", "answers")
	oneSpelling.WorkdirRoot = d.Join("mounted")
	testscript.Run(t, oneSpelling)

	severalSpellings := scenarios(t, "exfat/*")
	severalSpellings.WorkdirRoot = d.Join("mounted")
	waitForFUSECache(severalSpellings)
	testscript.Run(t, severalSpellings)

	for _, interruption := range []answer{kill, fail} {
		t.Run("a move of case meets a "+string(interruption), func(t *testing.T) {
			interruptRespelling(t, sandbox.Dir{T: t, Path: d.Join("mounted/" + string(interruption))}, interruption)
		})
	}
}

// interruptRespelling stops a move at each of its steps in turn. Once another command has run, the disk, the index and the link must agree.
func interruptRespelling(t *testing.T, d sandbox.Dir, interruption answer) {
	d.Write(sandbox.Files{"index.md": "[Kale](crops/kale.md)\n", "crops/kale.md": "# Kale\n\n[Leek](../crops/leek.md)\n", "crops/leek.md": "# Leek\n"})
	d.Git("init", "-q")
	d.Commit("Start")
	for stop := 0; ; stop++ {
		step := -1
		stepwise(d, command("mv", "crops", "Crops"), func(failpoint.Point) answer {
			step++
			if step == stop {
				return interruption
			}
			return goOn
		})
		d.OK("wikitool", "lint", "--fix")
		name := "crops"
		if strings.Contains(d.Read("index.md"), "Crops") {
			name = "Crops"
		}
		want := []string{name + "/kale.md", name + "/leek.md", "index.md"}
		if onDisk := slices.Sorted(maps.Keys(d.All(false))); !slices.Equal(onDisk, want) || d.Git("ls-files") != strings.Join(want, "\n") {
			t.Fatalf("after step %d the link has %s, the disk %q, and the index %q", stop, name, onDisk, d.Git("ls-files"))
		}
		if step < stop {
			return
		}
		if name == "Crops" {
			d.OK("wikitool", "mv", "Crops", "crops")
		}
	}
}

// buildEnv is the environment from before the tests got their private home, in which Go finds its caches.
var buildEnv = os.Environ()

func buildForWindows(d sandbox.Dir, args ...string) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(slices.Clone(buildEnv), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		d.T.Fatalf("go %q: %v\n%s", args, err, out)
	}
}

// startWine makes a Windows in a new folder, and returns the variables that select it.
func startWine(t *testing.T, d sandbox.Dir) []string {
	d.OK("ip", "link", "set", "lo", "up")
	env := []string{
		"WINEPREFIX=" + d.Join("windows"),
		// Debian's Wine looks for its server here. With a scenario's own TMPDIR it would start a second one on the same registry.
		"TMPDIR=" + d.Join("tmp"),
		"WINEPATH=Z:" + d.Join("exe"),
		"WINEDEBUG=-all",
		"WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=",
		"LANG=C.UTF-8",
	}
	run := func(script string) {
		// The processes that stay must not hold the test's pipes.
		d.OK("env", append(slices.Clone(env), "sh", "-ec", "{ "+script+"; } >log 2>&1 || { cat log; false; }")...)
	}
	run("mkdir windows tmp; wineserver --persistent")
	t.Cleanup(func() { run("wineserver --kill; wineserver --wait") })
	run("wine wineboot --init")
	// The host's git cannot find a folder on drive C. The registry's value wins over the environment's.
	run(`wine reg add 'HKCU\Environment' /f /v TMP /d "Z:$TMPDIR"`)
	// Go needs a function that Wine 8 has only under its older name.
	d.Write(sandbox.Files{"random.def": "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"})
	run("dll=windows/drive_c/windows/system32/bcryptprimitives.dll; [ -e $dll ] || ld -m i386pep --shared -e 0 -o $dll random.def")
	return env
}

func TestUnderWine(t *testing.T) {
	t.Parallel()
	d := sandbox.New(t, nil)
	buildForWindows(d, "build", "-o", d.Join("exe")+"/", "wikitool/cmd/wikitool")
	buildForWindows(d, "build", "-o", d.Join("exe/git.exe"), "wikitool/internal/dev/tools/winegit")
	wine := startWine(t, d)
	launcher := append(slices.Clone(wine), "wine", d.Join("exe/wikitool.exe"))
	d.Write(sandbox.Files{"bin/wikitool": "#!/bin/sh\nexec env " + plain.POSIX(launcher...) + " \"$@\"\n"})
	d.Must(os.Chmod(d.Join("bin/wikitool"), 0o755))

	t.Run("held files", func(t *testing.T) {
		d := sandbox.Dir{T: t, Path: d.Path}
		for _, pkg := range []string{"corpus/cache", "write/change"} {
			buildForWindows(d, "test", "-c", "-o", d.Join("exe/test.exe"), "wikitool/internal/"+pkg)
			if out := d.OK("env", append(slices.Clone(wine), "wine", "exe/test.exe", "-test.v", "-test.run", "OnWindows")...); !strings.Contains(out, "--- PASS") {
				t.Errorf("no test of %s has run:\n%s", pkg, out)
			}
		}
	})

	params := scenarios(t, "wine/*", "answers", "asciidoc", "edit", "edit_input", "move", "lint_output", "types", "page_history", "restore")
	params.Condition = func(name string) (bool, error) { return name == "wine", nil }
	setup := params.Setup
	params.Setup = func(e *testscript.Env) error {
		if err := setup(e); err != nil {
			return err
		}
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		e.Defer(func() { _ = listener.Close() }) // no call is under way
		go relay.Serve(listener, slices.Clone(e.Vars))
		e.Setenv(relay.AddressVariable, listener.Addr().String())
		e.Setenv("PATH", d.Join("bin")+":"+e.Getenv("PATH"))
		return nil
	}
	testscript.Run(t, params)
}
