package git

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// SilenceError means that a remote sent nothing for too long, and git was stopped.
type SilenceError struct{ Limit time.Duration }

func (e *SilenceError) Error() string { return fmt.Sprintf("it sent nothing for %s", e.Limit) }

// WithTimeout returns a copy of r whose commands give up on a remote that is silent for that long.
// A transfer that keeps moving may take any time.
func (r *Repo) WithTimeout(limit time.Duration) *Repo {
	c := *r
	c.timeout = limit
	return &c
}

// Timeout returns how long a remote may be silent, or 0 for no limit.
func (r *Repo) Timeout() time.Duration { return r.timeout }

// watchdog notices when a command that talks to a remote shows no sign of life.
// The signs are its output, which includes its progress meter, and a trace that git writes to a file.
type watchdog struct {
	trace *os.File
	// pushing is true if the trace has git's events rather than the bytes that it received.
	pushing bool
	printed atomic.Bool
}

// Write takes git's output.
func (w *watchdog) Write(output []byte) (int, error) {
	w.printed.Store(true)
	return len(output), nil
}

// runWatched is run, for a command that is ended if its remote falls silent.
func (r *Repo) runWatched(ctx context.Context, c Command) (string, error) {
	trace, err := os.CreateTemp("", "wikitool-trace-")
	if err != nil {
		return "", err
	}
	defer func() {
		trace.Close()
		_ = os.Remove(trace.Name()) // it is in the system's temporary folder
	}()
	dog := &watchdog{trace: trace, pushing: subcommand(c.Args) == "push"}
	// None of these traces shows a server's keep-alive packets, which go on while its hook hangs.
	variable := "GIT_TRACE_PACKFILE"
	switch subcommand(c.Args) {
	case "ls-remote":
		variable = "GIT_TRACE_PACKET"
	case "push":
		variable = "GIT_TRACE2_EVENT"
	}
	watched, stop := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		if dog.waitForSilence(watched, r.timeout) {
			stop(&SilenceError{Limit: r.timeout})
		}
	})
	out, err := r.WithEnv(variable+"="+trace.Name()).run(watched, c, dog)
	if err != nil && ctx.Err() == nil && watched.Err() != nil {
		err = context.Cause(watched)
	}
	stop(nil)
	watching.Wait()
	return out, err
}

// waitForSilence reports true once there has been no sign of life for the limit, and false if ctx ends first.
func (w *watchdog) waitForSilence(ctx context.Context, limit time.Duration) bool {
	ticks := time.NewTicker(min(limit/10+time.Millisecond, time.Second))
	defer ticks.Stop()
	lastSign := time.Now()
	for time.Since(lastSign) < limit {
		select {
		case <-ctx.Done():
			return false
		case <-ticks.C:
		}
		if w.printed.Swap(false) || w.traceShowsLife() {
			lastSign = time.Now()
		}
	}
	return true
}

func (w *watchdog) traceShowsLife() bool {
	if w.pushing {
		return hookIsRunning(io.NewSectionReader(w.trace, 0, 1<<62))
	}
	info, err := w.trace.Stat()
	if err != nil || info.Size() == 0 {
		return false
	}
	// git appends, so emptying the file keeps a large download from being stored twice.
	return w.trace.Truncate(0) == nil
}

// hookIsRunning reports whether git's events show it waiting for the user's own hook, which is no fault of the remote's.
func hookIsRunning(events io.Reader) bool {
	decoder := json.NewDecoder(events)
	var process string
	running := false
	for {
		var event struct {
			Kind    string `json:"event"`
			Process string `json:"sid"`
			Class   string `json:"child_class"`
		}
		if decoder.Decode(&event) != nil {
			return running
		}
		if process == "" {
			process = event.Process
		}
		// The processes that git starts, a local remote among them, write to the same file.
		if event.Process == process && strings.HasPrefix(event.Kind, "child_") {
			running = event.Kind == "child_start" && event.Class == "hook"
		}
	}
}

var progressLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(remote: )?((Enumerating|Counting|Compressing|Writing|Receiving|Unpacking|Uploading LFS) objects: |` +
		`Resolving deltas: |Checking connectivity: |Delta compression using |Total \d+ \(delta ).*\n?`)
})

// WithoutProgress returns git's messages without the lines of its progress meter.
func WithoutProgress(messages string) string {
	return progressLine().ReplaceAllString(strings.ReplaceAll(messages, "\r", "\n"), "")
}
