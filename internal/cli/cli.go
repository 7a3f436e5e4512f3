// Package cli is the command line: flags in, one call, result out. It is the one place that picks exit
// codes, and it holds no logic of its own.
//
// Each command has a file with three things: an options struct, a constructor that binds flags to its
// fields, and a run method. The file sync.go is a short example. A new command also needs an entry in
// commands, from which the help, the completions and the reference are made.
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
	"wikitool/internal/outgoing/conflict"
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
	return Run(ctx, os.Args[1:], Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr})
}

// Run runs one command line, and returns the exit code.
func Run(ctx context.Context, args []string, s Streams) int {
	line, err := parseLine(commands(), args)
	c := &call{Streams: s, line: line, args: line.args}
	c.json = line.wantsJSON
	c.ctx = change.WithListener(ctx, func(note string) { c.warn("note: %s", note) })
	if err != nil {
		return c.exitCode(err)
	}
	if line.wantsHelp {
		fmt.Fprint(s.Out, helpFor(line.path))
		return exitOK
	}
	err = c.dispatch()
	return c.exitCode(err)
}

// dispatch runs the command. urfave/cli reads the flags, which parseLine has put in the one order that it understands.
func (c *call) dispatch() error {
	cmd := c.line.command()
	flags := cmd.flagsWith(c.flags())
	app := &urfave.App{
		Name:                      cmd.name,
		HideHelp:                  true,
		HideVersion:               true,
		DisableSliceFlagSeparator: true,
		Writer:                    io.Discard,
		ErrWriter:                 io.Discard,
		ExitErrHandler:            func(*urfave.Context, error) {},
		OnUsageError:              func(_ *urfave.Context, err error, _ bool) error { return c.usageError("%v", err) },
		Action: func(parsed *urfave.Context) error {
			for _, f := range flags {
				f.store(parsed)
			}
			return cmd.run(c)
		},
	}
	for _, f := range flags {
		app.Flags = append(app.Flags, f.declare())
	}
	return app.RunContext(c.ctx, slices.Concat([]string{cmd.name}, c.line.flags))
}

// exitCode reports a command's error, unless the command has done so itself, and returns the code for it.
func (c *call) exitCode(err error) int {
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
	c.printError(e)
	if c.json {
		// If this fails too, stderr has said it.
		_ = c.printJSON(errorOutput{Error: e, Conflicts: conflict.Of(e).Places()})
	}
	if e.Usage {
		return exitUsage
	}
	return exitFailed
}

func (c *call) printError(e *fault.Error) {
	fmt.Fprintf(c.Err, "wikitool: %s\n", plain.Text(e.Message))
	if found := conflict.Of(e); found != nil {
		fmt.Fprintln(c.Err, plain.Text(found.Text(summarySize)))
	}
	if e.Hint != "" {
		fmt.Fprintln(c.Err, plain.Text(e.Hint))
	}
}

type errorOutput struct {
	Error     *fault.Error     `json:"error"`
	Conflicts []conflict.Place `json:"conflicts,omitempty"`
}
