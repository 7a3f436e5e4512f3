package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
)

// request is a command of `git cat-file --batch-command`.
type request string

const (
	// askInfo gets an object's id, type and size.
	askInfo request = "info"
	// askContents gets its content too.
	askContents request = "contents"
)

// answerFunc takes the answer for the i-th name. For a missing object, object is zero.
// The content is valid only during the call, and need not be read to its end.
type answerFunc func(i int, object Object, content io.Reader) error

// catFile keeps one `git cat-file --batch-command` running. It starts the
// process on first use, and again if it has died. It is safe for concurrent use.
type catFile struct {
	repo *Repo

	mu      sync.Mutex
	running *catFileProcess
	closed  bool
}

// close ends the process. A later question gets a process of its own.
func (c *catFile) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	c.stop()
}

func (c *catFile) stop() {
	if c.running != nil {
		_ = c.running.end() // any failure has reached a caller already
		c.running = nil
	}
}

// ask sends one request for each name, and hands the answers to take, in order.
// It returns take's first error. The function take must not ask again.
func (c *catFile) ask(ctx context.Context, what request, names []string, take answerFunc) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		defer c.stop()
	}
	var refusal error
	for len(names) > 0 {
		if err := ctx.Err(); err != nil {
			return err
		}
		reused := c.running != nil
		if !reused {
			process, err := startCatFile(ctx, c.repo)
			if err != nil {
				return err
			}
			c.running = process
		}
		answered := false
		err := c.running.exchange(ctx, what, names, func(i int, object Object, content io.Reader) {
			answered = true
			if refusal == nil {
				refusal = take(i, object, content)
			}
		})
		if err == nil {
			break
		}
		failure := cmp.Or(c.running.end(), err)
		stderr := c.running.stderr.String()
		c.running = nil
		// Ctrl-C ends the process too, and the command may still have work to finish. So a dead one is replaced.
		if !reused || answered {
			return cmp.Or(describeFailure(ctx, catFileCommand(), failure, stderr), err)
		}
	}
	return refusal
}

func catFileCommand() Command { return Command{Args: []string{"cat-file", "--batch-command", "-z"}} }

// catFileProcess is one run of git.
type catFileProcess struct {
	cmd    *exec.Cmd
	kill   context.CancelFunc
	stdin  io.WriteCloser
	pipe   io.ReadCloser
	stdout *bufio.Reader
	stderr bytes.Buffer
}

func startCatFile(ctx context.Context, repo *Repo) (*catFileProcess, error) {
	// The process outlives the question that starts it.
	lifetime, kill := context.WithCancel(context.WithoutCancel(ctx))
	p := &catFileProcess{cmd: repo.command(lifetime, catFileCommand()), kill: kill}
	p.cmd.Stderr = &p.stderr
	var stdinErr, stdoutErr error
	p.stdin, stdinErr = p.cmd.StdinPipe()
	p.pipe, stdoutErr = p.cmd.StdoutPipe()
	err := errors.Join(stdinErr, stdoutErr)
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		kill()
		return nil, describeFailure(ctx, catFileCommand(), err, "")
	}
	p.stdout = bufio.NewReaderSize(p.pipe, 64<<10)
	return p, nil
}

// end waits for the process to exit, and returns the reason if it failed.
func (p *catFileProcess) end() error {
	defer p.kill()
	// git exits at the end of its input, or when nobody takes its output.
	_ = p.stdin.Close()
	_ = p.pipe.Close()
	return p.cmd.Wait()
}

// exchange writes the requests while it reads the answers, so that neither pipe
// can fill up and block the other. After an error the process must be ended.
func (p *catFileProcess) exchange(ctx context.Context, what request, names []string, take func(int, Object, io.Reader)) error {
	stopWatching := context.AfterFunc(ctx, func() {
		p.kill()
		_ = p.pipe.Close() // a fetch that git has started may hold the other end
	})
	defer stopWatching()
	var requests bytes.Buffer
	for _, name := range names {
		requests.WriteString(string(what) + " " + name + "\x00")
	}
	go func() {
		_, _ = requests.WriteTo(p.stdin) // if git has died, reading fails too
	}()
	for i, name := range names {
		object, err := p.readHeader(name)
		if err != nil {
			return err
		}
		if what == askInfo || object.ID == "" {
			take(i, object, strings.NewReader(""))
			continue
		}
		content := &io.LimitedReader{R: p.stdout, N: object.Size}
		take(i, object, content)
		// What was not read is skipped, with the line break that follows it.
		if _, err := io.CopyN(io.Discard, p.stdout, content.N+1); err != nil {
			return err
		}
	}
	return nil
}

// readHeader reads "<id> <type> <size>". For any other answer, such as "<name> missing", it returns the zero object.
func (p *catFileProcess) readHeader(name string) (Object, error) {
	header, err := p.stdout.ReadString('\n')
	// git repeats a missing name as it is, line breaks and all.
	for err == nil && strings.HasPrefix(name, header) {
		var more string
		more, err = p.stdout.ReadString('\n')
		header += more
	}
	if err != nil {
		return Object{}, err
	}
	fields := strings.Fields(header)
	if len(fields) != 3 || !IsID(fields[0]) {
		return Object{}, nil
	}
	size, err := strconv.ParseInt(fields[2], 10, 64)
	if err != nil {
		return Object{}, nil
	}
	return Object{ID: ID(fields[0]), Type: ObjectType(fields[1]), Size: size}, nil
}
