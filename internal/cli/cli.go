// Package cli is the command line: flags in, one call, result out. It is the
// one place that picks exit codes.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	urfave "github.com/urfave/cli/v2"

	"wikitool/hooks"
	"wikitool/internal/fault"
	"wikitool/internal/program"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/change"
)

// The exit codes.
const (
	exitOK       = 0
	exitFindings = 1
	exitUsage    = 2
	exitFailed   = 3
	exitRefused  = 42
)

// These end a command that has already said all there is to say.
var (
	errFindings = errors.New("a check failed")
	errRefused  = hooks.ErrRefused
	errNotDone  = errors.New("not done")
)

// Streams are a command's input and output.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Main runs the process's command line, and returns the exit code.
func Main(ctx context.Context) int {
	program.TuneHeap()
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	// After the first signal, a second one ends the process at once.
	context.AfterFunc(ctx, stop)
	return Run(ctx, os.Args[1:], Streams{os.Stdin, os.Stdout, os.Stderr})
}

// Run runs one command line, and returns the exit code.
func Run(ctx context.Context, args []string, s Streams) int {
	line, err := parseLine(commands(), args)
	c := &call{Streams: s, json: line.wantsJSON, typed: line}
	c.ctx = change.WithListener(ctx, func(note string) { c.warn("note: %s", note) })
	switch {
	case err != nil:
	case line.wantsHelp:
		fmt.Fprint(s.Out, helpFor(line.path))
	default:
		err = c.dispatch(line)
	}
	return c.exit(err)
}

// dispatch has urfave/cli read the flags, which parseLine has put in the one order that it understands.
func (c *call) dispatch(line commandLine) error {
	cmd := line.command()
	app := &urfave.App{
		Name: cmd.name, HideHelp: true, HideVersion: true, DisableSliceFlagSeparator: true, Writer: io.Discard, ErrWriter: io.Discard,
		ExitErrHandler: func(*urfave.Context, error) {},
		OnUsageError:   func(_ *urfave.Context, err error, _ bool) error { return line.mistake("%v", err) },
		Action: func(flags *urfave.Context) error {
			c.flags, c.args = flags, line.args
			return cmd.run(c)
		},
	}
	for _, f := range cmd.allFlags() {
		app.Flags = append(app.Flags, f.declare())
	}
	return app.RunContext(c.ctx, slices.Concat([]string{cmd.name}, line.flags))
}

func (c *call) exit(err error) int {
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errFindings):
		return exitFindings
	case errors.Is(err, errRefused):
		return exitRefused
	case errors.Is(err, errNotDone):
		return exitFailed
	}
	e := fault.From(err)
	c.complain(e)
	if c.json {
		// If this fails too, stderr has said it.
		_ = c.printJSON(struct {
			Error *fault.Error `json:"error"`
		}{e})
	}
	if e.Usage {
		return exitUsage
	}
	return exitFailed
}

func (c *call) complain(e *fault.Error) {
	fmt.Fprintf(c.Err, "wikitool: %s\n", plain.Text(e.Message))
	if e.Hint != "" {
		fmt.Fprintln(c.Err, plain.Text(e.Hint))
	}
}
