package page

import "wikitool/internal/text/relpath"

// Options say how a page is parsed. The zero value reads it as Obsidian, GitHub and Asciidoctor do.
// Package dialect has the values for other kinds of site.
type Options struct {
	Wikilinks WikilinkStyle
	// IsTemplate marks a page from which others are made, whatever its folder is called.
	IsTemplate bool
	// Title, if set, is the one that the site gives a page which has none in its frontmatter.
	Title string

	// Slugs says how a Markdown heading becomes an anchor.
	Slugs SlugStyle
	// HeadingAttributes reads any list of attributes after a heading, such as { id=x .wide }, and not only {#x}.
	HeadingAttributes bool
	Indented          Indented
	MarkdownInHTML    MarkdownInHTML
	Comments          CommentStyle
	// KeepsLineBreaks shows each line of a paragraph on a line of its own.
	KeepsLineBreaks bool
	// MediaInHTML also takes the files of a video, a sound or a srcset for references.
	MediaInHTML bool

	// Attributes are set before an AsciiDoc page is read.
	Attributes map[string]string
	// HasUnknownIDStyle is true if the build may well set idprefix to nothing and idseparator to a hyphen.
	HasUnknownIDStyle bool
	// LocateInclude, if set, returns the file that an AsciiDoc include names, or "" if only the build can tell.
	// Targets are then a site's resource ids, in which a colon or a dollar sign has a meaning.
	LocateInclude func(from relpath.Wiki, target string) relpath.Wiki

	// Extend, if set, records what a site's own notation adds to a page.
	Extend func(*Scan)
}

// WikilinkStyle says what stands between double brackets.
type WikilinkStyle uint8

// The styles.
const (
	// TargetFirst is [[target#fragment|label]].
	TargetFirst WikilinkStyle = iota
	// LabelFirst is [[label|target#fragment]].
	LabelFirst
	// NameOnly takes a pipe or a hash for a part of the name.
	NameOnly
	// NoWikilinks takes the brackets for text.
	NoWikilinks
)

// Indented says when indented lines of Markdown are text, and not code.
type Indented uint8

// The choices.
const (
	IndentedIsCode Indented = iota
	// IndentedInAdmonitions is text under "!!! note", a tab's "===" or a definition's ":".
	IndentedInAdmonitions
	IndentedIsText
)

// MarkdownInHTML says which blocks of HTML have Markdown in them.
type MarkdownInHTML uint8

// The choices.
const (
	InNoHTML MarkdownInHTML = iota
	// InMarkedHTML is for a block that has the attribute "markdown".
	InMarkedHTML
	InAllHTML
)

// CommentStyle says what stands between two pairs of percent signs.
type CommentStyle uint8

// The styles.
const (
	// LikelyComments is for a wiki that Obsidian may or may not have written. Two mentions of "%%" far apart enclose no comment.
	LikelyComments CommentStyle = iota
	// AllComments is for a vault, in which each mark closes the one before.
	AllComments
	// NoComments takes the signs for text.
	NoComments
)
