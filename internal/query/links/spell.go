package links

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/dialect"
	"wikitool/internal/page/fields"
	"wikitool/internal/text/relpath"
)

// Relative returns the path from the page at from to file. Both are from the root.
func Relative(from, file relpath.Wiki) string {
	return relpath.Relative(string(from.Dir()), string(file))
}

// Spell returns a target for ref that leads from the page at from to the file of want, in the
// style of ref's own target. The rest of want says how ref matched before.
// It reports false if no spelling in that notation resolves to the file.
func (r *Resolver) Spell(from relpath.Wiki, ref page.Ref, want Target) (string, bool) {
	route := r.routeOf(from, ref)
	forms := r.siteSpellings(route, ref, want)
	if route.Otherwise == dialect.Usual && want.IsBySite() && want.Match != Name {
		forms = append(forms, r.usualSpellings(from, ref, Exact, want.File)...)
	} else if route.Otherwise == dialect.Usual {
		forms = append(r.usualSpellings(from, ref, want.Match, want.File), forms...)
	}
	for _, form := range forms {
		spelled := ref
		spelled.Target = form
		t := r.Resolve(from, spelled)
		if t.File == want.File && t.IsCertain() && (ref.Kind == page.Link || !strings.ContainsAny(form, "#|[]")) {
			return form, true
		}
	}
	return "", false
}

// siteSpellings reads a route backwards. The start at which the reference matched before comes first.
func (r *Resolver) siteSpellings(route siteRoute, ref page.Ref, want Target) []string {
	if route.site == nil {
		return nil
	}
	file := r.targets.Sites.RepoPath(want.File)
	starts := route.Starts
	if want.start > 0 && want.start <= len(starts) {
		starts = slices.Insert(slices.Clone(starts), 0, starts[want.start-1])
	}
	addresses := r.targets.AddressesOf(want.File)
	if url := r.bundledURL(route.site, want.File); url != "" {
		addresses = []string{dialect.URLAddress(url)}
	}
	var forms []string
	for _, start := range starts {
		// To a bundler, a path that does not start with dots is a package's name.
		needsDots := start.Prefix == "" && (strings.HasPrefix(ref.Target, "./") || ref.Kind == page.Include && isRelative(ref.Target))
		for _, form := range start.Spellings(route.site, file, addresses, ref.Target) {
			if needsDots || ref.Kind == page.Link && page.IsExternal(form) {
				form = withDots(form)
			}
			forms = append(forms, form)
		}
	}
	if route.Spell != nil {
		forms = append(forms, route.Spell(file))
	}
	return forms
}

// withDots returns a relative path that starts with "./" or "../".
func withDots(path string) string {
	if isRelative(path + "/") {
		return path
	}
	return "./" + path
}

func (r *Resolver) usualSpellings(from relpath.Wiki, ref page.Ref, rule Match, file relpath.Wiki) []string {
	old := ref.Target
	shown := file
	switch {
	case page.SyntaxOf(old) != page.NoSyntax, page.SyntaxOf(file) == page.NoSyntax:
	case ref.Kind == page.Xref && page.TrimExt(file).Ext() != "":
		// Asciidoctor would take what follows the dot for the extension.
	case strings.HasSuffix(old, ".html"):
		shown = page.TrimExt(file) + ".html"
	default:
		shown = page.TrimExt(file)
	}
	origin := from
	if ref.Dir != "" {
		origin = ref.Dir.Join("x")
	}
	relative := Relative(origin, shown)
	if strings.HasPrefix(old, "./") && !strings.HasPrefix(relative, ".") || page.IsExternal(relative) {
		relative = "./" + relative
	}
	var forms []string
	switch settings := r.targets.Config.Links; {
	case strings.HasPrefix(old, "/"):
		forms = []string{"/" + string(shown), path.Join("/", string(r.targets.Prefix), string(shown))}
		if settings.SiteRoot != "" {
			forms = []string{path.Join(settings.SitePrefix, Relative(settings.SiteRoot+"/x", shown)), "/" + string(shown)}
		} else if r.targets.Prefix != "" && strings.HasPrefix(old, "/"+string(r.targets.Prefix)) {
			forms = forms[1:]
		}
	case isRelative(old) && ref.Kind == page.Wikilink && !isRelative(relative):
		forms = []string{"./" + relative}
	case ref.Kind == page.Source && rule != Name && !isRelative(old):
		forms = []string{string(shown)}
	case isRelative(old), ref.Kind != page.Wikilink && ref.Kind != page.Source && rule != Name:
	case strings.Contains(old, "/"):
		forms = []string{string(shown)}
	default:
		forms = []string{shown.Base(), string(shown)}
	}
	if ref.Kind == page.Wikilink {
		forms = append(forms, string(shown), string(file))
	}
	forms = append(forms, relative, Relative(origin, file))
	if strings.HasSuffix(old, "/") {
		for i := range forms {
			forms[i] += "/"
		}
	}
	return forms
}

