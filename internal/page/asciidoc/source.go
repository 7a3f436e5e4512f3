package asciidoc

import (
	"slices"
	"sort"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// Source is a book as a parser of blocks needs it: the lines that are left when its includes and
// conditionals have been followed, and the values that attributes have at each. Attribute entries are left out.
type Source struct {
	Book  *Book
	Lines []Line

	opts page.Options
	// settings has the values that each attribute takes, in order.
	settings map[string][]setting
}

// Line is a line of a Source.
type Line struct {
	// Text has no space or line end after it.
	Text string
	// Index is its place among the source's lines.
	Index int
	Path  relpath.Wiki
	// Heading is set if it is one. The second line of an underlined heading is left out.
	Heading *Heading
	// IsByline is true of the author line and the revision line.
	IsByline bool

	// at is its offset in the book's text.
	at int
}

// Heading is the heading of a section, or a discrete one.
type Heading struct {
	Level int
	// Title is as it is written.
	Title, ID           string
	IsTitle, IsDiscrete bool
}

type setting struct {
	// from is the index of the first line for which it holds.
	from  int
	value string
	isSet bool
}

// Preprocess is [Compose] for a book that is to be shown.
func Preprocess(name relpath.Wiki, text string, files Files, opts page.Options) *Source {
	source := &Source{opts: opts, settings: map[string][]setting{}}
	source.Book = compose(name, text, files, opts, source)
	return source
}

// Attribute returns the value that an attribute has at the line with an index.
func (s *Source) Attribute(name string, index int) (value string, isSet bool) {
	last := s.lastSetting(name, index)
	return last.value, last.isSet
}

// SetSince reports whether an attribute is set or unset between the lines with two indexes.
func (s *Source) SetSince(name string, earlier, index int) bool {
	return s.lastSetting(name, index).from > earlier
}

func (s *Source) lastSetting(name string, index int) setting {
	settings := s.settings[name]
	n := sort.Search(len(settings), func(i int) bool { return settings[i].from > index })
	if n == 0 {
		return setting{}
	}
	return settings[n-1]
}

// Expand puts in the values that attributes have at the line with an index.
func (s *Source) Expand(text string, index int) string {
	return expand(text, false, func(name string) (string, bool) { return s.Attribute(name, index) })
}

// LinesOf returns the lines that one of the book's files gives, includes and all.
func (s *Source) LinesOf(file relpath.Wiki) []Line {
	f := s.Book.Files[file]
	if f == nil || !f.Whole {
		return nil
	}
	byOffset := func(l Line, offset int) int { return l.at - offset }
	first, _ := slices.BinarySearchFunc(s.Lines, f.From, byOffset)
	end, _ := slices.BinarySearchFunc(s.Lines, f.To, byOffset)
	return s.Lines[first:end]
}

// Reference reads the target of a macro in the line with an index, as the page's own references were read.
// It reports false for a target that leaves the wiki, or that only a site's build can resolve.
func (s *Source) Reference(macro, target string, index int) (page.Ref, bool) {
	images, _ := s.Attribute("imagesdir", index)
	return referenceTo(macro, target, s.Book.Path.Dir(), images, s.opts)
}

// The scanner calls the methods below for every book. They do nothing for one that has no Source.

func (s *Source) addLine(l line) {
	if s == nil {
		return
	}
	if text, isEscaped := strings.CutPrefix(l.text, `\`); isEscaped {
		if name, _, _, ok := Directive(text); ok && plain.Among(name, "include ifdef ifndef ifeval endif") {
			l.text = text
		}
	}
	s.Lines = append(s.Lines, Line{Text: l.text, Index: len(s.Lines), Path: l.file.Path, at: l.at})
}

func (s *Source) dropLine() {
	if s != nil {
		s.Lines = s.Lines[:len(s.Lines)-1]
	}
}

func (s *Source) markHeading(h Heading) {
	if s != nil {
		s.Lines[len(s.Lines)-1].Heading = &h
	}
}

func (s *Source) markByline() {
	if s != nil {
		s.Lines[len(s.Lines)-1].IsByline = true
	}
}

func (s *Source) addSetting(name, value string, isSet bool) {
	if s != nil {
		s.settings[name] = append(s.settings[name], setting{from: len(s.Lines), value: value, isSet: isSet})
	}
}
