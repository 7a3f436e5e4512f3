// Package page owns the model that every syntax is parsed into.
//
// A [Page] holds the facts of one file: its fields, sections and references, with their places, but
// not its text. A [Document] is a page with its text and its includes. Packages markdown and asciidoc
// make pages, with the help of the methods here for frontmatter. [Anchors] finds the section that a
// link names.
package page

import (
	"slices"
	"sort"
	"strings"

	"wikitool/internal/page/fields"
	"wikitool/internal/text/relpath"
)

// MaxSize is the size of the largest page that is read.
const MaxSize = 16 << 20

// maxFacts bounds the headings, links, anchors and blocks of one page, each of which takes far more room than its text.
const maxFacts = 500_000

// Page is what is known of one file without looking at any other. Offsets
// count bytes of the decoded text. A Page is not changed once it is parsed.
type Page struct {
	Path    relpath.Wiki
	Title   string
	Type    string
	Summary string
	Aliases []string
	Tags    []string
	Fields  fields.Value
	Status  Status
	// StatusLine is set if the text, rather than a field, says that the page is out of date.
	StatusLine int

	// IsTemplate is true for a page from which others are made.
	IsTemplate bool
	// Addresses are the names by which its site knows it, such as its URL. Package dialect gives their form.
	Addresses []string

	// HasTOML is true if the frontmatter is TOML, and not YAML.
	HasTOML bool
	// Body is the offset at which the frontmatter ends.
	Body  int
	Size  int
	Lines int
	Words int

	Sections []Section
	// IDs are the anchors that open no section: HTML ids, and block ids with their ^.
	IDs []string
	// HasSiteAnchors is true if a site's rule has made the anchors of its sections, and not GitHub's.
	HasSiteAnchors bool
	// MayHaveMoreAnchors is true if a site's code adds text to it.
	MayHaveMoreAnchors bool
	// Books holds the ids of each AsciiDoc book that has the page, since a link to any of its files may
	// name them. It depends on other files, so a page has none until its book is read.
	Books    []*IDSet
	Refs     []Ref
	Blocks   []Block
	Problems []Problem
	Silences []Silence
	// ListBlocks are the lists that wikitool keeps up to date, in order.
	ListBlocks []ListBlock
	// Comments enclose Obsidian's %%comments%% or AsciiDoc's comment blocks, with their marks, in order. A reader is shown none of them.
	Comments []Range
	// Unreadable says why the page, or its frontmatter, could not be read.
	Unreadable string
}

// Section is a heading. It runs to the next heading whose Level is no greater.
type Section struct {
	Level  int
	Title  string
	Anchor string
	// AnchorWithComment is set if the heading has a comment. A forge shows that, and so gives it this anchor.
	AnchorWithComment string
	Line              int
	// Start is the offset of the heading's first line, and Body that of the line after its last.
	Start, Body int
}

// Block is a listing, a table or an image.
type Block struct {
	Kind string
	// Info is a listing's language, or an image's target.
	Info string
	// Path is empty if the block is in the page's own file.
	Path        relpath.Wiki
	Line, Lines int
	// At is its offset.
	At int
}

// The kinds of Block.
const (
	CodeBlock  = "code"
	TableBlock = "table"
	ImageBlock = "image"
)

// RefKind is the notation of a reference, which decides how it is resolved.
type RefKind uint8

// The notations.
const (
	// Wikilink is [[name]].
	Wikilink RefKind = iota
	// Link is a URL: a Markdown link or image, or an HTML attribute.
	Link
	// Source is an entry of the "sources" field, which may also be free text.
	Source
	// Xref is AsciiDoc's <<id>> or xref:file#id[].
	Xref
	// Include puts a file's text in its place: AsciiDoc's directive, a site's own, or an import in MDX.
	Include
	// Tag is a site's own notation for a link, such as Hugo's relref.
	Tag
	// Entry is one in a file that is no page, such as a site's navigation.
	Entry
)

// RefFlags say how a reference was written.
type RefFlags uint16

