package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	urfave "github.com/urfave/cli/v2"
	"golang.org/x/term"

	"wikitool/internal/atomicfile"
	"wikitool/internal/config"
	"wikitool/internal/fault"
	"wikitool/internal/text/glob"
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

func workingDir() string {
	dir, err := os.Getwd()
	if err != nil {
		return "."
	}
	return atomicfile.Resolve(dir)
}

// root returns the wiki's folder.
func (c *call) root() string {
	for _, named := range [...]string{c.text("root"), os.Getenv(config.RootEnv)} {
		if abs, err := filepath.Abs(named); named != "" && err == nil {
			return atomicfile.Resolve(abs)
		}
	}
	return config.FindRoot(workingDir())
}

// paths turns paths as they were typed into paths from the root.
func (c *call) paths(typed []string) ([]string, error) {
	paths := make([]string, len(typed))
	for i, name := range typed {
		if paths[i] = config.FromRoot(c.root(), workingDir(), name); name == "" || glob.Under(paths[i], "..") || filepath.IsAbs(paths[i]) {
			return nil, fault.Usage("usage", "%q is not inside the wiki at %s", name, c.root()).Then("Give a path in it, or name another wiki with --root.")
		}
	}
	return paths, nil
}

// page returns a page's address, with a path that the shell would find turned into one from the root.
func (c *call) page(typed string) string {
	file, section, hasSection := strings.Cut(typed, "#")
	if info, err := os.Lstat(file); err != nil || info.IsDir() {
		return typed
	}
	if file = config.FromRoot(c.root(), workingDir(), file); hasSection {
		return file + "#" + section
	}
	return file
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

// printer writes text for people. Whatever it is given to print is data, and loses its control characters.
type printer struct {
	out    *bufio.Writer
	colour bool
}

func newPrinter(w io.Writer) *printer {
	return &printer{bufio.NewWriterSize(w, 64<<10), isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// styled is text that has been made safe, and perhaps given a colour.
type styled string

// The styles, as the terminal numbers them.
const (
	bold   = "1"
	dim    = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
)

func (p *printer) style(code, s string) styled {
	if p.colour && s != "" {
		return styled("\x1b[" + code + "m" + plain.Line(s) + "\x1b[0m")
	}
	return styled(plain.Line(s))
}

// line prints one line. The format must be a constant.
func (p *printer) line(format string, args ...any) {
	for i, arg := range args {
		if s, ok := arg.(string); ok {
			args[i] = plain.Line(s)
		}
	}
	fmt.Fprintf(p.out, format+"\n", args...)
}

// block prints text that has lines of its own.
func (p *printer) block(s string) {
	if fmt.Fprint(p.out, plain.Text(s)); s != "" && !strings.HasSuffix(s, "\n") {
		fmt.Fprintln(p.out)
	}
}

// more says how to get the rest of a list.
func (p *printer) more(next *int, total int) {
	if next != nil {
		p.line("%s", p.style(dim, fmt.Sprintf("%s more; go on with --offset %d", plain.Number(total-*next), *next)))
	}
}
