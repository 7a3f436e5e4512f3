package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	clients = 32
	calls   = 10000
)

// load has many clients call a server on loopback while its pages change.
func (b *bench) load(source string) error {
	s, err := b.prepare("served", source, 10000, 1)
	if err != nil {
		return err
	}
	if err := s.script([]string{b.binary, "status"}); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Minute)
	defer cancel()
	server := exec.CommandContext(ctx, b.binary, "mcp", "serve", "--root", s.dir, "--http", "127.0.0.1:0")
	stderr, err := server.StderrPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return err
	}
	messages := bufio.NewReader(stderr)
	line, _ := messages.ReadString('\n')
	_, address, _ := strings.Cut(strings.TrimSpace(line), " at ")
	go func() { _, _ = io.Copy(os.Stderr, messages) }() // a race detector reports there

	var mu sync.Mutex
	var failures error
	var memory []string
	latencies := map[string][]float64{}
	var next atomic.Int64
	var wg sync.WaitGroup
	start := time.Now()
	for range clients {
		wg.Go(func() {
			session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(ctx, &mcp.StreamableClientTransport{Endpoint: address}, nil)
			for n := int(next.Add(1)); err == nil && n <= calls; n = int(next.Add(1)) {
				call := b.call(s, n)
				began := time.Now()
				var res *mcp.CallToolResult
				res, err = session.CallTool(ctx, call)
				if err == nil && res.IsError {
					err = fmt.Errorf("%s: %+v", call.Name, res.Content[0])
				}
				mu.Lock()
				latencies[call.Name] = append(latencies[call.Name], time.Since(began).Seconds()*1000)
				if n%100 == 0 {
					err = errors.Join(err, s.edit(1+n/100%7))
				}
				if n%(calls/5) == 0 {
					memory = append(memory, residentMB(server.Process.Pid))
				}
				mu.Unlock()
			}
			mu.Lock()
			defer mu.Unlock()
			failures = errors.Join(failures, err)
		})
	}
	wg.Wait()
	fmt.Printf("%d clients, %d calls, %d pages: %.0f calls a second. Memory after each fifth, MB: %s\n\n| Tool | Calls | Median, ms | 99th percentile, ms |\n|---|---|---|---|\n",
		clients, calls, len(s.pages), calls/time.Since(start).Seconds(), strings.Join(memory, ", "))
	for _, tool := range []string{"search", "read", "explore"} {
		if times := latencies[tool]; len(times) > 0 {
			slices.Sort(times)
			fmt.Printf("| `%s` | %d | %.0f | %.0f |\n", tool, len(times), times[len(times)/2], times[len(times)*99/100])
		}
	}
	return errors.Join(failures, server.Process.Signal(os.Interrupt), server.Wait())
}

func (b *bench) call(s *subject, n int) *mcp.CallToolParams {
	page := map[string]string{"page": s.pages[n*7919%len(s.pages)]}
	switch n % 10 {
	case 0:
		return &mcp.CallToolParams{Name: "explore", Arguments: page}
	case 1, 3, 5, 7:
		return &mcp.CallToolParams{Name: "search", Arguments: map[string]string{"query": strings.Join(b.words[n%len(b.words):], " ")}}
	}
	return &mcp.CallToolParams{Name: "read", Arguments: page}
}

func residentMB(pid int) string {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmRSS:")
	var kb int
	if _, err := fmt.Sscan(rest, &kb); err != nil {
		return "unknown"
	}
	return fmt.Sprint(kb / 1000)
}
