package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// mcpServer is a running `wikitool mcp serve --http`.
type mcpServer struct {
	process *exec.Cmd
	url     string
	client  *http.Client
}

func startServer(binary string, flags ...string) (*mcpServer, error) {
	s := &mcpServer{process: exec.Command(binary, append([]string{"mcp", "serve", "--http", "127.0.0.1:0"}, flags...)...)}
	// Each client keeps its connection, as it would in a process of its own.
	s.client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	stderr, err := s.process.StderrPipe()
	if err == nil {
		err = s.process.Start()
	}
	if err != nil {
		return nil, err
	}
	messages := bufio.NewReader(stderr)
	line, err := messages.ReadString('\n')
	s.url = strings.TrimSpace(line[strings.LastIndexByte(line, ' ')+1:])
	go func() { _, _ = io.Copy(io.Discard, messages) }() // a line for each commit
	return s, err
}

func (s *mcpServer) connect(ctx context.Context) (*mcp.ClientSession, error) {
	transport := &mcp.StreamableClientTransport{Endpoint: s.url, HTTPClient: s.client}
	return mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(ctx, transport, nil)
}

func (s *mcpServer) stop() error {
	return errors.Join(s.process.Process.Signal(os.Interrupt), s.process.Wait())
}

func (s *mcpServer) residentMB() string {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Process.Pid))
	_, rest, _ := strings.Cut(string(status), "VmRSS:")
	var kb int
	if _, err := fmt.Sscan(rest, &kb); err != nil {
		return "unknown"
	}
	return fmt.Sprint(kb / 1000)
}

// cpuTime returns what the server and the processes that it has started have used, or 0 where there is no /proc.
func (s *mcpServer) cpuTime() time.Duration {
	const firstTime, tick = 11, 10 * time.Millisecond
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.process.Process.Pid))
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	var total time.Duration
	for _, field := range fields[min(firstTime, len(fields)):min(firstTime+4, len(fields))] {
		ticks, _ := strconv.Atoi(field)
		total += time.Duration(ticks) * tick
	}
	return total
}

// callTool takes an answer that is an error for a failure.
func callTool(ctx context.Context, session *mcp.ClientSession, call *mcp.CallToolParams) error {
	res, err := session.CallTool(ctx, call)
	if err == nil && res.IsError {
		err = fmt.Errorf("%s: %+v", call.Name, res.Content[0])
	}
	return err
}

// serveGit serves the repositories in a folder through `git http-backend`.
func serveGit(dir string) (*httptest.Server, error) {
	programs, err := exec.Command("git", "--exec-path").Output()
	if err != nil {
		return nil, err
	}
	return httptest.NewServer(&cgi.Handler{
		Path:       filepath.Join(strings.TrimSpace(string(programs)), "git-http-backend"),
		Env:        []string{"GIT_PROJECT_ROOT=" + dir, "GIT_HTTP_EXPORT_ALL=1"},
		InheritEnv: []string{"PATH", "HOME"},
	}), nil
}
