package main

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
)

// history times a page's last ten changes in a generated history, in which each commit edits one page at random.
func (b *bench) history(commits int) error {
	fmt.Printf("%d commits, %d cores, %s/%s. Medians in ms.\n\n| | wikitool | Beside | Ratio | Target |\n|---|---|---|---|---|\n",
		commits, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	// The fewer pages there are, the less far back the ten changes lie, and the more the start of a process counts.
	for _, pages := range []int{100, 500, 2000} {
		s, err := b.generateHistory(commits, pages)
		if err != nil {
			return err
		}
		on := func(setUp func() error, words ...string) contender {
			return contender{on: s, setUp: setUp, commands: [][]string{words}}
		}
		page := s.pages[len(s.pages)/2]
		own := []string{b.binary, "history", page, "--limit", "10"}
		dropCache := func() error { return os.RemoveAll(filepath.Join(s.dir, ".git", "wikitool", "cache")) }
		cold := b.race(3, on(dropCache, own...))
		// The cache is as large as it gets.
		b.err = cmp.Or(b.err, s.script([]string{b.binary, "history", page, "--limit", fmt.Sprint(commits)}))
		warm := b.race(21, on(nil, own...), on(nil, "git", "log", "--follow", "-10", "--", page))
		row(fmt.Sprintf("Ten changes, %d pages, warm", pages), warm[0].ms, "`git log --follow -10`", warm[1].ms, 2)
		fmt.Printf("| The same, no cache | %.1f | | %.2f | none |\n", cold[0].ms, cold[0].ms/warm[1].ms)
	}
	return b.err
}

func (b *bench) generateHistory(commits, pages int) (*subject, error) {
	s := &subject{dir: filepath.Join(b.dir, fmt.Sprint("history", pages))}
	var texts [][]byte
	err := generate(pages, nil, func(file string, data []byte) error {
		s.pages = append(s.pages, file)
		texts = append(texts, data)
		return nil
	})
	if err := cmp.Or(err, os.Mkdir(s.dir, 0o777), s.script([]string{"git", "init", "-q"})); err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(3, 4))
	var stream bytes.Buffer
	for n := range commits {
		edited := n
		if n >= pages {
			edited = random.IntN(pages)
		}
		text := fmt.Appendf(slices.Clip(texts[edited]), "\nEdit number %d.\n", n)
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Bench <bench@example.test> %d +0000\ndata 5\nEdit\n", 1_600_000_000+600*n)
		fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", s.pages[edited], len(text), text)
	}
	load := exec.Command("git", "fast-import", "--quiet")
	load.Dir = s.dir
	load.Stdin = &stream
	if out, err := load.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("git fast-import: %w\n%s", err, out)
	}
	// git gets what its own housekeeping would give it: good deltas, and a commit graph.
	return s, s.script([]string{"git", "reset", "-q", "--hard"}, []string{"git", "repack", "-adfq"}, []string{"git", "gc", "-q"})
}
