package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// upkeep times each filter beside a warm search, and a batch of edits beside a single one.
func (b *bench) upkeep(source string) error {
	large, err := b.prepare("large", source, 10000, 1)
	if err != nil {
		return err
	}
	run := func(words ...string) contender {
		return contender{on: large, commands: [][]string{append([]string{b.binary}, words...)}}
	}
	spread := func(n int) (pages []string) {
		for i := range n {
			pages = append(pages, large.pages[(2*i+1)*len(large.pages)/(2*n)])
		}
		return pages
	}
	search := run(append([]string{"search"}, b.words...)...)
	fmt.Printf("%d pages. Medians in ms.\n\n| | wikitool | Beside | Ratio | Target |\n|---|---|---|---|---|\n", len(large.pages))

	const subjects = 20
	for _, flag := range []string{"--links-to", "--linked-from", "--mentions", "--similar"} {
		contenders := []contender{search}
		for _, page := range spread(subjects) {
			contenders = append(contenders, run("list", flag, page))
		}
		times := b.race(5, contenders...)
		slowest := slices.MaxFunc(times[1:], func(x, y sample) int { return int(1000 * (x.ms - y.ms)) })
		row(fmt.Sprintf("`list %s`, the slowest of %d pages", flag, subjects), slowest.ms, "warm search", times[0].ms, 3)
	}
	for _, flags := range [][]string{{"--unlinked"}, {"--where", "date<-60d"}, {"--count-by", "tags"}, {"--fields", "date,tags", "--format", "csv"}} {
		times := b.race(21, search, run(append([]string{"list"}, flags...)...))
		row(fmt.Sprintf("`list %s`", flags[0]), times[1].ms, "warm search", times[0].ms, 3)
	}

	const batchSize = 50
	batch := func(name string, pages []string) (contender, error) {
		var lines []byte
		for _, page := range pages {
			line, _ := json.Marshal(map[string]any{"page": page + "#Checked", "create": true, "append": true, "text": "Once more."})
			lines = append(append(lines, line...), '\n')
		}
		file := filepath.Join(b.dir, name)
		c := run("edit", "--batch", "--file", file)
		// Neither is to pay for reading what the other has written.
		c.setUp = func() error { return large.script(search.commands[0]) }
		return c, os.WriteFile(file, lines, 0o666)
	}
	one, err := batch("one", spread(1))
	if err != nil {
		return err
	}
	many, err := batch("many", spread(batchSize))
	if err != nil {
		return err
	}
	times := b.race(11, one, many)
	row(fmt.Sprintf("A batch of %d edits", batchSize), times[1].ms, "one edit", times[0].ms, 3)
	return b.err
}
