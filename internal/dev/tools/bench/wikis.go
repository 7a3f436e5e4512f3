package main

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// subject is a wiki that is being measured: a clone with a bare remote.
type subject struct {
	dir   string
	pages []string
	edits int
}

// prepare copies every nth file of source, or generates that share of so many pages.
func (b *bench) prepare(name, source string, generated, nth int) (*subject, error) {
	s := &subject{dir: filepath.Join(b.dir, name)}
	seen := 0
	write := func(file string, data []byte) error {
		seen++
		if seen%nth != 0 {
			return nil
		}
		if strings.HasSuffix(file, ".md") || strings.HasSuffix(file, ".adoc") {
			s.pages = append(s.pages, file)
		}
		if err := os.MkdirAll(filepath.Dir(filepath.Join(s.dir, file)), 0o777); err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(s.dir, file), data, 0o666)
	}
	var err error
	if source == "" {
		err = generate(generated, b.words, write)
	} else {
		err = fs.WalkDir(os.DirFS(source), ".", func(file string, e fs.DirEntry, err error) error {
			if err == nil && e.IsDir() && e.Name() == ".git" {
				return fs.SkipDir
			} else if err != nil || !e.Type().IsRegular() {
				return err
			}
			data, err := os.ReadFile(filepath.Join(source, file))
			if err != nil {
				return err
			}
			return write(file, data)
		})
	}
	if err != nil {
		return nil, err
	}
	if len(s.pages) == 0 {
		return nil, fmt.Errorf("%s has no pages", source)
	}
	// git rereads files that are as new as its index, which would flatter the comparison.
	time.Sleep(1100 * time.Millisecond)
	remote := s.dir + ".git"
	return s, s.script(
		[]string{"git", "init", "-q", "--bare", remote}, []string{"git", "init", "-q"}, []string{"git", "add", "-A"}, []string{"git", "commit", "-qm", "Start"},
		[]string{"git", "remote", "add", "origin", remote}, []string{"git", "push", "-qu", "origin", "main"},
		[]string{b.binary, "remotes", "allow", "origin"}, []string{b.binary, "hooks", "install"},
	)
}

func (s *subject) script(commands ...[]string) error {
	for _, words := range commands {
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Dir = s.dir
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", words, err, out)
		}
	}
	return nil
}

// edit adds a new line to each of n pages, spread over the wiki.
func (s *subject) edit(n int) error {
	s.edits++
	for i := range min(n, len(s.pages)) {
		file := filepath.Join(s.dir, s.pages[(2*i+1)*len(s.pages)/(2*min(n, len(s.pages)))])
		data, err := os.ReadFile(file)
		if err == nil {
			err = os.WriteFile(file, fmt.Appendf(data, "\nEdit number %d.\n", s.edits), 0o666)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// generate makes linked pages of about 3 KB, from made-up words with a natural spread.
func generate(pages int, common []string, write func(file string, data []byte) error) error {
	random := rand.New(rand.NewPCG(1, 2))
	words := make([]string, 30000)
	for i := range words {
		for range 2 + random.IntN(3) {
			words[i] += string("bcdfghklmnprstvw"[random.IntN(16)]) + string("aeiou"[random.IntN(5)])
		}
	}
	copy(words[50:], common)
	zipf := rand.NewZipf(random, 1.1, 2, uint64(len(words)-1))
	text := func(n int) string {
		picked := make([]string, n)
		for i := range picked {
			picked[i] = words[zipf.Uint64()]
		}
		return strings.Join(picked, " ")
	}
	name := func(i int) string { return fmt.Sprintf("part%d/page%d.md", i%20, i) }
	for i := range pages {
		page := fmt.Sprintf("---\ntitle: %s %d\ntype: note\n---\n", text(3), i)
		for range 4 {
			page += fmt.Sprintf("\n## %s\n\n%s [%s](../%s).\n", text(2), text(100), text(2), name(random.IntN(pages)))
		}
		if err := write(name(i), []byte(page)); err != nil {
			return err
		}
	}
	return nil
}
