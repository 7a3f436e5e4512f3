package links

import (
	"path"
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

// source resolves an entry of "sources", and calls it broken only if it clearly names a file.
func (r *Resolver) source(from relpath.Wiki, target string) Target {
	places := []relpath.Wiki{from.Dir().Join(target), relpath.Wiki(path.Join(".", target))}
	for _, folder := range r.targets.Config.Sources {
		places = append(places, folder.Join(target))
	}
	for _, place := range places {
		if t := r.atPath(place); t.Found() {
			return t
		}
	}
	if found := r.byNameOrSuffix(from, target, true); found.Found() {
		return Target{Match: Name, File: found.File, IsGuess: found.asWikilink().IsGuess}
	}
	if t := r.fromTop(target); t.Found() {
		return t
	}
	if r.looksLikeFile(target) {
		return Target{Match: Broken}
	}
	return Target{Match: Unchecked}
}

// looksLikeFile tells an entry of "sources" that names a file from one that is free text, such as a book's title.
func (r *Resolver) looksLikeFile(target string) bool {
	if strings.ContainsAny(target, "*,;\n") {
		return false
	}
	sourceFolders := r.targets.Config.Sources
	ext := strings.ToLower(path.Ext(target))
	first, rest, nested := strings.Cut(strings.TrimPrefix(target, "/"), "/")
	if !nested {
		documents := []string{".pdf", ".txt", ".docx", ".pptx", ".xlsx", ".epub", ".csv", ".png", ".jpg"}
		isDocument := page.SyntaxOf(target) != page.NoSyntax || slices.Contains(documents, ext)
		haveSources := slices.ContainsFunc(sourceFolders, func(dir relpath.Wiki) bool { return r.hasFolder(dir) })
		return isDocument && (haveSources || !strings.Contains(target, " "))
	}
	hasExt := len(ext) > 1 && len(ext) <= 9 && strings.Trim(ext[1:], "abcdefghijklmnopqrstuvwxyz0123456789") == ""
	inSources := slices.ContainsFunc(sourceFolders, func(dir relpath.Wiki) bool { return glob.Under(path.Join(".", target), string(dir)) })
	if inSources || isRelative(target) {
		return hasExt || !strings.Contains(rest, " ")
	}
	return hasExt && r.hasFolder(relpath.Wiki(first))
}
