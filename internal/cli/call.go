package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	urfave "github.com/urfave/cli/v2"
	"golang.org/x/term"

	"wikitool/internal/text/plain"
	"wikitool/wiki"
)

// call is one run of a command. The rules for all output are here.
type call struct {
	ctx context.Context
	Streams
	flags *urfave.Context
	args  []string
	json  bool
	typed commandLine
}

func (c *call) is(name string) bool       { return c.flags.Bool(name) }
func (c *call) text(name string) string   { return c.flags.String(name) }
func (c *call) number(name string) int    { return c.flags.Int(name) }
func (c *call) list(name string) []string { return c.flags.StringSlice(name) }

// arg returns an argument that may have been left out.
func (c *call) arg(i int) string {
	if i < len(c.args) {
		return c.args[i]
	}
	return ""
}

func (c *call) wiki() (*wiki.Wiki, error) {
	if !isTerminal(c.Err) {
		return wiki.Open(c.root(), wiki.WithMemories())
	}
	return wiki.Open(c.root(), wiki.WithMemories(), wiki.WithProgress(func(done, total int) {
		if fmt.Fprintf(c.Err, "\rReading pages: %s of %s", plain.Number(done), plain.Number(total)); done == total {
			fmt.Fprint(c.Err, "\r\x1b[K")
		}
	}))
}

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
func show[T any](c *call, result T, err error, write func(*printer, T)) error {
	if err != nil {
		return err
	}
	if c.json {
		return c.printJSON(result)
	}
	p := newPrinter(c.Out)
	write(p, result)
	return p.out.Flush()
}