// The flags.
const (
	Embed RefFlags = 1 << iota
	InField
	InTable
	InHeading
	// Dormant marks a reference that a conditional switches off. It is moved, but not checked.
	Dormant
	// Labelled marks a wikilink with a pipe.
	Labelled
	// InHTML marks a URL that a site hands to the browser as it is written.
	InHTML
	// AfterBase marks a URL that a template has started with the site's own.
	AfterBase
	// Elsewhere marks a link that names a collection of pages, which may be in another repository.
	Elsewhere
	// BareWord marks the argument of a tag that needs quotes if it becomes more than a word.
	BareWord
	// WholeFile marks a site's include of a file's Markdown, with no part of it left out.
	WholeFile
	// FragmentOnly marks a reference whose Start and End enclose only "#fragment". Another has the target that they share.
	FragmentOnly
	// FilePath marks a Markdown link that a site reads as a file's path, in which only "%20" is decoded.
	FilePath
	// InSourceSet marks one of the URLs in a srcset, which ends at a space.
	InSourceSet
	// InListBlock marks a link that a ListBlock holds, and so no writer chose.
	InListBlock
)

// Ref points at a page, a section or a file. External URLs are not recorded.
type Ref struct {
	Kind  RefKind
	Flags RefFlags
	// Target and Fragment are decoded. An empty Target is the page itself.
	Target, Fragment string
	// Dir, if set, is the folder in which Target starts, before the page's own is tried.
	Dir          relpath.Wiki
	Line, Column int
	// Start and End enclose the target and fragment as written. They are equal
	// if the text is not there verbatim, as in a folded YAML string.
	Start, End int
}

// Has reports whether the reference has the flag.
func (r Ref) Has(flag RefFlags) bool { return r.Flags&flag != 0 }

// String returns the destination, for messages.
func (r Ref) String() string {
	s := r.Target
	if r.Fragment != "" {
		s += "#" + r.Fragment
	}
	if r.Kind == Wikilink {
		return "[[" + s + "]]"
	}
	return s
}

// Problem is a lint finding that the parser can make, since it needs no other file.
type Problem struct {
	Rule         string
	Line, Column int
	Message      string
	// Key tells the problem from others of its rule, wherever its line moves.
	Key string
	Fix Edit
}

// Edit replaces the text between two offsets. The zero Edit changes nothing.
type Edit struct {
	Start, End int
	Text       string
}

// Silence is a comment that switches a rule off on one line.
type Silence struct {
	Line int
	// Rule is empty for all rules.
	Rule string
}

// HasPlaceholder reports whether s holds a template expression.
func HasPlaceholder(s string) bool {
	return strings.Contains(s, "{{") || strings.Contains(s, "<%") || strings.Contains(s, "{%") || strings.Contains(s, "${")
}

// DeclaredName returns the field "name", which skills, agents and many catalogues have in place of a title.
func (p *Page) DeclaredName() string {
	if name := oneLine(p.Fields.Get("name")); !HasPlaceholder(name) {
		return name
	}
	return ""
}

// Names returns the distinct names by which a text may speak of the page. A file name that every folder may have is none.
func (p *Page) Names() []string {
	all := slices.Concat([]string{p.Title, p.DeclaredName(), Name(p.Path)}, p.Aliases)
	seen := map[string]bool{"": true, "index": true, "_index": true, "readme": true, "skill": true}
	return slices.DeleteFunc(all, func(name string) bool {
		isKnown := seen[Fold(name)]
		seen[Fold(name)] = true
		return isKnown
	})
}

// InComment reports whether an offset is in one of the page's comments.
func (p *Page) InComment(offset int) bool {
	i := sort.Search(len(p.Comments), func(i int) bool { return p.Comments[i].End > offset })
	return i < len(p.Comments) && p.Comments[i].Start <= offset
}

// WithoutComments returns a part of the page's text as a reader sees it.
func (p *Page) WithoutComments(text string, part Range) string {
	var b strings.Builder
	at := part.Start
	first := sort.Search(len(p.Comments), func(i int) bool { return p.Comments[i].End > at })
	for _, comment := range p.Comments[first:] {
		if comment.Start >= part.End {
			break
		}
		b.WriteString(text[at:max(comment.Start, at)])
		at = min(comment.End, part.End)
	}
	return b.String() + text[at:part.End]
}

// SectionAt returns the index of the section that holds a line of the page's own file, or NoSection.
func (p *Page) SectionAt(line int) int {
	return sort.Search(len(p.Sections), func(i int) bool { return p.Sections[i].Line > line }) - 1
}

// After returns the index of the first section that is not i or inside it.
func (p *Page) After(i int) int {
	next := i + 1
	for next < len(p.Sections) && p.Sections[next].Level > p.Sections[i].Level {
		next++
	}
	return next
}

// End returns the offset and the line just past section i and its children.
func (p *Page) End(i int) (offset, line int) {
	if next := p.After(i); next < len(p.Sections) {
		return p.Sections[next].Start, p.Sections[next].Line
	}
	return p.Size, p.Lines + 1
}
