// Command bench measures wikitool's speed beside its peers, and the quality of its ranking.
// It works on copies, and never changes a wiki that it is given.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"wikitool/internal/dev/sandbox"
)

func main() {
	binary := flag.String("binary", "bin/wikitool", "the program to measure")
	large := flag.String("wiki", "", "a large wiki; by default one of 10,000 pages is generated")
	small := flag.String("small", "", "a small wiki; by default one of 150 pages is generated")
	query := flag.String("query", "window message buffer", "three words to search for")
	beir := flag.String("beir", "", "score the judged set in this folder, in BEIR's layout, instead")
	titles := flag.String("titles", "", "measure how often pages of this wiki are found by title and summary, instead")
	questions := flag.String("questions", "", "score this question set on -wiki, instead")
	load := flag.Bool("load", false, "measure the MCP server under load, instead")
	beside := flag.String("beside", "", "with -load, the absolute path of another build, to serve the checkout")
	growth := flag.Bool("growth", false, "measure how commands grow with ten times the wiki, instead")
	upkeep := flag.Bool("upkeep", false, "measure the filters and a batch of edits on -wiki, instead")
	commits := flag.Int("history", 0, "measure a page's history among this many generated commits, instead")
	module := flag.String("calls", "", "compare the call graph of the Go module in this folder with go/packages, instead")
	skills := flag.String("skills", "", "score skills search on the catalogue of this wiki, instead")
	tasks := flag.String("tasks", "internal/dev/tools/bench/testdata/skill-tasks.tsv", "the tasks for -skills")
	flag.Parse()
	// The go command needs the user's own environment.
	if *module != "" {
		exit(scoreCalls(*module))
		return
	}
	exit(inSandbox(func(dir string) error {
		switch {
		case *beir != "":
			return scoreBEIR(*beir, dir)
		case *questions != "":
			return scoreQuestions(os.Stdout, *questions, *large)
		case *skills != "":
			return scoreSkills(*skills, *tasks)
		case *titles != "":
			return scoreTitles(*titles)
		}
		abs, err := filepath.Abs(*binary)
		if err != nil {
			return err
		}
		b := &bench{binary: abs, dir: dir, words: strings.Fields(*query)}
		if *load {
			return b.load(*large, *beside)
		}
		if *growth {
			return b.growth()
		}
		if *upkeep {
			return b.upkeep(*large)
		}
		if *commits > 0 {
			return b.history(*commits)
		}
		if err := b.table(*large, *small); err != nil {
			return err
		}
		fmt.Println()
		return scoreManual(os.Stdout, dir)
	}))
}

func exit(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// inSandbox runs work in a temporary folder, away from the user's git settings.
func inSandbox(work func(dir string) error) (err error) {
	dir, err := os.MkdirTemp("", "wikitool-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	env, err := sandbox.Env(filepath.Join(dir, "home"))
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		err = errors.Join(err, os.Setenv(name, value))
	}
	if err != nil {
		return err
	}
	return work(dir)
}
