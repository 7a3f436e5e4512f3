package links

import (
	"fmt"
	"path"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/fields"
	"wikitool/internal/text/relpath"
)

// Relative returns the path from the page at from to file. Both are from the root.
func Relative(from, file relpath.Wiki) string {
	dir := from.Dir()
	up := ""
	for ; dir != "." && !strings.HasPrefix(string(file)+"/", string(dir)+"/"); dir = dir.Dir() {
		up += "../"
	}
	if dir != "." {
		return path.Clean(up + strings.TrimPrefix(string(file[len(dir):]), "/"))
	}
	return path.Clean(up + string(file))
}

// Spell returns a target for ref that leads from the page at from to file, in
// the style of ref's own target. The rule is the one by which ref matched before.
// It reports false if no spelling in that notation resolves to file.
func (r *Resolver) Spell(from relpath.Wiki, ref page.Ref, rule Match, file relpath.Wiki) (string, bool) {
	old := ref.Target
	shown := file
	switch {
	case page.SyntaxOf(old) != page.NoSyntax, page.SyntaxOf(file) == page.NoSyntax:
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
	for _, form := range append(forms, relative, Relative(origin, file)) {
		if strings.HasSuffix(old, "/") {
			form += "/"
		}
		ref.Target = form
		t := r.Resolve(from, ref)
		if t.File == file && t.IsCertain() && (ref.Kind == page.Link || !strings.ContainsAny(form, "#|[]")) {
			return form, true
		}
	}
	return "", false
}

// Retarget returns the edit of text that gives ref a new target and keeps its fragment.
// A wikilink in a heading, or to an alias, keeps its words as its label: an anchor and a sentence depend on them.
func (r *Resolver) Retarget(text string, ref page.Ref, rule Match, target string) page.Edit {
	written := text[ref.Start:ref.End]
	if ref.Kind == page.Wikilink && !ref.Has(page.Labelled|page.Embed) && (ref.Has(page.InHeading) || rule == Alias) {
		label := written
		pipe := "|"
		if _, fragment, ok := strings.Cut(written, "#"); ok {
			target += "#" + fragment
		}
		if ref.Has(page.InTable) {
			pipe = `\|`
		}
		target = quoteInField(text, ref, target)
		if r.targets.Config.Links.LabelFirst {
			label, target = target, label
		}
		return page.Edit{Start: ref.Start, End: ref.End, Text: target + pipe + label}
	}
	target = quoteInField(text, ref, target)
	stops := "#"
	if ref.Kind == page.Link {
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
	} else if ref.Kind == page.Link {
		bracketed := ref.Start > 0 && strings.ContainsRune(`<"'`, rune(text[ref.Start-1]))
		// The new target is escaped as the old one was.
		keepSpaces := bracketed && !strings.Contains(written, "%20")
		onlyASCII := strings.Contains(written, "%C") || strings.Contains(written, "%E")
		target = escapeURL(target, keepSpaces, onlyASCII)
	}
	if end := strings.IndexAny(written, stops); end >= 0 {
		written = written[:end]
	}
	return page.Edit{Start: ref.Start, End: ref.Start + len(strings.TrimRight(written, " ")), Text: target}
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
