package wiki

import (
	"fmt"
	"strings"

	"wikitool/internal/text/plain"
)

// String returns the reply as the read command prints it: the content, then one line about it.
func (r *ReadResult) String() string {
	var b strings.Builder
	name := plain.Line(r.Path)
	if r.Anchor != "" {
		name += "#" + plain.Clip(plain.Line(r.Anchor), maxTitle)
	}
	var notes []string
	switch r.Mode {
	case ModeUnchanged:
		notes = append(notes, "unchanged: "+name, "etag "+r.Etag)
	case ModeBlocks:
		for _, block := range r.Blocks {
			about := strings.TrimSpace(block.Kind + " " + block.Info)
			row := fmt.Sprintf("%s:%d  %s, %s, in #%s", block.Path, block.Line, about, plain.Count(block.Lines, "line"), block.Anchor)
			b.WriteString(plain.Line(row) + "\n")
		}
		notes = append(notes, plain.Count(len(r.Blocks), "block")+" of "+name)
	case ModeOutline:
		if r.Text != "" {
			b.WriteString(plain.Text(r.Text) + "\n\n")
		}
		writeOutline(&b, r.Outline, r.Path)
		next := "read PAGE#anchor for a section, or full for the text"
		if len(r.Outline) == 0 && r.lines > 0 {
			next = fmt.Sprintf("no headings in its %s; read PAGE#L1-L100 for some, or full for the text", plain.Count(r.lines, "line"))
		}
		notes = append(notes, "outline of "+name, next)
	default:
		b.WriteString(plain.Text(r.Text))
		if !strings.HasSuffix(r.Text, "\n") {
			b.WriteByte('\n')
		}
		notes = append(notes, fmt.Sprintf("%s, line %d", name, r.Line), "etag "+r.Etag)
		if r.HeaderLine > 0 {
			notes = append(notes, fmt.Sprintf("the header is from line %d", r.HeaderLine))
		}
		if r.Mode == ModePassage && r.NextOffset == nil {
			notes = append(notes, r.hintAtNeighbours()...)
		}
		if len(r.Namesakes) > 0 {
			notes = append(notes, "the same heading is at #"+plain.Line(strings.Join(r.Namesakes, ", #")))
		}
		if r.Changed {
			notes = append(notes, "changed since your etag")
		}
	}
	if r.Incomplete != "" {
		notes = append(notes, "incomplete: "+plain.Line(r.Incomplete))
	}
	if r.NextOffset != nil {
		how := ""
		if r.Mode == ModeFull {
			how = " and full"
		}
		notes = append(notes, fmt.Sprintf("more follows: read with offset %d%s", *r.NextOffset, how))
	}
	b.WriteString("[" + strings.Join(append(notes, r.describe()), "; ") + "]\n")
	return b.String()
}

// hintAtNeighbours returns a note on how to read what is around a passage, unless that is the whole page.
func (r *ReadResult) hintAtNeighbours() []string {
	const more = 20
	last := r.Line + strings.Count(strings.TrimSuffix(r.Text, "\n"), "\n")
	if r.Line == 1 && last >= r.lines {
		return nil
	}
	return []string{fmt.Sprintf("read PAGE#L%d-L%d for more around it", max(r.Line-more, 1), min(last+more, r.lines))}
}

func writeOutline(b *strings.Builder, outline []Heading, file string) {
	top := 6
	for _, h := range outline {
		top = min(top, h.Level)
	}
	for _, h := range outline {
		where := ""
		if h.Path != file {
			where = ", " + plain.Line(h.Path)
		}
		fmt.Fprintf(b, "%s%s  #%s (%s%s)\n", strings.Repeat("  ", h.Level-top), plain.Line(h.Title),
			plain.Clip(plain.Line(h.Anchor), 2*maxTitle), plain.Count(h.Lines, "line"), where)
	}
}
