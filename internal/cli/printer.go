package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"

	"wikitool/internal/text/disguise"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textdiff"
)

// printer writes text for people. Whatever it is given to print is data, and loses its control characters.
type printer struct {
	out        *bufio.Writer
	colour     bool
	toTerminal bool
}

func newPrinter(w io.Writer) *printer {
	toTerminal := isTerminal(w)
	return &printer{
		toTerminal: toTerminal,
		out:        bufio.NewWriterSize(w, 64<<10),
		colour:     toTerminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}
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
		// By its kind, so that a path or a ref is escaped like any other text.
		_, isSafe := arg.(styled)
		if value := reflect.ValueOf(arg); value.Kind() == reflect.String && !isSafe {
			args[i] = plain.Line(value.String())
		}
	}
	fmt.Fprintf(p.out, format+"\n", args...)
}

// block prints text that has lines of its own.
func (p *printer) block(s string) {
	fmt.Fprint(p.out, plain.Text(s))
	if s != "" && !strings.HasSuffix(s, "\n") {
		fmt.Fprintln(p.out)
	}
}

// verbatim prints text that a program may write back to a page, so only a terminal gets it escaped.
func (p *printer) verbatim(s string) {
	if p.toTerminal {
		p.block(s)
		return
	}
	fmt.Fprint(p.out, s)
}

// more says how to get the rest of a list.
func (p *printer) more(next *int, total int) {
	if next != nil {
		p.line("%s", p.style(dim, fmt.Sprintf("%s more; go on with --offset %d", plain.Number(total-*next), *next)))
	}
}

func (p *printer) spans(spans []textdiff.Span) {
	var b strings.Builder
	for i, span := range spans {
		open := ""
		shut := ""
		switch {
		case span.Op == textdiff.Removed && p.colour:
			open = "\x1b[31;9m"
			shut = "\x1b[0m"
		case span.Op == textdiff.Added && p.colour:
			open = "\x1b[32m"
			shut = "\x1b[0m"
		case span.Op == textdiff.Removed:
			open = "[-"
			shut = "-]"
		case span.Op == textdiff.Added:
			open = "{+"
			shut = "+}"
		}
		// The text of a move is shown once, with the move.
		if span.Moved != nil {
			b.WriteString(string(p.style(dim, "("+span.MoveNote()+")")) + "\n")
			continue
		}
		for line := range strings.Lines(disguise.Reveal(span.MarkedText())) {
			words, ended := strings.CutSuffix(line, "\n")
			if words != "" {
				b.WriteString(open + words + shut)
			}
			if ended {
				b.WriteByte('\n')
			}
		}
		if i == len(spans)-1 && !strings.HasSuffix(span.Text, "\n") {
			b.WriteByte('\n')
		}
	}
	_, _ = p.out.WriteString(b.String()) // Flush reports a failure
}

// diff prints a unified diff.
func (p *printer) diff(text string) {
	for line := range strings.Lines(plain.Text(text)) {
		line = strings.TrimSuffix(line, "\n")
		if i := slices.Index([]string{"+", "-", "@"}, line[:min(len(line), 1)]); i >= 0 && p.colour {
			line = "\x1b[" + [...]string{green, red, dim}[i] + "m" + line + "\x1b[0m"
		}
		p.line("%s", styled(line))
	}
}

func (p *printer) marked(s string, marks [][]int) styled {
	var out styled
	done := 0
	for _, m := range marks {
		out += styled(plain.Line(s[done:m[0]])) + p.style(yellow, s[m[0]:m[1]])
		done = m[1]
	}
	return out + styled(plain.Line(s[done:]))
}
