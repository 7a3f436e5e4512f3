package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"wikitool/internal/git"
	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc"
	"wikitool/internal/page/markdown"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// Parse reads a file's bytes as a page, in the syntax that its name implies.
// A file that is not text gives a page that says so.
func Parse(file relpath.Wiki, data []byte, opts page.Options) (*page.Page, textfile.File) {
	decoded, err := textfile.Decode(data)
	if err != nil {
		return unreadable(file, err), textfile.File{}
	}
	var p *page.Page
	switch page.SyntaxOf(file) {
	case page.Markdown:
		p = markdown.Parse(file, decoded.Text, opts)
	case page.AsciiDoc:
		p = asciidoc.Parse(file, decoded.Text, opts)
	default:
		p = &page.Page{Path: file}
		p.Finish(decoded.Text, textfile.NewLines(decoded.Text))
	}
	if decoded.Encoding == textfile.Latin1 || decoded.Encoding == textfile.Damaged {
		at := strings.IndexFunc(decoded.Text, func(r rune) bool { return r == '\uFFFD' || r > 0x7f && decoded.Encoding == textfile.Latin1 })
		line, column := textfile.NewLines(decoded.Text).Position(at)
		p.Problems = append(p.Problems, page.Problem{
			Rule: "encoding", Line: line, Column: column, Message: fmt.Sprintf("the file is in %s; save it as UTF-8", decoded.Encoding),
		})
	}
	return p, decoded
}

var errTooLarge = errors.New("it is larger than the limit of 16 MiB")

var errInLFS = errors.New("it is in Git LFS, which needs a checkout")

func unreadable(file relpath.Wiki, err error) *page.Page {
	if errors.Is(err, git.ErrTooLarge) {
		err = errTooLarge
	} else if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	reason := "the file cannot be read as a page: " + err.Error()
	return &page.Page{
		Path: file, Title: page.Name(file), Unreadable: reason,
		Problems: []page.Problem{{Rule: "encoding", Line: 1, Column: 1, Message: reason + "; replace it, or add it to `exclude`"}},
	}
}

// isText reports whether source material with this name is worth reading.
func isText(file string) bool {
	switch strings.ToLower(path.Ext(file)) {
	case ".txt", ".text", ".rst", ".org", ".tex", ".html", ".htm", ".xml", ".csv", ".tsv", ".json", ".jsonl",
		".yml", ".yaml", ".toml", ".eml", ".srt", ".vtt", ".log", ".bib":
		return true
	}
	return page.SyntaxOf(file) != page.NoSyntax
}
