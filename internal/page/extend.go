package page

import (
	"cmp"
	"iter"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"wikitool/internal/text/textfile"
)

// These start an href or a src in HTML that has yet to go through the resolver.
const (
	// WikilinkScheme is followed by a whole wikilink, escaped as in a query.
	WikilinkScheme = "wikilink:"
	// TagScheme is followed by the target of a reference of the kind Tag, as a URL.
	TagScheme = "sitetag:"
	// HashtagScheme is followed by a #tag without its hash, escaped as in a query.
	HashtagScheme = "hashtag:"
	// RefScheme is followed by the index of a reference, in a list that comes with the HTML.
	RefScheme = "ref:"
)

// Scan is a page that its parser has read, for [Options.Extend] to add to.
type Scan struct {
	*Page
	Text  string
	Lines *textfile.Lines
	// InCode reports whether an offset is in a listing, a code span or a comment.
	InCode func(offset int) bool
	// Slugger has given the anchors of the page's headings.
	Slugger *Slugger
	// Definitions are those of Markdown's reference links, used or not.
	Definitions []Definition
	// TagsInText enclose each #tag, without its hash.
	TagsInText []Range
	// Display holds the edits that let a Markdown renderer see the site's notation.
	Display []Edit
}

// Range is the text between two offsets.
type Range struct{ Start, End int }

// Has reports whether an offset is in the range.
func (r Range) Has(offset int) bool { return r.Start <= offset && offset < r.End }

// Definition is a line such as "[label]: path.md".
type Definition struct {
	Label string
	// Start is the offset of the label, after its bracket.
	Start int
	Ref   Ref
}

// Pattern is a regular expression that is compiled on first use.
type Pattern struct {
	// hint is in every match. Most pages lack it, and are spared the slow search.
	hint     string
	compiled func() *regexp.Regexp
}

// NewPattern returns the pattern for an expression, every match of which holds the text hint.
func NewPattern(hint, expression string) Pattern {
	return Pattern{hint: hint, compiled: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })}
}

// Match is one match of a Pattern. Group 0 is all of it.
type Match struct {
	text    string
	offsets []int
}

// Start returns the offset of a group, or -1 if it took no part.
func (m Match) Start(group int) int { return m.offsets[2*group] }

// End returns the offset just past a group.
func (m Match) End(group int) int { return m.offsets[2*group+1] }

// Text returns that of a group.
func (m Match) Text(group int) string {
	if m.Start(group) < 0 {
		return ""
	}
	return m.text[m.Start(group):m.End(group)]
}

// In yields the matches in a text.
func (p Pattern) In(text string) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		if !strings.Contains(text, p.hint) {
			return
		}
		for _, offsets := range p.compiled().FindAllStringSubmatchIndex(text, maxFacts) {
			if !yield(Match{text: text, offsets: offsets}) {
				return
			}
		}
	}
}

// First returns the first match in a text.
func (p Pattern) First(text string) (Match, bool) {
	if !strings.Contains(text, p.hint) {
		return Match{}, false
	}
	offsets := p.compiled().FindStringSubmatchIndex(text)
	return Match{text: text, offsets: offsets}, offsets != nil
}

// Anywhere yields the matches after the frontmatter, also those in code. Most sites expand their tags before they read Markdown.
func (s *Scan) Anywhere(p Pattern) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		for m := range p.In(s.Text) {
			if m.End(0) > s.Body && !yield(m) {
				return
			}
		}
	}
}

// OutsideCode yields the matches after the frontmatter that do not end in code.
func (s *Scan) OutsideCode(p Pattern) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		for m := range s.Anywhere(p) {
			if !s.InCode(m.End(0)-1) && !yield(m) {
				return
			}
		}
	}
}

// AddRef records a reference whose destination is a group of a match. A Link is read as a URL, and a
// Tag may have a fragment. One that leaves the wiki is passed over.
func (s *Scan) AddRef(kind RefKind, flags RefFlags, m Match, group int) {
	ref := Ref{Target: m.Text(group)}
	switch kind {
	case Link:
		var isInternal bool
		ref, isInternal = ParseURL(ref.Target)
		if !isInternal {
			return
		}
	case Tag, Wikilink:
		ref.Target, ref.Fragment, _ = strings.Cut(ref.Target, "#")
	}
	ref.Kind = kind
	ref.Flags = flags
	s.AddRefAt(ref, m.Start(group), m.End(group))
}

// AddInclude records an include of text, whose file is named between two offsets. A mark after that selects a part of it.
func (s *Scan) AddInclude(start, end int) {
	ref := Ref{Kind: Include, Target: s.Text[start:end]}
	isPart := end < len(s.Text) && strings.ContainsAny(s.Text[end:end+1], ":#{")
	// A tag that is a comment is in code by that alone, so the start of the line decides.
	if !isPart && !s.InCode(s.Lines.Start(s.Lines.Line(start))) {
		ref.Flags = WholeFile
	}
	s.AddRefAt(ref, start, end)
}

// AddRefAt records a reference whose destination is written between two offsets.
func (s *Scan) AddRefAt(ref Ref, start, end int) {
	ref.Start = start
	ref.End = end
	ref.Line, ref.Column = s.Lines.Position(start)
	s.Refs = append(s.Refs, ref)
}

// AddTag records a tag that stands for a link's whole URL, with its target in a group. A fragment may follow the tag.
func (s *Scan) AddTag(flags RefFlags, m Match, group int) {
	s.AddRef(Tag, flags, m, group)
	tag := s.Refs[len(s.Refs)-1]
	if !s.InCode(m.Start(0)) {
		address := url.URL{Path: tag.Target, Fragment: tag.Fragment}
		s.Show(m.Start(0), m.End(0), TagScheme+strings.TrimPrefix(address.String(), "./"))
	}
	if rest, ok := strings.CutPrefix(s.Text[m.End(0):], "#"); ok {
		fragment := rest[:len(rest)-len(strings.TrimLeftFunc(rest, func(r rune) bool { return r > ' ' && !strings.ContainsRune(`)"'<>#{`, r) }))]
		s.AddRefAt(Ref{Kind: Tag, Flags: FragmentOnly, Target: tag.Target, Fragment: unescape(fragment)}, m.End(0), m.End(0)+1+len(fragment))
	}
}

// Show has a renderer read other text in place of that between two offsets.
func (s *Scan) Show(start, end int, text string) {
	s.Display = append(s.Display, Edit{Start: start, End: end, Text: text})
}

// DropRefsIn forgets the references that stand in the matches of a pattern.
func (s *Scan) DropRefsIn(p Pattern) {
	matches := slices.Collect(p.In(s.Text))
	s.Refs = slices.DeleteFunc(s.Refs, func(ref Ref) bool {
		i, _ := slices.BinarySearchFunc(matches, ref.Start, func(m Match, offset int) int { return m.End(0) - offset })
		return i < len(matches) && matches[i].Start(0) <= ref.Start
	})
}

// Apply returns text after edits. Of two that overlap, the later is left out.
func Apply(text string, edits []Edit) string {
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var b strings.Builder
	done := 0
	for _, edit := range edits {
		if edit.Start >= done {
			b.WriteString(text[done:edit.Start] + edit.Text)
			done = edit.End
		}
	}
	return b.String() + text[done:]
}
