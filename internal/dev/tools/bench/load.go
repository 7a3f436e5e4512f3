package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	clients = 32
	// Each server is under load for so many turns of this length, after one to warm up.
	loadTurns = 3
	loadTurn  = 10 * time.Second
)

// loaded is a server under load, with what it has done so far.
type loaded struct {
	*mcpServer
	name string
	// change is called once a second.
	change func() error
	next   atomic.Int64

	mu        sync.Mutex
	latencies []float64
	memory    []string
	cpu       time.Duration
}

// load compares a server that has only a URL with one on a checkout, which is run by another binary if one is given.
func (b *bench) load(source, other string) (err error) {
	checkout, err := b.prepare("checkout", source, 10000, 1)
	if err != nil {
		return err
	}
	pushed, err := b.prepare("pushed", source, 10000, 1)
	if err != nil {
		return err
	}
	other = cmp.Or(other, b.binary)
	if err := checkout.script([]string{other, "status"}); err != nil {
		return err
	}
	forge, err := serveGit(b.dir)
	if err != nil {
		return err
	}
	defer forge.Close()
	from := &loaded{name: "`--from`", change: func() error {
		return cmp.Or(pushed.edit(3), pushed.script([]string{"git", "commit", "-qam", "Edit"}, []string{"git", "push", "-q", "--no-verify"}))
	}}
	beside := &loaded{name: "On a checkout", change: func() error { return checkout.edit(3) }}
	began := time.Now()
	from.mcpServer, err = startServer(b.binary, "--from", forge.URL+"/pushed.git", "--every", "1s")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, from.stop()) }()
	if err := b.oneClient(from.mcpServer, checkout, began); err != nil {
		return err
	}
	beside.mcpServer, err = startServer(other, "--root", checkout.dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, beside.stop()) }()
	return compareUnderLoad(checkout, from, beside)
}

// oneClient times searches by turns with `git status`.
func (b *bench) oneClient(server *mcpServer, s *subject, began time.Time) error {
	ctx := context.Background()
	session, err := server.connect(ctx)
	if err != nil {
		return err
	}
	defer session.Close() //nolint:errcheck // the server keeps no session
	if err := callTool(ctx, session, &mcp.CallToolParams{Name: "list"}); err != nil {
		return err
	}
	fmt.Printf("%d pages. The first answer comes after %.1f s. Medians in ms.\n\n| | wikitool | Beside | Ratio | Target |\n|---|---|---|---|---|\n",
		len(s.pages), time.Since(began).Seconds())
	search := func(query string) error {
		return callTool(ctx, session, &mcp.CallToolParams{Name: "search", Arguments: map[string]string{"query": query}})
	}
	steps := []func(n int) error{
		func(int) error { return s.script([]string{"git", "status", "--porcelain"}) },
		func(int) error { return search(strings.Join(b.words, " ")) },
		func(n int) error { return search(s.query(n)) },
	}
	times := make([][]float64, len(steps))
	for n := range 200 {
		for i, step := range steps {
			start := time.Now()
			if err := step(n); err != nil {
				return err
			}
			times[i] = append(times[i], time.Since(start).Seconds()*1000)
		}
	}
	row("`search` through `--from`", percentile(times[1], 50), "`git status`", percentile(times[0], 50), 0.25)
	row("A new query each time, just after the start", percentile(times[2], 50), "`git status`", percentile(times[0], 50), 0.25)
	return nil
}

func percentile(values []float64, percent int) float64 {
	return slices.Sorted(slices.Values(values))[len(values)*percent/100]
}

func compareUnderLoad(s *subject, servers ...*loaded) error {
	for turn := range 1 + loadTurns {
		for _, server := range servers {
			if err := server.takeTurn(s); err != nil {
				return err
			}
			if turn == 0 {
				server.latencies = nil
				server.cpu = 0
			}
		}
	}
	fmt.Printf("\n| %d clients | Calls a second | Server's CPU a call, ms | Median, ms | 99th percentile, ms | Memory after each turn, MB |\n|---|---|---|---|---|---|\n", clients)
	for _, server := range servers {
		calls := float64(len(server.latencies))
		fmt.Printf("| %s | %.0f | %.2f | %.0f | %.0f | %s |\n", server.name, calls/(loadTurns*loadTurn.Seconds()), 1000*server.cpu.Seconds()/calls,
			percentile(server.latencies, 50), percentile(server.latencies, 99), strings.Join(server.memory, ", "))
	}
	fmt.Printf("\nThe ratio is %.1f; the target is 5.\n", float64(len(servers[0].latencies))/float64(len(servers[1].latencies)))
	return nil
}

func (l *loaded) takeTurn(s *subject) error {
	end := time.Now().Add(loadTurn)
	cpuBefore := l.cpuTime()
	failures := make([]error, clients+1)
	var wg sync.WaitGroup
	for i := range clients {
		wg.Go(func() { failures[i] = l.callUntil(end, s) })
	}
	for tick := time.Tick(time.Second); time.Now().Before(end) && failures[clients] == nil; <-tick {
		failures[clients] = l.change()
	}
	wg.Wait()
	l.cpu += l.cpuTime() - cpuBefore
	l.memory = append(l.memory, l.residentMB())
	return errors.Join(failures...)
}

func (l *loaded) callUntil(end time.Time, s *subject) error {
	ctx := context.Background()
	session, err := l.connect(ctx)
	for err == nil {
		start := time.Now()
		err = callTool(ctx, session, s.call(int(l.next.Add(1))))
		if time.Now().After(end) {
			return errors.Join(err, session.Close())
		}
		l.mu.Lock()
		l.latencies = append(l.latencies, time.Since(start).Seconds()*1000)
		l.mu.Unlock()
	}
	return err
}

// call returns the n-th call of the load: of ten, five read, four search and one explores.
func (s *subject) call(n int) *mcp.CallToolParams {
	page := map[string]string{"page": s.page(n)}
	switch n % 10 {
	case 0:
		return &mcp.CallToolParams{Name: "explore", Arguments: page}
	case 1, 3, 5, 7:
		return &mcp.CallToolParams{Name: "search", Arguments: map[string]string{"query": s.query(n)}}
	}
	return &mcp.CallToolParams{Name: "read", Arguments: page}
}

// page jumps about the wiki as n counts up.
func (s *subject) page(n int) string { return s.pages[n*7919%len(s.pages)] }

// query returns the first three words of a page's name. So queries hardly repeat, and a server gains nothing by remembering them.
func (s *subject) query(n int) string {
	words := strings.FieldsFunc(strings.TrimSuffix(path.Base(s.page(n)), ".md"), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return cmp.Or(strings.Join(words[:min(len(words), 3)], " "), "page")
}
