package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"wikitool/internal/text/plain"
	"wikitool/wiki"
)

// call is one run of a command: its streams, its arguments and the common flags.
type call struct {
	ctx context.Context
	Streams
	commonOptions
	line commandLine
	args []string
}

func (c *call) usageError(format string, args ...any) error {
	return c.line.usageError(format, args...)
}

// interval reads the value of --every.
func (c *call) interval(value string) (time.Duration, error) {
	interval, err := time.ParseDuration(value)
	if err != nil || interval <= 0 {
		return 0, c.usageError("--every needs a time such as 60s or 5m, not %q", value)
	}
	return interval, nil
}

// arg returns an argument that may have been left out.
func (c *call) arg(i int) string {
	if i < len(c.args) {
		return c.args[i]
	}
	return ""
}

// wiki opens the wiki. On a terminal, a long first parse shows its progress.
func (c *call) wiki() (*wiki.Wiki, error) {
	options := []wiki.Option{wiki.WithMemories(), wiki.WithIgnoredSources()}
	if isTerminal(c.Err) {
		options = append(options, wiki.WithProgress(c.showProgress))
	}
	return wiki.OpenContext(c.ctx, c.root(), options...)
}

func (c *call) showProgress(done, total int) {
	const eraseLine = "\r\x1b[K"
	fmt.Fprintf(c.Err, "\rReading pages: %s of %s", plain.Number(done), plain.Number(total))
	if done == total {
		fmt.Fprint(c.Err, eraseLine)
	}
}

// isAttended reports whether a person is there to answer questions.
func (c *call) isAttended() bool { return isTerminal(c.In) && isTerminal(c.Err) }

func isTerminal[Stream any](stream Stream) bool {
	f, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// confirm puts a question to the person at the terminal.
func (c *call) confirm(question string) bool {
	fmt.Fprint(c.Err, question+" [y/N] ")
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(c.In).ReadString('\n') // no answer is a no
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case word := <-answer:
		return word == "y" || word == "yes"
	case <-c.ctx.Done():
		return false
	}
}

func (c *call) printJSON(v any) error {
	data, err := plain.JSON(v)
	if err == nil {
		_, err = c.Out.Write(append(data, '\n'))
	}
	return err
}

// warn writes one line to stderr.
func (c *call) warn(format string, args ...any) {
	fmt.Fprintln(c.Err, plain.Line(fmt.Sprintf(format, args...)))
}

func (c *call) notes(notes []string) {
	for _, note := range notes {
		c.warn("note: %s", note)
	}
}

// show prints a result: as JSON, or through write.
func show[T any](c *call, result T, write func(*printer, T)) error {
	if c.json {
		return c.printJSON(result)
	}
	p := newPrinter(c.Out)
	write(p, result)
	return p.out.Flush()
}