// Retarget returns the edit of text that gives ref a new target and keeps its fragment.
// A wikilink in a heading, or to an alias, keeps its words as its label: an anchor and a sentence depend on them.
func (r *Resolver) Retarget(from relpath.Wiki, text string, ref page.Ref, rule Match, target string) page.Edit {
	written := text[ref.Start:ref.End]
	style := r.targets.Config.ParseOptions(r.targets.Sites, from).Wikilinks
	if ref.Kind == page.Wikilink && style == page.NameOnly {
		return page.Edit{Start: ref.Start, End: ref.End, Text: quoteInField(text, ref, target)}
	}
	if ref.Kind == page.Wikilink && !ref.Has(page.Labelled|page.Embed) && (ref.Has(page.InHeading) || rule == Alias) {
		if _, fragment, ok := strings.Cut(written, "#"); ok {
			target += "#" + fragment
		}
		return page.Edit{Start: ref.Start, End: ref.End, Text: r.labelled(from, ref, quoteInField(text, ref, target), written)}
	}
	if ref.Has(page.BareWord) && page.Hyphenate(target) != target {
		return page.Edit{Start: ref.Start, End: ref.End, Text: `"` + target + strings.TrimPrefix(written, ref.Target) + `"`}
	}
	target = quoteInField(text, ref, target)
	stops := "#"
	if ref.Kind == page.Link || ref.Kind == page.Entry && strings.HasPrefix(written, "/") {
		stops = "#?"
	}
	if ref.Dir != "" || ref.Kind == page.Include {
		// AsciiDoc takes a path as it is. One that starts with an attribute keeps it if the rest allows.
		if brace := strings.LastIndexByte(written, '}'); brace >= 0 {
			rest, _, _ := strings.Cut(written[brace+1:], "#")
			if tail, ok := strings.CutPrefix(target, strings.TrimSuffix(ref.Target, rest)); ok {
				target = written[:brace+1] + tail
			}
		}
		if ref.Kind == page.Link && !ref.Has(page.Embed) {
			target = strings.ReplaceAll(target, " ", "%20")
		}
	} else if ref.Has(page.FilePath) {
		target = strings.NewReplacer(" ", "%20", "(", `\(`, ")", `\)`).Replace(target)
	} else if ref.Kind == page.Link {
		bracketed := ref.Start > 0 && strings.ContainsRune(`<"'`, rune(text[ref.Start-1]))
		// The new target is escaped as the old one was.
		keepSpaces := bracketed && !strings.Contains(written, "%20") && !ref.Has(page.InSourceSet)
		onlyASCII := strings.Contains(written, "%C") || strings.Contains(written, "%E")
		target = escapeURL(target, keepSpaces, onlyASCII)
	}
	if end := strings.IndexAny(written, stops); end >= 0 {
		written = written[:end]
	}
	return page.Edit{Start: ref.Start, End: ref.Start + len(strings.TrimRight(written, " ")), Text: target}
}

// Repoint returns the edit of text that gives ref both a new target and a new fragment. Either may be "".
// A wikilink that has no label gets the one given, unless that is "".
func (r *Resolver) Repoint(from relpath.Wiki, text string, ref page.Ref, target, fragment, label string) page.Edit {
	plain := ref
	plain.Flags &^= page.InHeading
	written := r.Retarget(from, text, plain, Exact, target).Text
	if ref.Kind == page.Link {
		fragment = escapeURL(fragment, false, false)
	}
	// Between angle brackets, only the hash tells a file from an id.
	if fragment != "" || ref.Kind == page.Xref && strings.HasSuffix(text[:ref.Start], "<<") {
		written += "#" + quoteInField(text, ref, fragment)
	}
	if ref.Has(page.InHeading) {
		label = text[ref.Start:ref.End] // the heading's anchor depends on its words
	}
	if ref.Kind == page.Wikilink && !ref.Has(page.Labelled|page.Embed) && label != "" {
		written = r.labelled(from, ref, written, label)
	}
	return page.Edit{Start: ref.Start, End: ref.End, Text: written}
}

