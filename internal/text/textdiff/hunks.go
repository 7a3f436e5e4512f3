package textdiff

import (
	"fmt"
	"strings"
)

// Op is what happens to a span of text.
type Op string

// The operations.
const (
	Same    Op = "same"
	Removed Op = "removed"
	Added   Op = "added"
)

// Span is a run of text with one fate.
type Span struct {
	Op   Op     `json:"op"`
	Text string `json:"text"`
	// Moved is where removed text has gone, or where added text has come from.
	Moved *Place `json:"moved,omitempty"`
}

// MarkedText returns the text with a sign for each line end that comes or goes, and that no letters beside it would show.
func (s Span) MarkedText() string {
	switch {
	case s.Op == Same:
		return s.Text
	case strings.TrimSpace(s.Text) == "":
		return strings.ReplaceAll(s.Text, "\n", "¶\n")
	case strings.HasPrefix(s.Text, "\n") && !strings.HasSuffix(s.Text, "\n"):
		return "¶" + s.Text
	}
	return s.Text
}

// MoveNote says where the text of a moved span has gone, or come from.
func (s Span) MoveNote() string {
	if s.Op == Removed {
		return fmt.Sprintf("moved to %s:%d", s.Moved.Path, s.Moved.Line)
	}
	return fmt.Sprintf("moved here from %s:%d", s.Moved.Path, s.Moved.Line)
}

// Hunk is a changed passage with a line of context on each side.
type Hunk struct {
	// Line is where the first change is, in the new text.
	Line  int    `json:"line"`
	Spans []Span `json:"spans"`
}

// Words compares two versions of a page by paragraph, and then by word within those that differ.
func Words(old, new string) []Hunk {
	return ReviseOne(Versions{Old: old, New: new, Prose: true}).Hunks()
}

// Hunks returns the edits with the text around them. What stays is wrapped as the new version has it.
func (r *Revision) Hunks() []Hunk { return r.HunksWith(func(int) bool { return true }) }

// HunksWith returns the hunks that have a wanted edit, which is given by its index.
func (r *Revision) HunksWith(wanted func(edit int) bool) []Hunk {
	hunks := []Hunk{}
	for rest := r.Edits; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].Line-1-r.new.lineAfter(rest[count-1]) <= 2 {
			count++
		}
		edits := rest[:count]
		isWanted := false
		for i := range edits {
			isWanted = isWanted || wanted(len(r.Edits)-len(rest)+i)
		}
		rest = rest[count:]
		if !isWanted {
			continue
		}
		from := r.new.offset(max(edits[0].Line-2, 0))
		to := r.new.offset(min(r.new.lineAfter(edits[count-1])+1, r.new.lineCount()))
		hunks = append(hunks, Hunk{Line: edits[0].Line, Spans: r.new.spans(from, to, edits)})
	}
	return hunks
}

// Around returns some of the unchanged text before an edit and after it, from its own lines.
func (r *Revision) Around(e Edit) (before, after string) {
	const reach = 200
	end := e.at + len(e.Added)
	before = r.new.text[max(e.at-reach, r.new.offset(e.Line-1)):e.at]
	after = r.new.text[end:min(end+reach, r.new.offset(r.new.lineAfter(e)))]
	return strings.ToValidUTF8(before, ""), strings.ToValidUTF8(after, "")
}

// lineAfter returns the index of the first line that an edit does not touch.
func (d *document) lineAfter(e Edit) int {
	line := e.Line - 1 + strings.Count(e.Added, "\n")
	endsAtLineStart := d.offset(line) == e.at+len(e.Added)
	removesWholeLines := e.Removed == "" || strings.HasSuffix(e.Removed, "\n")
	if endsAtLineStart && removesWholeLines {
		return line
	}
	return min(line+1, d.lineCount())
}

// spans returns the text between two offsets, with the edits that lie there.
func (d *document) spans(from, to int, edits []Edit) []Span {
	var spans []Span
	add := func(span Span) {
		if span.Text != "" {
			spans = append(spans, span)
		}
	}
	for _, e := range edits {
		removed := Span{Op: Removed, Text: e.Removed}
		added := Span{Op: Added, Text: e.Added}
		if e.Move != nil {
			removed.Moved = &e.Move.To
			added.Moved = &e.Move.From
		}
		add(Span{Op: Same, Text: d.text[from:e.at]})
		add(removed)
		add(added)
		from = e.at + len(e.Added)
	}
	add(Span{Op: Same, Text: d.text[from:to]})
	return spans
}
