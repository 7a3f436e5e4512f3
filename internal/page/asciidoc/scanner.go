package asciidoc

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc/attrlist"
)

var patterns = sync.OnceValue(func() (p struct{ entry, anchor, attributes, heading, item, term, macro *regexp.Regexp }) {
	const id = `[\pL_:][\pL\pN_:.-]*`
	p.entry = regexp.MustCompile(`^:(!?[\pL\pN_][^:]*):(?:[ \t]+(.*))?$`)
	p.anchor = regexp.MustCompile(`(?:^| )\[\[(` + id + `)(?:, *(.+))?\]\]$`)
	p.attributes = regexp.MustCompile(`^\[(?:|[\pL\pN_.#%{,"'].*)\]$`)
	p.heading = regexp.MustCompile(`^(={1,6}|#{1,6})[ \t]+(.+)$`)
	p.item = regexp.MustCompile(`^[ \t]*(?:-|\*{1,5}|\.{1,5}|\d+\.|[a-zA-Z]\.|<\d+>)[ \t]+\S`)
	p.term = regexp.MustCompile(`^[ \t]*\S.*?(?::{2,4}|;;)(?:$|[ \t])`)
	p.macro = regexp.MustCompile(`^(?:(?:image|video|audio|toc)::\S*.*\[.*\]|'{3,}|<{3,}|\* ?\* ?\*|- ?- ?-|_ ?_ ?_)$`)
	return p
})

// block is a delimited block that is open.
type block struct {
	closer   string
	verbatim bool
	opened   line
	// listed is its place in the list of blocks, or -1.
	listed int
}

// metadata is what the lines above a block or a heading say of it.
type metadata struct {
	present            bool
	start              int
	id, reftext, style string
	language           string
}

// The stages of a document's header.
const (
	beforeTitle = iota
	inHeader
	afterHeader
)

// scanner finds sections, blocks and anchors in preprocessed lines.
type scanner struct {
	*Book
	// source is nil unless the book is to be shown.
	source *Source
	opts   page.Options
	attrs  map[string]string
	ids    map[string]bool
	counts map[string]int

	header, headerLines int
	blocks              []block
	meta                metadata
	// paragraph counts the lines of the one that is open, and first is its first.
	paragraph int
	first     line
	// firstMeta and headerBefore are the state before it, in case it turns out to be a heading.
	firstMeta    metadata
	headerBefore int
	literal      bool
	inList       bool
	// wantsText is true after a term that has no description yet.
	wantsText bool
	// continued names the attribute whose value goes on in the next line, and entryLine is where its entry starts.
	continued string
	entryLine int
}

func (s *scanner) verbatim() bool { return len(s.blocks) > 0 && s.blocks[len(s.blocks)-1].verbatim }
func (s *scanner) inComment() bool {
	return len(s.blocks) > 0 && s.blocks[len(s.blocks)-1].closer[0] == '/'
}

func (s *scanner) problem(l line, rule, key, message string) {
	place := seenKey{file: l.file, offset: l.offset, what: message}
	if s.seen[place] {
		return
	}
	s.seen[place] = true
	l.file.Problems = append(l.file.Problems, page.Problem{Rule: rule, Line: l.number, Column: 1, Key: key, Message: message})
}

// scan takes one line, and reports whether a reader would see nothing of it.
func (s *scanner) scan(l line) (invisible bool) {
	text := l.text
	// An outer block ends at its own line, whatever is open inside it.
	if i := slices.IndexFunc(s.blocks, func(b block) bool { return b.closer == text }); i >= 0 {
		invisible = s.inComment()
		s.close(i, l)
		return invisible
	}
	switch {
	case s.verbatim():
		if !s.inComment() && (strings.HasPrefix(text, "<<<<<<<") || strings.HasPrefix(text, ">>>>>>>")) {
			l.file.Code = append(l.file.Code, l.offset)
		}
		return s.inComment() || text == ""
	case s.continued != "":
		s.source.dropLine()
		s.noteEntry(l)
		s.entryValue(l, s.continued, s.attrs[s.continued]+" "+strings.TrimSpace(text))
		return true
	case text == "":
		s.paragraph = 0
		s.inList = s.inList && (s.wantsText || len(s.blocks) > 0)
		if s.header == inHeader {
			s.header = afterHeader
		}
		return true
	case strings.HasPrefix(text, "//") && !strings.HasPrefix(text, "///"):
		l.file.AddSilence(text[2:], l.number, true)
		if _, isEnd, ok := tagMark(text); ok && !isEnd && s.paragraph == 0 {
			s.noteMetadata(l) // a region that opens above a heading belongs to that section
		}
		return true
	case s.inTable():
		s.references(l, 0)
		return false
	case s.paragraph == 1 && s.underlines(l):
		return false
	case s.open(l):
		return s.inComment()
	case s.paragraph == 0 && s.entry(l):
		s.noteEntry(l)
		return true
	case s.header == inHeader && s.headerLines < 2:
		s.headerLines++ // the author, then the revision
		s.noteByline(l)
		s.readByline(text)
		return false
	case text[0] == '[' && s.blockAttributes(l):
		s.paragraph = 0
		return false
	case s.paragraph == 0, text == "+" && s.inList:
		return s.blockStart(l)
	}
	s.paragraph++
	if !s.literal {
		s.references(l, 0)
	}
	s.wantsText = s.inList && strings.HasSuffix(text, "::")
	return false
}

func (s *scanner) inTable() bool {
	return len(s.blocks) > 0 && strings.ContainsAny(s.blocks[len(s.blocks)-1].closer[:1], "|,:!")
}

