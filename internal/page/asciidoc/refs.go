package asciidoc

import (
	"path"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

// referencePattern matches, in this order: what hides its content, anchors, and references.
var referencePattern = sync.OnceValue(func() *regexp.Regexp {
	const id = `([\pL_:][\pL\pN_:.-]*)`
	return regexp.MustCompile("`[^`]+`" + `|\+\+\+.*?\+\+\+|\B\+[^\s+](?:[^+]*[^\s+])?\+\B|pass:[a-z,]*\[[^\]]*\]|\\(?:<<|\[\[|\w+:)` +
		`|\[\[\[?` + id + `(?:,[^\]]*)?\]\]|\banchor:` + id + `\[|\[#([\pL_][\pL\pN_:-]*)[^\]]*\][#*_]` +
		`|<<([\pL\pN_#/.:{][^,<>]*)(?:,[^>]*)?>>|\b(xref|link|image):(:?)([^\s:\[](?:[^\[]*[^\s\[])?)\[`)
})

// references records the anchors and the references in a line of text.
func (s *scanner) references(l line, flags page.RefFlags) {
	if !strings.Contains(l.text, "[") && !strings.Contains(l.text, "<<") {
		return
	}
	// The expression is slow, so it is spared the words before the first sign and after the last.
	const signs = "`+\\[]<>:"
	from := strings.LastIndexByte(l.text[:strings.IndexAny(l.text, signs)], ' ') + 1
	to := min(strings.LastIndexAny(l.text, signs)+2, len(l.text))
	for _, m := range referencePattern().FindAllStringSubmatchIndex(l.text[from:to], -1) {
		for i := range m {
			if m[i] >= 0 {
				m[i] += from
			}
		}
		group := func(n int) string {
			if m[2*n] < 0 {
				return ""
			}
			return l.text[m[2*n]:m[2*n+1]]
		}
		if id := group(1) + group(2) + group(3); id != "" && flags&page.Dormant == 0 {
			s.register(id)
		}
		macro := group(5)
		n := 7
		if group(4) != "" {
			n = 4
		}
		target := s.expand(group(n), false)
		if s.isLeftToBuild(target) || macro == "link" && strings.Contains(target, " ") {
			continue
		}
		ref, ok := referenceTo(macro, target, s.Path.Dir(), s.attrs["imagesdir"], s.opts)
		if macro == "image" && flags&page.Dormant == 0 {
			s.Blocks = append(s.Blocks, page.Block{
				Kind:  page.ImageBlock,
				Path:  l.file.Path,
				Line:  l.number,
				Lines: 1,
				At:    l.at,
				Info:  target,
			})
		}
		ref.Flags |= flags
		if ok {
			s.addRef(l, ref, m[0], m[2*n], m[2*n+1])
		}
	}
}

func hasResourceIDs(opts page.Options) bool { return opts.LocateInclude != nil }

// isLeftToBuild reports whether a target has an attribute that is not set, or is a resource id outside a site that has those.
func (s *scanner) isLeftToBuild(target string) bool {
	return target == "" || strings.Contains(target, "{") || strings.Contains(target, "$") && !hasResourceIDs(s.opts)
}

// isURL tells a URL from a path or, in a site that has those, from a resource id such as "module:page.adoc".
func isURL(target string, opts page.Options) bool {
	if hasResourceIDs(opts) {
		return strings.Contains(target, "//") || strings.HasPrefix(target, "data:")
	}
	return page.IsExternal(target)
}

// referenceTo reads the target of a macro, or of <<...>> if macro is "".
// Paths start in dir, which is the folder of the entry document, and an image's in the folder images below it.
func referenceTo(macro, target string, dir relpath.Wiki, images string, opts page.Options) (page.Ref, bool) {
	if macro == "image" && hasResourceIDs(opts) {
		return page.Ref{Kind: page.Xref, Flags: page.Embed, Target: target, Dir: dir}, !isURL(target, opts)
	}
	if macro == "link" || macro == "image" {
		ref, ok := page.ParseURL(target)
		if macro == "image" {
			ok = ok && !page.IsExternal(images) && !path.IsAbs(images) && !strings.Contains(images, "{")
			ref.Flags = page.Embed
			dir = dir.Join(images)
		}
		ref.Dir = dir
		return ref, ok
	}
	file, id, hasHash := strings.Cut(target, "#")
	// Asciidoctor takes any extension in the macro for a file's, though an id may have a dot.
	namesFile := page.SyntaxOf(file) != page.NoSyntax || strings.Contains(file, "$") || macro == "xref" && path.Ext(file) != ""
	if !hasHash && !namesFile {
		file = ""
		id = target
	}
	// A colon marks a page of another module.
	canBeFound := !strings.Contains(file, ":") || hasResourceIDs(opts) && !isURL(file, opts)
	return page.Ref{Kind: page.Xref, Target: file, Fragment: strings.TrimSpace(id), Dir: dir}, canBeFound
}

// addRef records a reference that begins at the offset at in l.text, and whose destination is from start to end.
func (s *scanner) addRef(l line, ref page.Ref, at, start, end int) {
	shift := max(strings.Index(l.raw, l.text), 0) // a one-line conditional has been taken off
	ref.Line = l.number
	ref.Start = l.offset + shift + start
	ref.End = l.offset + shift + end
	ref.Column = 1 + shift + at
	if at < 4096 {
		ref.Column = 1 + utf8.RuneCountInString(l.raw[:shift+at])
	}
	key := seenKey{file: l.file, offset: ref.Start}
	if !s.seen[key] {
		s.seen[key] = true
		l.file.Refs = append(l.file.Refs, ref)
	}
}
