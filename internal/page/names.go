package page

import (
	"path"
	"strings"

	"wikitool/internal/text/relpath"
)

// Syntax is a markup language.
type Syntax uint8

// The syntaxes.
const (
	NoSyntax Syntax = iota
	Markdown
	AsciiDoc
)

// Extensions returns the endings of the names to which SyntaxOf gives a syntax.
func Extensions() []string {
	return []string{".md", ".markdown", ".mdx", ".adoc", ".asciidoc", ".asc"}
}

// SyntaxOf tells a file's syntax from its name.
func SyntaxOf[P ~string](name P) Syntax {
	switch strings.ToLower(path.Ext(string(name))) {
	case ".md", ".markdown", ".mdx":
		return Markdown
	case ".adoc", ".asciidoc", ".asc":
		return AsciiDoc
	}
	return NoSyntax
}

// MediaType returns the type of an image, a recording or a PDF, by its name, or "".
func MediaType[P ~string](name P) string {
	switch ext := strings.ToLower(strings.TrimPrefix(path.Ext(string(name)), ".")); ext {
	case "png", "gif", "webp", "avif", "bmp", "jpeg":
		return "image/" + ext
	case "jpg":
		return "image/jpeg"
	case "svg":
		return "image/svg+xml"
	case "mp4", "webm":
		return "video/" + ext
	case "mp3":
		return "audio/mpeg"
	case "pdf":
		return "application/pdf"
	}
	return ""
}

// TrimExt drops the extension of a page's name, and leaves other names alone.
func TrimExt[P ~string](name P) P {
	if SyntaxOf(name) == NoSyntax {
		return name
	}
	return name[:len(name)-len(path.Ext(string(name)))]
}

// Name returns the file's name without its folder or a page's extension.
func Name[P ~string](file P) string { return TrimExt(path.Base(string(file))) }

// New returns a page of which nothing has been read yet.
func New(file relpath.Wiki, opts Options) *Page {
	return &Page{Path: file, IsTemplate: opts.IsTemplate || InTemplateFolder(file), HasSiteAnchors: opts.Slugs.Slug != nil || opts.Slugs.DropsDashes}
}

// InTemplateFolder reports whether a file lies in a folder whose name says that it holds templates.
func InTemplateFolder(file relpath.Wiki) bool {
	for folder := range strings.SplitSeq(string(file.Dir()), "/") {
		folder = strings.ToLower(folder)
		if strings.HasSuffix(folder, "templates") || strings.TrimLeft(folder, "_") == "template" {
			return true
		}
	}
	return false
}