// labelled returns what stands between the brackets of a wikilink with a label, if the page's wikilinks can have one.
func (r *Resolver) labelled(from relpath.Wiki, ref page.Ref, target, label string) string {
	pipe := "|"
	if ref.Has(page.InTable) {
		pipe = `\|`
	}
	switch r.targets.Config.ParseOptions(r.targets.Sites, from).Wikilinks {
	case page.NameOnly:
		return target
	case page.LabelFirst:
		return label + pipe + target
	default:
		return target + pipe + label
	}
}

// MarkdownURL returns the destination of a new Markdown link from the page at from to a file.
func (r *Resolver) MarkdownURL(from, file relpath.Wiki) string {
	target, ok := r.Spell(from, page.Ref{Kind: page.Link, Target: file.Base()}, Target{Match: Exact, File: file})
	if !ok {
		target = Relative(from, file)
	}
	return PathAsURL(target)
}

// PathAsURL returns a relative path as the destination of a Markdown link.
func PathAsURL(path string) string {
	if page.IsExternal(path) {
		path = "./" + path
	}
	return escapeURL(path, false, false)
}

// Refragment returns the edit of text that gives ref a new fragment and keeps its target.
func Refragment(text string, ref page.Ref, fragment string) page.Edit {
	written := text[ref.Start:ref.End]
	if ref.Kind == page.Link {
		fragment = escapeURL(fragment, false, false)
	}
	return page.Edit{Start: ref.Start + strings.IndexByte(written, '#') + 1, End: ref.End, Text: quoteInField(text, ref, fragment)}
}

// quoteInField writes a target so that the YAML around it keeps its shape.
func quoteInField(text string, ref page.Ref, target string) string {
	if !ref.Has(page.InField) {
		return target
	}
	before := strings.TrimRight(text[strings.LastIndexByte(text[:ref.Start], '\n')+1:ref.Start], "[")
	switch {
	case strings.HasSuffix(before, "'"):
		return strings.ReplaceAll(target, "'", "''")
	case strings.HasSuffix(before, `"`):
		return strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(target)
	case ref.Kind == page.Source && ref.Fragment == "" && (strings.ContainsAny(target, ",[]{}") || fields.Scalar(target) != target):
		return fields.Quote(target)
	}
	return target
}

func escapeURL(target string, keepSpaces, onlyASCII bool) string {
	var b strings.Builder
	for _, c := range []byte(target) {
		if c < ' ' || c == ' ' && !keepSpaces || c > '~' && onlyASCII || strings.IndexByte(`%#?()<>"'\|&`, c) >= 0 {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

// Rebase returns the target that keeps a relative link which cannot be checked pointing at the same place, once its page
// has moved from one path to another. Before is the resolver of the wiki as it was. It reports false if it has no such place.
func (r *Resolver) Rebase(before *Resolver, from, to relpath.Wiki, ref page.Ref) (string, bool) {
	if ref.Kind == page.Include && page.SyntaxOf(from) == page.Markdown && isRelative(ref.Target) {
		target := Relative(to, from.Dir().Join(ref.Target))
		return withDots(target), true
	}
	if ref.Kind != page.Link || strings.HasPrefix(ref.Target, "/") {
		return "", false
	}
	oldBase, wasURL := before.routeOf(from, ref).URLBase()
	newBase, isURL := r.routeOf(to, ref).URLBase()
	// What a site's own code makes of a target is not known, unless it plainly climbs.
	isKnownURL := wasURL && isURL && !r.targets.Config.Links.Ignores(from, ref)
	if !isKnownURL && !strings.HasPrefix(ref.Target, "../") {
		return "", false
	}
	if !wasURL || !isURL {
		oldBase = string(from.Dir())
		newBase = string(to.Dir())
	}
	if oldBase == newBase {
		return ref.Target, true
	}
	target := relpath.Relative(newBase, path.Join(oldBase, ref.Target))
	if strings.HasSuffix(ref.Target, "/") {
		target += "/"
	}
	return target, true
}
