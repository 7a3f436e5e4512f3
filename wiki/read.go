package wiki

import (
	"cmp"
	"context"
	"path"
	"slices"
	"sort"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/query/locate"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// ReadRequest names a page or a section, and the form that is wanted.
type ReadRequest struct {
	// Page is a path, a name, a title or an alias. "#SECTION" may follow: an
	// anchor, a heading's text, or a path of headings. So may "#L478", for the
	// passage around that line, or "#L470-L490", for those lines.
	Page string
	// Full asks for text and Outline for the outline, whatever the page's size.
	Full, Outline bool
	// Depth, if not zero, is the number of levels that an outline shows.
	Depth int
	// Blocks is "code", "table" or "image", to list those elements instead.
	Blocks string
	// Etag is that of an earlier reply. If the text is the same, it is not sent again.
	Etag string
	// Offset continues an earlier reply, from its NextOffset.
	Offset int
	// MaxBytes is the size of the largest reply. The default is ReplySize.
	MaxBytes int
	// At is a git revision, a date, or a span such as "7d", to read instead of the working tree.
	At string
}

// The modes of a ReadResult.
const (
	ModeFull      = "full"
	ModeSection   = "section"
	ModeOutline   = "outline"
	ModeUnchanged = "unchanged"
	ModeBlocks    = "blocks"
	ModePassage   = "passage"
)

// ReadResult is a page, a section or an outline. Its String is the reply in text.
type ReadResult struct {
	Path string `json:"path"`
	// Anchor is that of the section that was asked for, or that holds the line.
	Anchor string `json:"anchor,omitempty"`
	// Namesakes are the anchors of a few other sections that the same words name.
	Namesakes []string `json:"namesakes"`
	Mode      string   `json:"mode"`
	// Text has Unix line ends. With an outline, it is the opening paragraph.
	Text string `json:"text"`
	// Line is the one on which Text starts. If Text opens with a table's header from further up, that is on HeaderLine.
	Line       int `json:"line,omitempty"`
	HeaderLine int `json:"header_line,omitempty"`
	// Etag covers exactly Text. An outline has none.
	Etag string `json:"etag"`
	// Changed is true if the request's etag is no longer the text's.
	Changed bool      `json:"changed,omitempty"`
	Outline []Heading `json:"outline"`
	// Blocks is set in ModeBlocks.
	Blocks []Block `json:"blocks,omitzero"`
	// Incomplete says why some included text is missing, if any is.
	Incomplete string `json:"incomplete,omitempty"`
	// NextOffset is nil unless more follows.
	NextOffset *int `json:"next_offset"`
	Stamp

	// lines is how many the page has, for the hints of the text form.
	lines int
}

// Heading is an entry of an outline.
type Heading struct {
	Level  int    `json:"level"`
	Title  string `json:"title"`
	Anchor string `json:"anchor"`
	// Path and Line say where the heading is written.
	Path string `json:"path"`
	Line int    `json:"line"`
	// Lines is the length of the section with its children.
	Lines int `json:"lines"`
}

// Block is a listing, a table or an image.
type Block struct {
	Kind string `json:"kind"`
	// Info is a listing's language, or an image's target.
	Info string `json:"info"`
	// Anchor is that of the section which holds it.
	Anchor string `json:"anchor"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Lines  int    `json:"lines"`
}

// maxOpening is the most bytes of an opening paragraph that are shown.
const maxOpening = 800

// Read returns a page if it fits in one reply, and else its outline.
func (w *Wiki) Read(ctx context.Context, req ReadRequest) (*ReadResult, error) {
	const least = 1000
	req.MaxBytes = cmp.Or(req.MaxBytes, ReplySize)
	switch {
	case req.Full && req.Outline:
		return nil, fault.Usage(fault.CodeUsage, "full and outline exclude each other").Then("Ask for one of them.")
	case !slices.Contains([]string{"", page.CodeBlock, page.TableBlock, page.ImageBlock}, req.Blocks):
		return nil, fault.Usage(fault.CodeUsage, "there are no blocks of the kind %q", req.Blocks).Then("Choose code, table or image.")
	case req.Offset < 0 || req.Depth < 0:
		return nil, fault.Usage(fault.CodeUsage, "an offset or a depth cannot be negative").Then("Use 0 or more.")
	case req.MaxBytes < least:
		return nil, fault.Usage(fault.CodeUsage, "a reply's size cannot be under %d bytes", least).Then("Use a larger number.")
	}
	answer := func(s *corpus.Snapshot) (*ReadResult, error) { return read(ctx, s, req) }
	res, err := withSnapshot(ctx, w, corpus.Pages, req.At, answer)
	if fault.Is(err, fault.CodeNoSuchPage) {
		// Source material is read by its path alone, so a miss elsewhere never loads it.
		if cfg, cfgErr := w.config(); cfgErr == nil && cfg.IsSource(relpath.Wiki(path.Clean(req.Page))) {
			return withSnapshot(ctx, w, corpus.Sources, req.At, answer)
		}
		if w.memories != nil && strings.HasPrefix(req.Page, corpus.MemoryFolder+"/") {
			return withSnapshot(ctx, w, corpus.Memory, req.At, answer)
		}
	}
	return res, err
}

// openPage returns the page at an address with its text, and the section named, or page.NoSection.
func openPage(ctx context.Context, s *corpus.Snapshot, address string) (doc *document, section int, err error) {
	number, name, err := locate.Page(ctx, s, address)
	if err != nil {
		return nil, 0, err
	}
	reader := s.Reader(ctx)
	defer reader.Close()
	p := reader.Document(number)
	if p.Text == "" && p.Unreadable != "" {
		return nil, 0, fault.Failed(fault.CodeUnreadable, "%s: %s", p.Path, p.Unreadable).Then("Open the file with another program.")
	}
	section = page.NoSection
	if name != "" {
		section, err = locate.Section(p.Page, name)
	}
	return &document{Document: p, number: number, fragment: name}, section, err
}

// document is a page with its text.
type document struct {
	*page.Document
	number int
	// fragment is what followed the "#" of its address.
	fragment string
}

// blocks lists the elements of one kind between two offsets.
func (d *document) blocks(kind string, from, to int) []Block {
	found := []Block{}
	for _, b := range d.Blocks {
		if b.Kind != kind || b.At < from || b.At >= to {
			continue
		}
		block := Block{Kind: b.Kind, Info: b.Info, Path: string(cmp.Or(b.Path, d.Path)), Line: b.Line, Lines: b.Lines}
		if i := sort.Search(len(d.Sections), func(i int) bool { return d.Sections[i].Start > b.At }); i > 0 {
			block.Anchor = d.Sections[i-1].Anchor
		}
		found = append(found, block)
	}
	return found
}

// outline lists a section and its children, or with page.NoSection, every section.
func (d *document) outline(section, depth int) []Heading {
	from := 0
	to := len(d.Sections)
	if section != page.NoSection {
		from = section
		to = d.After(section)
	}
	headings := []Heading{}
	var parents []int
	for i := from; i < to; i++ {
		s := d.Sections[i]
		for len(parents) > 0 && parents[len(parents)-1] >= s.Level {
			parents = parents[:len(parents)-1]
		}
		parents = append(parents, s.Level)
		if depth == 0 || len(parents) <= depth {
			file, _ := d.Source(s.Body - 1)
			lines := 1 + strings.Count(strings.TrimSuffix(d.Text[s.Start:d.SectionEnd(i)], "\n"), "\n")
			headings = append(headings, Heading{
				Level:  s.Level,
				Title:  plain.Clip(s.Title, maxTitle),
				Anchor: s.Anchor,
				Path:   string(file),
				Line:   s.Line,
				Lines:  lines,
			})
		}
	}
	return headings
}

func read(ctx context.Context, s *corpus.Snapshot, req ReadRequest) (*ReadResult, error) {
	doc, section, err := openPage(ctx, s, req.Page)
	// A heading may be called "L2", and then it is what such an address means.
	if fault.Is(err, fault.CodeNoSuchSection) {
		if lines, ok := locate.ParseLines(doc.fragment); ok {
			return readLines(ctx, s, doc.number, lines, req)
		}
	}
	if err != nil {
		return nil, err
	}
	res := &ReadResult{
		Path:       string(doc.Path),
		Mode:       ModeFull,
		Line:       1,
		Outline:    []Heading{},
		Namesakes:  []string{},
		Incomplete: plain.Clip(doc.Incomplete, maxTitle),
		Stamp:      stampOf(s),
		lines:      doc.Lines,
	}
	from := 0
	to := len(doc.Text)
	if section != page.NoSection {
		at := doc.Sections[section]
		res.Mode = ModeSection
		res.Anchor = at.Anchor
		res.Line = at.Line
		from = at.Start
		to = doc.SectionEnd(section)
		file, _ := doc.Source(at.Body - 1)
		res.Path = string(file)
		for _, other := range doc.Sections {
			if other.Title == at.Title && other != at && len(res.Namesakes) < 3 && !strings.HasSuffix(req.Page, "#"+at.Anchor) {
				res.Namesakes = append(res.Namesakes, plain.Clip(other.Anchor, maxTitle/2))
			}
		}
	}
	if req.Blocks != "" {
		all := doc.blocks(req.Blocks, from, to)
		res.Mode = ModeBlocks
		res.Line = 0
		return res, fitList(res, all, &res.Blocks, req)
	}
	text := textfile.LF(doc.Text[from:to])
	res.setText(text, req)
	tooLong := section == page.NoSection && !req.Full && (len(text) > req.MaxBytes || len(res.String()) > req.MaxBytes)
	if req.Outline || tooLong || req.Depth > 0 && !req.Full {
		return res, res.fitOutline(doc, section, req)
	}
	return res, res.sendText(text, req)
}
