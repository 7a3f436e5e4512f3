package page

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

// slugUnicode is the version of Unicode that GitHub's rule knows. Later characters are dropped.
const slugUnicode = "13.0.0"

// Slug returns the anchor that GitHub gives a heading's rendered text.
func Slug(title string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r >= utf8.RuneSelf && !unicode.Is(rangetable.Assigned(slugUnicode), r):
			return -1
		case r == '-', unicode.IsLetter(r), unicode.IsDigit(r), r == '_':
			return unicode.ToLower(r)
		case r >= utf8.RuneSelf && unicode.In(r, unicode.M, unicode.Nl, unicode.Pc, unicode.Other_Alphabetic):
			return unicode.ToLower(r)
		}
		return -1
	}, strings.ReplaceAll(title, "İ", "i\u0307"))
}

// Hyphenate returns the letters and digits of s in lower case, with one hyphen for each run of anything else.
func Hyphenate(s string) string {
	return strings.Join(strings.FieldsFunc(Fold(s), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) }), "-")
}

// SlugStyle says how headings become anchors. The zero value is GitHub's way.
type SlugStyle struct {
	Slug func(title string) string
	// Repeat stands between an anchor that is taken and its number.
	Repeat string
	// DropsDashes is true if "--" and "---" outside code become dashes first, which an anchor leaves out.
	DropsDashes bool
}

// Slugger numbers repeated anchors within one page.
type Slugger struct {
	SlugStyle
	repeats map[string]int
}

// NewSlugger returns the slugger for one page.
func NewSlugger(style SlugStyle) *Slugger {
	if style.Slug == nil {
		style.Slug = Slug
	}
	style.Repeat = cmp.Or(style.Repeat, "-")
	return &Slugger{SlugStyle: style, repeats: map[string]int{}}
}

// Next returns the anchor of the page's next heading.
func (s *Slugger) Next(title string) string { return s.Unique(s.Slug(title)) }

// Unique takes an anchor, or if that is taken, the same with the first free number.
func (s *Slugger) Unique(base string) string {
	slug := base
	for {
		if _, taken := s.repeats[slug]; !taken {
			s.repeats[slug] = 0
			return slug
		}
		s.repeats[base]++
		slug = base + s.Repeat + strconv.Itoa(s.repeats[base])
	}
}

// Fold removes the differences of case and Unicode form between names.
func Fold[S ~string](name S) string {
	s := string(name)
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return strings.ToLower(norm.NFC.String(s))
		}
	}
	return strings.ToLower(s)
}

// headingKey is the form in which Obsidian compares a link with a heading.
func headingKey(s string) string {
	return strings.Join(strings.FieldsFunc(Fold(s), func(r rune) bool {
		isSign := r < utf8.RuneSelf && (unicode.IsPunct(r) || unicode.IsSymbol(r))
		return unicode.IsSpace(r) || isSign && !strings.ContainsRune("-_'", r)
	}), " ")
}

// IDSet holds anchors that open no section. All the files of a book share one. It is safe for concurrent use.
type IDSet struct {
	List []string
	// IsPartial is true if an include could not be followed, so that there may be more.
	IsPartial     bool
	exact, folded map[string]bool
}

// NewIDSet indexes ids.
func NewIDSet(ids []string) *IDSet {
	set := &IDSet{List: ids, exact: make(map[string]bool, len(ids)), folded: make(map[string]bool, len(ids))}
	for _, id := range ids {
		set.exact[id] = true
		set.folded[Fold(id)] = true
	}
	return set
}

// HasUnknownAnchors reports whether the page, or a book that has it, includes text that could not be read.
func (p *Page) HasUnknownAnchors() bool {
	return p.MayHaveMoreAnchors || slices.ContainsFunc(p.Books, func(ids *IDSet) bool { return ids.IsPartial })
}

// Anchors finds the places in one page. It is safe for concurrent use.
type Anchors struct {
	page *Page
	ids  []*IDSet
	// exact and byFolded have the anchors of sections.
	exact    map[string]int
	byTitle  map[string][]int
	byFolded map[string]int
	// tree is made on first use, since only a path of headings needs it.
	tree func() *headingTree
}

// NoSection is the index of a place that is in the page but is not a section.
const NoSection = -1

// Anchors indexes the places in p.
func (p *Page) Anchors() *Anchors {
	a := &Anchors{page: p, exact: map[string]int{}, byTitle: map[string][]int{}, byFolded: map[string]int{}}
	a.tree = sync.OnceValue(func() *headingTree { return newHeadingTree(p.Sections) })
	a.ids = append([]*IDSet{NewIDSet(p.IDs)}, p.Books...)
	for i, s := range slices.Backward(p.Sections) {
		if s.AnchorWithComment != "" {
			a.exact[s.AnchorWithComment] = i
			a.byFolded[Fold(s.AnchorWithComment)] = i
		}
	}
	for i, s := range slices.Backward(p.Sections) {
		a.exact[s.Anchor] = i
		a.byFolded[Fold(s.Anchor)] = i
	}
	for i, s := range p.Sections {
		key := headingKey(s.Title)
		a.byTitle[key] = append(a.byTitle[key], i)
	}
	if p.HasSiteAnchors {
		// A link from outside the site is followed on a forge, which has its own rule.
		onForge := NewSlugger(SlugStyle{})
		for i, s := range p.Sections {
			anchor := Fold(onForge.Next(s.Title))
			if _, taken := a.byFolded[anchor]; !taken {
				a.byFolded[anchor] = i
			}
		}
	}
	return a
}

// findExact returns the section that has an anchor, or NoSection for another place.
func (a *Anchors) findExact(anchor string) (section int, ok bool) {
	if i, ok := a.exact[anchor]; ok {
		return i, true
	}
	return NoSection, slices.ContainsFunc(a.ids, func(set *IDSet) bool { return set.exact[anchor] })
}

// findFolded is findExact for an anchor in any case.
func (a *Anchors) findFolded(anchor string) (section int, ok bool) {
	folded := Fold(anchor)
	if i, ok := a.byFolded[folded]; ok {
		return i, true
	}
	return NoSection, slices.ContainsFunc(a.ids, func(set *IDSet) bool { return set.folded[folded] })
}

// Exact reports whether fragment is an anchor just as it is written.
func (a *Anchors) Exact(fragment string) bool {
	_, ok := a.findExact(fragment)
	return ok && !strings.HasPrefix(fragment, "^")
}

// Find returns the section that fragment names: by anchor, by a heading's text
// in any case, or by a path of headings joined with #.
func (a *Anchors) Find(fragment string) (section int, ok bool) {
	if i, ok := a.findExact(fragment); ok {
		// In AsciiDoc a title is an id too, and then it means its section.
		for _, titled := range a.byTitle[headingKey(fragment)] {
			if i == NoSection && a.page.Sections[titled].Title == fragment {
				i = titled
			}
		}
		return i, true
	}
	if strings.HasPrefix(fragment, "^") {
		return a.findFolded(fragment)
	}
	if found := a.byTitle[headingKey(fragment)]; len(found) > 0 {
		// "C" and "C++" have one key, so prefer the very text.
		very := slices.IndexFunc(found, func(i int) bool { return strings.EqualFold(a.page.Sections[i].Title, fragment) })
		return found[max(very, 0)], true
	}
	for _, form := range [...]string{strings.TrimPrefix(fragment, "user-content-"), Slug(fragment)} {
		if i, ok := a.findFolded(form); ok && !strings.Contains(fragment, "#") {
			return i, true
		}
	}
	return a.FindPath(strings.Split(fragment, "#"))
}
