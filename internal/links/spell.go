package links

import (
	"fmt"
	"path"
	"strings"

	"wikitool/internal/page"
)

// Relative returns the path from the page at from to file. Both are from the root.
func Relative(from, file string) string {
	dir, up := path.Dir(from), ""
	for ; dir != "." && !strings.HasPrefix(file+"/", dir+"/"); dir = path.Dir(dir) {
		up += "../"
	}
	if dir != "." {
		file = strings.TrimPrefix(file[len(dir):], "/")
	}
	return path.Clean(up + file)
}

// Spell returns a target for ref that leads from the page at from to file, in
// the style of ref's own target. The rule is the one by which ref matched before.
// It reports false if no spelling in that notation resolves to file.
func (r *Resolver) Spell(from string, ref page.Ref, rule Match, file string) (string, bool) {
	old := ref.Target
	shown := file
	switch {
	case page.SyntaxOf(old) != page.NoSyntax, page.SyntaxOf(file) == page.NoSyntax:
	case strings.HasSuffix(old, ".html"):
		shown = page.TrimExt(file) + ".html"
	default:
		shown = page.TrimExt(file)
	}
	relative := Relative(from, shown)
	if strings.HasPrefix(old, "./") && !strings.HasPrefix(relative, ".") || page.IsExternal(relative) {
		relative = "./" + relative
	}
	var forms []string
	switch site := r.world.Config.Links; {
	case strings.HasPrefix(old, "/"):
		forms = []string{"/" + shown, path.Join("/", r.world.Prefix, shown)}
		if site.SiteRoot != "" {
			forms = []string{path.Join(site.SitePrefix, Relative(site.SiteRoot+"/x", shown)), "/" + shown}
		} else if r.world.Prefix != "" && strings.HasPrefix(old, "/"+r.world.Prefix) {
			forms = forms[1:]
		}
	case isRelative(old) && ref.Kind == page.Wikilink && !isRelative(relative):
		forms = []string{"./" + relative}
	case isRelative(old), ref.Kind == page.Link && rule != Name:
	case strings.Contains(old, "/"):
		forms = []string{shown}
	default:
		forms = []string{path.Base(shown), shown}
	}
	if ref.Kind == page.Wikilink {
		forms = append(forms, shown, file)
	}
	for _, form := range append(forms, relative, Relative(from, file)) {
		if strings.HasSuffix(old, "/") {
			form += "/"
		}
		ref.Target = form
		t := r.Resolve(from, ref)
		if t.File == file && t.Rival == "" && (ref.Kind == page.Link || !strings.ContainsAny(form, "#|[]")) {
			return form, true
		}
	}
	return "", false
}

// Retarget returns the edit of text that gives ref a new target and keeps its fragment.
func Retarget(text string, ref page.Ref, target string) page.Edit {
	written := text[ref.Start:ref.End]
	stops := "#"
	if ref.Kind == page.Link {
		stops = "#?"
		bracketed := ref.Start > 0 && strings.ContainsRune(`<"'`, rune(text[ref.Start-1]))
		target = escapeURL(target, bracketed && !strings.Contains(written, "%20"), strings.Contains(written, "%C") || strings.Contains(written, "%E"))
	}
	if end := strings.IndexAny(written, stops); end >= 0 {
		written = written[:end]
	}
	return page.Edit{Start: ref.Start, End: ref.Start + len(strings.TrimRight(written, " ")), Text: target}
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
