package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"
)

type bench struct {
	binary, dir string
	words       []string
	// err is the first failure; after it nothing more is run.
	err error
}

// contender is something to time. Its commands run in turn, and setUp is not timed.
type contender struct {
	on       *subject
	setUp    func() error
	commands [][]string
}

// sample is a median time in milliseconds and a peak of memory in MB. It is zero for a peer that is not installed.
type sample struct{ ms, mb float64 }

// race runs the contenders by turns, so that all of them meet the same machine.
func (b *bench) race(rounds int, contenders ...contender) []sample {
	times := make([][]float64, len(contenders))
	samples := make([]sample, len(contenders))
	for round := 0; round <= rounds && b.err == nil; round++ {
		for i, c := range contenders {
			if _, err := exec.LookPath(c.commands[0][0]); err != nil {
				continue
			}
			if c.setUp != nil {
				b.err = cmp.Or(b.err, c.setUp())
			}
			start := time.Now()
			for _, words := range c.commands {
				cmd := exec.Command(words[0], words[1:]...)
				cmd.Dir = c.on.dir
				err := cmd.Run()
				// A linter that finds errors, and a grep that finds nothing, have done their work.
				if code := cmd.ProcessState.ExitCode(); code != 0 && words[0] != "lychee" && (code != 1 || words[0] == "git") {
					b.err = cmp.Or(b.err, fmt.Errorf("%s: %w", words, err))
					return samples
				}
				samples[i].mb = max(samples[i].mb, peakMB(cmd.ProcessState))
			}
			if round > 0 {
				times[i] = append(times[i], time.Since(start).Seconds()*1000)
				slices.Sort(times[i])
				samples[i].ms = times[i][len(times[i])/2]
			}
		}
	}
	return samples
}

func row(what string, own float64, peer string, other, target float64) {
	if other == 0 {
		fmt.Printf("| %s | %.0f | %s is not installed | | %g |\n", what, own, peer, target)
		return
	}
	fmt.Printf("| %s | %.1f | %s, %.1f | %.2f | %g |\n", what, own, peer, other, own/other, target)
}

func (b *bench) table(largeSource, smallSource string) error {
	large, err := b.prepare("large", largeSource, 10000, 1)
	if err != nil {
		return err
	}
	tenth, err := b.prepare("tenth", largeSource, 10000, 10)
	if err != nil {
		return err
	}
	small, err := b.prepare("small", smallSource, 150, 1)
	if err != nil {
		return err
	}
	on := func(s *subject, setUp func() error, words ...string) contender {
		return contender{on: s, setUp: setUp, commands: [][]string{words}}
	}
	search := append([]string{b.binary, "search"}, b.words...)
	grep := []string{"rg", "-li"}
	for _, word := range b.words {
		grep = append(grep, "-e", word)
	}
	grep = append(grep, ".")
	cold := func(s *subject) contender {
		return on(s, func() error { return os.RemoveAll(filepath.Join(s.dir, ".git", "wikitool", "cache")) }, search...)
	}
	editing := func(n int) func() error { return func() error { return large.edit(n) } }
	restore := func() error {
		err := large.script([]string{"git", "checkout", "-q", "."})
		time.Sleep(50 * time.Millisecond)
		return cmp.Or(err, os.RemoveAll(filepath.Join(large.dir, ".git", "wikitool", "cache")), large.script(search))
	}
	fmt.Printf("%d and %d pages, %d cores, %s/%s. Medians in ms.\n\n| | wikitool | Beside | Ratio | Target |\n|---|---|---|---|---|\n",
		len(large.pages), len(small.pages), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)

	first := b.race(5, cold(large), on(large, nil, "lychee", "--offline", "--include-fragments", "--no-progress", "."), cold(tenth))
	warm := b.race(31, on(large, nil, search...), on(large, nil, "git", "status", "--porcelain"), on(large, nil, grep...), on(tenth, nil, search...))
	row("Warm search", warm[0].ms, "`git status`", warm[1].ms, 1.5)
	row("Warm search", warm[0].ms, "`rg -li`", warm[2].ms, 0.7)
	// A second copy stays unedited, so that both can be timed in the same minute.
	twin, err := b.prepare("twin", largeSource, 10000, 1)
	if err != nil {
		return err
	}
	edited := b.race(31, on(large, editing(100), search...), on(large, nil, search...), on(twin, nil, search...))
	row("First search after 100 pages are edited", edited[0].ms, "warm search", edited[2].ms, 1.3)
	row("The next search", edited[1].ms, "warm search", edited[2].ms, 1.3)
	row("First search, no cache", first[0].ms, "`lychee`", first[1].ms, 2)
	row("Its peak memory, MB", first[0].mb, "the limit", 250, 1)
	b.err = cmp.Or(b.err, restore())
	linted := b.race(11, on(large, editing(1), b.binary, "lint"))
	row("Warm lint after one edit", linted[0].ms, "`lychee`", first[1].ms, 0.1)
	explored := b.race(31, on(large, nil, b.binary, "explore", large.page(1)), on(large, nil, search...))
	row("Warm explore", explored[0].ms, "warm search", explored[1].ms, 2)
	published := b.race(11, on(large, editing(1), b.binary, "publish"), contender{
		on:    twin,
		setUp: func() error { return twin.edit(1) },
		commands: [][]string{
			{"git", "add", "-A"}, {"git", "commit", "-qm", "Edit"}, {"git", "pull", "-q", "--rebase"}, {"git", "push", "-q", "--no-verify"},
		},
	})
	row("One-page publish", published[0].ms, "git's four commands", published[1].ms, 2.5)
	little := b.race(51, on(small, nil, search...), on(small, nil, grep...))
	row("Warm search, small wiki", little[0].ms, "`rg -li`", little[1].ms, 2.5)
	row("First search", first[0].ms, "a tenth of the pages", first[2].ms, 12)
	row("Its peak memory, MB", first[0].mb, "a tenth of the pages", first[2].mb, 12)
	row("Warm search", warm[0].ms, "a tenth of the pages", warm[3].ms, 12)
	return b.err
}
