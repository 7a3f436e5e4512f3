package wiki

import (
	"strings"
	"unicode/utf8"

	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/text/plain"
)

func (r *ReadResult) setText(text string, req ReadRequest) {
	r.Text = text
	r.Etag = page.Etag(text)
	// With an offset, the etag may well be that of another part.
	r.Changed = req.Etag != "" && req.Etag != r.Etag && req.Offset == 0
}

func pastTheEndError(offset int) error {
	return fault.Usage(fault.CodeUsage, "no part starts at offset %d, so the page has probably changed", offset).
		Then("Read again without an offset.")
}

// sendText puts the part of text that was asked for in the reply, unless the caller has it already.
func (r *ReadResult) sendText(text string, req ReadRequest) error {
	if err := r.fitText(text, req); err != nil {
		return err
	}
	if req.Etag == r.Etag {
		r.Mode = ModeUnchanged
		r.Text = ""
	}
	return nil
}

// fitText keeps the part of text that starts at the offset and fits, ending at a line's end if it can.
func (r *ReadResult) fitText(text string, req ReadRequest) error {
	if req.Offset > len(text) {
		return pastTheEndError(req.Offset)
	}
	// A part ends inside a line only if that line is very long, so any other such offset is from an older text.
	intoLine := req.Offset - strings.LastIndexByte(text[:req.Offset], '\n') - 1
	if intoLine > 0 && intoLine < req.MaxBytes/4 && req.Offset < len(text) {
		return pastTheEndError(req.Offset)
	}
	start := len(plain.Prefix(text, req.Offset))
	r.Line += strings.Count(text[:start], "\n")
	rest := text[start:]
	// At least one character is shown, so that a reader always gets on.
	showMostThatFit(min(len(rest), utf8.UTFMax), min(len(rest), req.MaxBytes), func(size int) bool {
		part := firstPart(rest, size)
		r.NextOffset = nextOffset(start+len(part), len(text))
		r.setText(part, req)
		measured := *r
		if r.NextOffset != nil {
			// With the longest notes, so that a part ends in the same place with an etag or without.
			measured.Changed = true
			measured.Dirty = true
		}
		return len(measured.String()) <= req.MaxBytes
	})
	return nil
}

// firstPart returns at most size bytes of text. It ends with a line, unless that would drop half of them.
func firstPart(text string, size int) string {
	part := plain.Prefix(text, size)
	lastBreak := strings.LastIndexByte(part, '\n')
	if len(part) < len(text) && lastBreak > len(part)/2 {
		return part[:lastBreak+1]
	}
	return part
}

func (r *ReadResult) fitOutline(doc *document, section int, req ReadRequest) error {
	r.Mode = ModeOutline
	r.Text = ""
	r.Line = 0
	r.Etag = ""
	r.Changed = false
	if req.Offset == 0 && section == page.NoSection {
		r.Line, r.Text = doc.Opening(doc.Text)
		r.Text = plain.Clip(r.Text, min(maxOpening, req.MaxBytes/8))
	}
	return fitList(r, doc.outline(section, req.Depth), &r.Outline, req)
}

// fitList puts as many of all into the reply's list as fit, from the offset on.
func fitList[T any](r *ReadResult, all []T, list *[]T, req ReadRequest) error {
	if req.Offset > len(all) {
		return pastTheEndError(req.Offset)
	}
	rest := all[req.Offset:]
	showMostThatFit(min(len(rest), 1), min(len(rest), req.MaxBytes), func(n int) bool {
		*list = rest[:n]
		r.NextOffset = nextOffset(req.Offset+n, len(all))
		return len(r.String()) <= req.MaxBytes
	})
	return nil
}
