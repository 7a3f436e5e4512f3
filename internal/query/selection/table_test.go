package selection

import (
	"bytes"
	"html"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	renderer "github.com/yuin/goldmark/v2/renderer/html"

	"wikitool/internal/page"
	"wikitool/internal/page/markdown"
	"wikitool/internal/query/links"
	"wikitool/internal/text/relpath"
)

// A renderer that knows only GitHub's Markdown must show each value as it is, in a cell of its own.
func TestAValueStaysTextInAMarkdownTable(t *testing.T) {
	for _, value := range []string{
		"a | b", `a \| b`, `ends in \`, "*star* _under_ snake_case", "`code", "[x](y.md) ![z](w.png)", "a [[link]] here", "<b>bold</b> <!-- /wikitool-list -->",
		"&amp; & co", "#tag C# $5 and $6", "~~gone~~ ==marked== %%hidden%% ^id", "{{ secret }} {% raw %}",
	} {
		table := &Table{Columns: []string{"field"}, IsOfPages: true, Rows: []TableRow{{Path: "a (1) | b.md", Title: value, Cells: []string{value}}}}
		source := table.Markdown(func(file relpath.Wiki) string { return links.PathAsURL(string(file)) })
		var out bytes.Buffer
		tree := parser.New(parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser())).Parse([]byte(source))
		if err := renderer.New(renderer.WithExtensions(extension.NewTableHTMLRenderer())).Render(&out, []byte(source), tree); err != nil {
			t.Fatal(err)
		}
		want := `<td><a href="a%20%281%29%20%7C%20b.md">` + html.EscapeString(value) + "</a></td>\n<td>" + html.EscapeString(value) + "</td>"
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q is written as\n%s\nand shown as\n%s", value, source, &out)
		}
		if p := markdown.Parse("index.md", source, page.Options{}); len(p.Refs) != 1 || len(p.Tags)+len(p.IDs)+len(p.Problems) > 0 || page.HasPlaceholder(source) {
			t.Errorf("%q gives its page links, tags, anchors or a placeholder: %+v", value, p)
		}
	}
}