// CloserOf returns the line that closes the block which text opens, or "".
func CloserOf(text string) string {
	switch {
	case text == "--":
		return text
	case strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "````"):
		return "```"
	case len(text) < 4:
	case strings.ContainsAny(text[:1], "-.=*_+/") && strings.Trim(text, text[:1]) == "",
		strings.ContainsAny(text[:1], "|,:!") && strings.Trim(text[1:], "=") == "":
		return text
	}
	return ""
}

func (s *scanner) open(l line) bool {
	closer := CloserOf(l.text)
	if closer == "" {
		return false
	}
	b := block{closer: closer, opened: l, listed: -1}
	isCode := closer != "--" && strings.ContainsAny(closer[:1], "-.`") || closer == "--" && isCodeStyle(s.meta.style)
	isCommentOrPass := strings.ContainsAny(closer[:1], "+/") || closer == "--" && (s.meta.style == "comment" || s.meta.style == "pass")
	b.verbatim = isCode || isCommentOrPass
	s.blocks = append(s.blocks, b)
	if isCode || s.inTable() {
		kind := page.CodeBlock
		if !isCode {
			kind = page.TableBlock
		}
		s.blocks[len(s.blocks)-1].listed = len(s.Blocks)
		s.Blocks = append(s.Blocks, page.Block{
			Kind:  kind,
			Path:  l.file.Path,
			Line:  l.number,
			Lines: 1,
			At:    l.at,
			Info:  cmp.Or(strings.TrimSpace(l.text[len(closer):]), s.meta.language),
		})
	}
	s.paragraph = 0
	if closer[0] != '/' {
		s.content()
	}
	return true
}

func isCodeStyle(style string) bool {
	return style == "source" || style == "listing" || style == "literal"
}

// close ends block i at l, or with a zero line, at the end of the document.
func (s *scanner) close(i int, l line) {
	if s.inComment() && s.blocks[len(s.blocks)-1].opened.file == l.file {
		l.file.Comments = append(l.file.Comments, page.Range{Start: s.blocks[len(s.blocks)-1].opened.offset, End: l.offset + len(l.text)})
	}
	for n, b := range s.blocks[i:] {
		if n > 0 || l.file == nil {
			s.problem(b.opened, "unclosed-block", b.closer, "this block is never closed; end it with a line of exactly "+b.closer)
		} else if b.listed >= 0 && l.file == b.opened.file {
			s.Blocks[b.listed].Lines = l.number - b.opened.number + 1
		}
	}
	s.blocks = s.blocks[:i]
	s.paragraph = 0
}

// content notes that a block begins, which takes the metadata above it.
func (s *scanner) content() {
	s.register(s.meta.id, s.meta.reftext)
	s.meta = metadata{}
	s.header = afterHeader
	s.wantsText = false
}

func (s *scanner) register(names ...string) {
	for _, name := range names {
		if name != "" && !s.ids[name] {
			s.ids[name] = true
			s.IDs = append(s.IDs, name)
		}
	}
}

func (s *scanner) noteMetadata(l line) {
	if !s.meta.present {
		s.meta.present = true
		s.meta.start = l.at
	}
}

// BlockAnchorIn reads a line such as "[[id]]" or "[[id,label]]".
func BlockAnchorIn(text string) (id, label string, ok bool) {
	if !strings.HasPrefix(text, "[[") {
		return "", "", false
	}
	m := patterns().anchor.FindStringSubmatch(text)
	if m == nil || m[0] != text {
		return "", "", false
	}
	return m[1], m[2], true
}

// IsAttributeList reports whether a line is one such as "[source,go]".
func IsAttributeList(text string) bool {
	return strings.HasPrefix(text, "[") && patterns().attributes.MatchString(text)
}

func (s *scanner) blockAttributes(l line) bool {
	if id, label, ok := BlockAnchorIn(l.text); ok {
		s.noteMetadata(l)
		s.meta.id = id
		s.meta.reftext = label
		return true
	}
	if !IsAttributeList(l.text) {
		return false
	}
	s.noteMetadata(l)
	var attrs attrlist.Block
	attrs.Add(attrlist.Parse(s.expand(l.text[1:len(l.text)-1], false)))
	s.meta.id = cmp.Or(attrs.ID, s.meta.id)
	s.meta.style = cmp.Or(attrs.Style, s.meta.style)
	s.meta.reftext = cmp.Or(attrs.Get("reftext"), s.meta.reftext)
	if language := attrs.At(1); language != "" {
		s.meta.language = language
	} else if !isCodeStyle(s.meta.style) {
		s.meta.language = s.meta.style // a diagram
	}
	return true
}

// blockStart takes a line with which a heading, a paragraph or a list can begin.
func (s *scanner) blockStart(l line) (invisible bool) {
	p := patterns()
	text := l.text
	if len(text) > 1 && text[0] == '.' && !strings.ContainsAny(text[1:2], " \t.") {
		s.noteMetadata(l)
		s.meta.reftext = cmp.Or(s.meta.reftext, text[1:])
		return false
	}
	if level, title, ok := HeadingIn(text); ok && s.mayBeHeading(s.meta) {
		s.heading(l, l, level, title)
		return false
	}
	s.first = l
	s.firstMeta = s.meta
	s.headerBefore = s.header
	isItem := p.item.MatchString(text) || strings.ContainsAny(text, ":;") && p.term.MatchString(text)
	isIndented := !isItem && (text[0] == ' ' || text[0] == '\t')
	s.literal = isCodeStyle(s.meta.style) || s.meta.style == "comment" || isIndented
	s.content()
	if !s.literal {
		s.references(l, 0)
	}
	if p.macro.MatchString(text) {
		return text[0] == '<'
	}
	s.paragraph = 1
	s.inList = s.inList || isItem
	s.wantsText = isItem && strings.HasSuffix(text, "::")
	if text == "+" {
		s.paragraph = 0
	}
	return false
}
