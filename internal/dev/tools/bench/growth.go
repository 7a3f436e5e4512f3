package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// shape is one way in which a wiki can grow.
type shape struct {
	name string
	// size is the smaller of the two that are compared.
	size int
	// write makes a wiki of size n, with a much-linked page at hub.
	write func(n int, write func(file, text string))
	hub   string
}

func shapes() []shape {
	return []shape{
		{name: "Pages", size: 3000, hub: "hub.md", write: func(n int, write func(file, text string)) {
			write("hub.md", "# Hub\n")
			_ = generate(n, nil, func(file string, data []byte) error { // it fails only if this function does
				write(file, string(data)+"\n[The hub](../hub.md)\n")
				return nil
			})
		}},
		{name: "Links in one page", size: 10000, hub: "hub.md", write: func(n int, write func(file, text string)) {
			write("hub.md", "# Hub\n\n"+repeat(n, func(i int) string { return fmt.Sprintf("## Part %d\n\n", i) }))
			write("links.md", "# Links\n\n"+repeat(n, func(i int) string { return fmt.Sprintf("- [[hub#Part %d]]\n", i) }))
		}},
		{name: "Chapters of a book", size: 500, hub: "ch/c0.adoc", write: func(n int, write func(file, text string)) {
			write("book.adoc", "= Book\n"+repeat(n, func(i int) string { return fmt.Sprintf("\ninclude::ch/c%d.adoc[leveloffset=+1]\n", i) }))
			for i := range n {
				parts := repeat(5, func(k int) string { return fmt.Sprintf("== Part %d.%d\n\nSee <<c%d>>.\n\n", i, k, (7*i+k)%n) })
				write(fmt.Sprintf("ch/c%d.adoc", i), fmt.Sprintf("[[c%d]]\n= Chapter %d\n\n%s", i, i, parts))
			}
		}},
		{name: "Pages of one name", size: 2000, hub: "s0/index.md", write: func(n int, write func(file, text string)) {
			for i := range n {
				write(fmt.Sprintf("s%d/index.md", i), fmt.Sprintf("# S%d\n\n[[s%d/index]] [[s0/index]] [[index]] [x](../s0/index) [y](gone/index.md)\n", i, (i+1)%n))
			}
		}},
		{name: "Pages with two broken links", size: 2000, hub: "d/p0.md", write: func(n int, write func(file, text string)) {
			for i := range n {
				write(fmt.Sprintf("d/p%d.md", i), fmt.Sprintf("# P%d\n\n[[q%dz]] [x](gone/p%d.md) [[p0]]\n", i, i, i))
			}
		}},
	}
}

func repeat(n int, text func(i int) string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(text(i))
	}
	return all.String()
}

// growth compares each command on a wiki of each shape with the same on one of ten times the size.
func (b *bench) growth() error {
	fmt.Println("Time and peak memory at ten times the size, as ratios; the target is 13. In brackets, ms and MB at the larger size.")
	fmt.Println("\n| | `lint` | `explore` | `mv` | `publish` |\n|---|---|---|---|---|")
	for number, shape := range shapes() {
		var bySize [2][]sample
		for i, n := range [...]int{shape.size, 10 * shape.size} {
			s, err := b.prepareShape(fmt.Sprint("shape", number, "-", n), shape, n)
			if err != nil {
				return err
			}
			bySize[i] = b.timeCommands(s, shape.hub)
			if err := cmp.Or(b.err, os.RemoveAll(s.dir)); err != nil {
				return err
			}
		}
		fmt.Printf("| %s, %d to %d |", shape.name, shape.size, 10*shape.size)
		for i, large := range bySize[1] {
			fmt.Printf(" %.1f, %.1f (%.0f, %.0f) |", large.ms/bySize[0][i].ms, large.mb/bySize[0][i].mb, large.ms, large.mb)
		}
		fmt.Println()
	}
	return nil
}

func (b *bench) prepareShape(name string, shape shape, n int) (*subject, error) {
	source := filepath.Join(b.dir, name+"-source")
	var err error
	shape.write(n, func(file, text string) {
		file = filepath.Join(source, file)
		err = cmp.Or(err, os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(text), 0o666))
	})
	if err != nil {
		return nil, err
	}
	s, err := b.prepare(name, source, 0, 1)
	return s, cmp.Or(err, os.RemoveAll(source))
}

// timeCommands has the pages parsed, and no links or findings kept, so that each command does all of its own work.
func (b *bench) timeCommands(s *subject, hub string) []sample {
	const rounds = 3
	forget := func() error {
		cache := filepath.Join(s.dir, ".git", "wikitool", "cache")
		return cmp.Or(os.RemoveAll(filepath.Join(cache, "links")), os.RemoveAll(filepath.Join(cache, "findings")))
	}
	added := 0
	// A new page has the gate lint the whole wiki.
	addPage := func() error {
		added++
		return os.WriteFile(filepath.Join(s.dir, fmt.Sprint("new", added, ".md")), []byte("# New\n"), 0o666)
	}
	on := func(setUp func() error, args ...string) contender {
		return contender{on: s, setUp: setUp, commands: [][]string{append([]string{b.binary}, args...)}}
	}
	moved := "moved" + filepath.Ext(hub)
	return b.race(rounds, on(forget, "lint"), on(forget, "explore", hub), on(forget, "mv", hub, moved, "--dry-run"), on(addPage, "publish"))
}
