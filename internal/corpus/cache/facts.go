package cache

import (
	"encoding/binary"

	"wikitool/internal/page"
	"wikitool/internal/page/fields"
	"wikitool/internal/text/relpath"
)

// page and decoder.page list the same fields in the same order. A test fills
// every field by reflection, so one that is forgotten here fails it.
func (e *encoder) page(p *page.Page) {
	// The head stands first, after its size, so that a filter can read it alone.
	start := len(e.buf)
	e.fixed(0)
	e.string(p.Title, p.Type)
	e.strings(p.Aliases)
	e.strings(p.Tags)
	e.value(p.Fields)
	binary.LittleEndian.PutUint64(e.buf[start:], uint64(len(e.buf)-start))

	e.string(p.Summary, p.Unreadable)
	e.strings(p.IDs)
	e.strings(p.Addresses)
	e.bool(p.HasTOML)
	e.bool(p.IsTemplate)
	e.bool(p.HasSiteAnchors)
	e.bool(p.MayHaveMoreAnchors)
	e.int(int(p.Status), p.StatusLine, p.Body, p.Size, p.Lines, p.Words, len(p.Sections))
	for _, s := range p.Sections {
		e.string(s.Title, s.Anchor, s.AnchorWithComment)
		e.int(s.Level, s.Line, s.Start, s.Body)
	}
	e.int(len(p.Refs))
	for _, r := range p.Refs {
		e.ref(r)
	}
	e.int(len(p.Blocks))
	for _, b := range p.Blocks {
		e.string(b.Kind, b.Info, string(b.Path))
		e.int(b.Line, b.Lines, b.At)
	}
	e.int(len(p.Problems))
	for _, pr := range p.Problems {
		e.string(pr.Rule, pr.Message, pr.Key, pr.Fix.Text)
		e.int(pr.Line, pr.Column, pr.Fix.Start, pr.Fix.End)
	}
	e.int(len(p.Silences))
	for _, s := range p.Silences {
		e.string(s.Rule)
		e.int(s.Line)
	}
	e.int(len(p.ListBlocks))
	for _, b := range p.ListBlocks {
		e.string(b.Flags, b.Digest)
		e.int(b.FlagsStart, b.Line, b.Start, b.End, b.OtherLine)
	}
	e.int(len(p.Comments))
	for _, c := range p.Comments {
		e.int(c.Start, c.End)
	}
}

func (d *decoder) head(path relpath.Wiki) page.Page {
	d.fixed()
	return page.Page{Path: path, Title: d.string(), Type: d.string(), Aliases: d.strings(), Tags: d.strings(), Fields: d.value(0)}
}

// headOf returns a decoder for only the head of a page's record.
func headOf(record []byte) decoder {
	const sizeOfSize = 8
	body, isWhole := withoutChecksum(record)
	if !isWhole || len(body) < sizeOfSize {
		return decoder{failed: true}
	}
	return decoder{rest: string(body[:min(binary.LittleEndian.Uint64(body), uint64(len(body)))])}
}

func (d *decoder) page(path relpath.Wiki) *page.Page {
	head := d.head(path)
	return &page.Page{
		Path: path, Title: head.Title, Type: head.Type, Aliases: head.Aliases, Tags: head.Tags, Fields: head.Fields,
		Summary: d.string(), Unreadable: d.string(), IDs: d.strings(), Addresses: d.strings(),
		HasTOML: d.bool(), IsTemplate: d.bool(), HasSiteAnchors: d.bool(), MayHaveMoreAnchors: d.bool(),
		Status: page.Status(d.int()), StatusLine: d.int(), Body: d.int(), Size: d.int(), Lines: d.int(), Words: d.int(),
		Sections: decodeList(d, func() page.Section {
			return page.Section{Title: d.string(), Anchor: d.string(), AnchorWithComment: d.string(), Level: d.int(), Line: d.int(), Start: d.int(), Body: d.int()}
		}),
		Refs: decodeList(d, d.ref),
		Blocks: decodeList(d, func() page.Block {
			return page.Block{Kind: d.string(), Info: d.string(), Path: relpath.Wiki(d.string()), Line: d.int(), Lines: d.int(), At: d.int()}
		}),
		Problems: decodeList(d, func() page.Problem {
			p := page.Problem{Rule: d.string(), Message: d.string(), Key: d.string(), Fix: page.Edit{Text: d.string()}}
			p.Line = d.int()
			p.Column = d.int()
			p.Fix.Start = d.int()
			p.Fix.End = d.int()
			return p
		}),
		Silences: decodeList(d, func() page.Silence { return page.Silence{Rule: d.string(), Line: d.int()} }),
		ListBlocks: decodeList(d, func() page.ListBlock {
			return page.ListBlock{Flags: d.string(), Digest: d.string(), FlagsStart: d.int(), Line: d.int(), Start: d.int(), End: d.int(), OtherLine: d.int()}
		}),
		Comments: decodeList(d, func() page.Range { return page.Range{Start: d.int(), End: d.int()} }),
	}
}

func (e *encoder) ref(r page.Ref) {
	e.string(r.Target, r.Fragment, string(r.Dir))
	e.int(int(r.Kind), int(r.Flags), r.Line, r.Column, r.Start, r.End)
}

func (d *decoder) ref() page.Ref {
	return page.Ref{
		Target: d.string(), Fragment: d.string(), Dir: relpath.Wiki(d.string()), Kind: page.RefKind(d.int()), Flags: page.RefFlags(d.int()),
		Line: d.int(), Column: d.int(), Start: d.int(), End: d.int(),
	}
}

func (e *encoder) value(v fields.Value) {
	e.string(v.Key, v.Text)
	e.int(int(v.Kind), v.Line, len(v.Items))
	for _, item := range v.Items {
		e.value(item)
	}
}

func (d *decoder) value(depth int) fields.Value {
	if depth > 4*fields.MaxDepth {
		d.fail()
	}
	return fields.Value{
		Key: d.string(), Text: d.string(), Kind: fields.Kind(d.int()), Line: d.int(),
		Items: decodeList(d, func() fields.Value { return d.value(depth + 1) }),
	}
}
