package edit

import (
	"testing"

	"wikitool/internal/dev/sandbox"
	"wikitool/internal/fault"
	"wikitool/internal/page"
)

func TestMain(m *testing.M) { sandbox.Main(m, nil) }

func TestSectionEdits(t *testing.T) {
	const (
		title = "# Title\n\n"
		one   = "## One\n\nfirst\n\n"
		child = "### Child\n\nnested\n\n"
		two   = "## Two\n\nsecond\n"
		whole = title + one + child + two
	)
	for _, c := range []struct {
		name, file, before string
		request            Request
		after              string
	}{
		{"replace takes the children too", "a.md", whole, Request{Address: "a#One", Action: Replace, Text: "new"}, title + "## One\n\nnew\n\n" + two},
		{"replace the last section", "a.md", whole, Request{Address: "a#Two", Action: Replace, Text: "new\n"}, title + one + child + "## Two\n\nnew\n"},
		{"append text before the children", "a.md", whole, Request{Address: "a#One", Action: Append, Text: "more"}, title + one + "more\n\n" + child + two},
		{"append a heading after them", "a.md", whole, Request{Address: "a#One", Action: Append, Text: "### New"}, title + one + child + "### New\n\n" + two},
		{"append to the page", "a.md", whole, Request{Address: "a", Action: Append, Text: "end"}, whole + "\nend\n"},
		{"append to a list", "a.md", "# List\n\n- a\n", Request{Address: "a#List", Action: Append, Text: "- b"}, "# List\n\n- a\n- b\n"},
		{"append a row before a heading", "a.md", "# A\n\n| a |\n|---|\n| 1 |\n\n# B\n", Request{Address: "a#A", Action: Append, Text: "| 2 |\n"}, "# A\n\n| a |\n|---|\n| 1 |\n| 2 |\n\n# B\n"},
		{"append a second table", "a.md", "# A\n\n| a |\n|---|\n", Request{Address: "a#A", Action: Append, Text: "| b |\n|---|"}, "# A\n\n| a |\n|---|\n\n| b |\n|---|\n"},
		{"append a step after a wrapped one", "a.md", "# A\r\n1. a\r\n   more\r\n\r\n# B\r\n", Request{Address: "a#A", Action: Append, Text: "2. b"}, "# A\r\n1. a\r\n   more\r\n2. b\r\n\r\n# B\r\n"},
		{"append an item after a nested one", "a.md", "- a\n  * b\n\n\n", Request{Address: "a", Action: Append, Text: "- c"}, "- a\n  * b\n- c\n\n\n"},
		{"append to a list that has gaps", "a.md", "- a\n\n- b\n", Request{Address: "a", Action: Append, Text: "- c"}, "- a\n\n- b\n\n- c\n"},
		{"append to a list with no line end", "a.md", "- a", Request{Address: "a", Action: Append, Text: "- b"}, "- a\n- b\n"},
		{"append an item after a paragraph", "a.md", "Text\n", Request{Address: "a", Action: Append, Text: "- b"}, "Text\n\n- b\n"},
		{"append a row in AsciiDoc", "a.adoc", "== A\n\n|===\n|a\n|===\n\n== B\n", Request{Address: "a#A", Action: Append, Text: "|b"}, "== A\n\n|===\n|a\n|b\n|===\n\n== B\n"},
		{"a text with its own heading", "a.md", whole, Request{Address: "a#Two", Action: Replace, Text: "# two\n\nnew\n"}, title + one + child + "## Two\n\nnew\n"},
		{"a subsection of the same title", "a.md", whole, Request{Address: "a#Two", Action: Replace, Text: "### Two\n"}, title + one + child + "## Two\n\n### Two\n"},
		{"what read has printed", "a.md", whole, Request{Address: "a#Two", Action: Replace, Text: two + "[a.md#two, line 11; etag 0123456789ab; commit 1234567 with edits]\nmore\n"}, whole + "more\n"},
		{"create at the end", "a.md", whole, Request{Address: "a#CI/CD", Action: Append, Create: true, Text: "new"}, whole + "\n## CI/CD\n\nnew\n"},
		{"create in a section", "a.md", whole, Request{Address: "a#One/New", Action: Replace, Create: true, Text: "new"}, title + one + child + "### New\n\nnew\n\n" + two},
		{"create what is there", "a.md", whole, Request{Address: "a#Two", Action: Append, Create: true, Text: "new"}, whole + "\nnew\n"},
		{"create in AsciiDoc", "a.adoc", "= T\n", Request{Address: "a#New", Action: Replace, Create: true, Text: "new"}, "= T\n\n== New\n\nnew\n"},
		{"append where the last line has no end", "a.md", "# A\n\nold", Request{Address: "a", Action: Append, Text: "new"}, "# A\n\nold\n\nnew\n"},
		{"before", "a.md", whole, Request{Address: "a#Two", Action: Before, Text: "## New"}, title + one + child + "## New\n\n" + two},
		{"after goes past the children", "a.md", whole, Request{Address: "a#One", Action: After, Text: "## New"}, title + one + child + "## New\n\n" + two},
		{"clear", "a.md", whole, Request{Address: "a#One", Action: Clear}, title + "## One\n\n" + two},
		{"delete", "a.md", whole, Request{Address: "a#One", Action: Delete}, title + two},
		{"a fitting etag", "a.md", whole, Request{Address: "a#One", Action: Delete, Etag: page.Etag(whole)}, title + two},
		{"a heading in code is text", "a.md", "# A\n\n```\n# B\n```\n\n# C\n", Request{Address: "a#A", Action: Delete}, "# C\n"},
		{"Windows line ends", "a.md", "# A\r\n\r\nold\r\n", Request{Address: "a#A", Action: Replace, Text: "x\ny\n"}, "# A\r\n\r\nx\r\ny\r\n"},
		{"a byte order mark", "a.md", "\ufeff# A\n\nold\n", Request{Address: "a#A", Action: Replace, Text: "new"}, "\ufeff# A\n\nnew\n"},
		{"AsciiDoc", "a.adoc", "= T\n\n== A\n\nold\n\n== B\n", Request{Address: "a#A", Action: Replace, Text: "new"}, "= T\n\n== A\n\nnew\n\n== B\n"},
		{"an AsciiDoc id goes with its section", "a.adoc", "= T\n\n[#a]\n== A\n\n[#b]\n== B\n", Request{Address: "a#a", Action: Delete}, "= T\n\n[#b]\n== B\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := sandbox.New(t, sandbox.Files{c.file: c.before})
			_, err := Edit(t.Context(), Options{Root: d.Path}, c.request)
			d.Must(err)
			if got := d.Read(c.file); got != c.after {
				t.Errorf("got  %q\nwant %q", got, c.after)
			}
		})
	}
}

func TestARefusedSectionEditWritesNothing(t *testing.T) {
	const text = "# Title\n\n## One\n\nfirst\n\n[site]: https://example.org\n\n## Two\n\nsee [site]\n\n## Three\n\nthird\n"
	for _, c := range []struct {
		name, config string
		request      Request
		want         fault.Code
	}{
		{"no section", "", Request{Address: "a", Action: Replace, Text: "x"}, fault.CodeUsage},
		{"an unknown section", "", Request{Address: "a#Four", Action: Delete}, fault.CodeNoSuchSection},
		{"empty text", "", Request{Address: "a#Two", Action: Replace, Text: " \n"}, fault.CodeNoText},
		{"a part of what read has", "", Request{Address: "a#Two", Action: Replace, Text: "see\n[a.md#two, line 9; etag 0123456789ab; more follows: read with offset 4; no commit]\n"}, fault.CodeNoText},
		{"an outline", "", Request{Address: "a#Two", Action: Replace, Text: "Two  #two\n[outline of a.md; read PAGE#anchor for a section; no commit]\n"}, fault.CodeNoText},
		{"only the heading", "", Request{Address: "a#Two", Action: Replace, Text: "## Two\n"}, fault.CodeNoText},
		{"a new section with no text", "", Request{Address: "a#Four", Action: Replace, Create: true}, fault.CodeNoText},
		{"a page that exists", "", Request{Address: "a.md", Action: Replace, Create: true, Text: "x"}, fault.CodeExists},
		{"a page in another case", "", Request{Address: "A.md", Action: Replace, Create: true, Text: "x"}, fault.CodeExists},
		{"a page outside", "", Request{Address: "../b.md", Action: Replace, Create: true, Text: "x"}, fault.CodeUsage},
		{"a name for a new page", "", Request{Address: "b", Action: Replace, Create: true, Text: "x"}, fault.CodeNoSuchPage},
		{"an old etag", "", Request{Address: "a#Two", Action: Delete, Etag: page.Etag("older")}, fault.CodeStale},
		{"an open fence", "", Request{Address: "a#Two", Action: Replace, Text: "```\ncode"}, fault.CodeHarmfulEdit},
		{"a heading that adopts the next section", "", Request{Address: "a#Two", Action: Replace, Text: "# Top"}, fault.CodeHarmfulEdit},
		{"a definition that is used elsewhere", "", Request{Address: "a#One", Action: Delete}, fault.CodeHarmfulEdit},
		{"an immutable page", "publish: {immutable: [a.md]}", Request{Address: "a", Action: Append, Text: "x"}, fault.CodeProtected},
		{"an append-only page", "publish: {append_only: [a.md]}", Request{Address: "a#Three", Action: Clear}, fault.CodeProtected},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := sandbox.New(t, sandbox.Files{"a.md": text, ".wikitool.yml": c.config})
			_, err := Edit(t.Context(), Options{Root: d.Path}, c.request)
			if !fault.Is(err, c.want) || d.Read("a.md") != text {
				t.Errorf("got %v, want the code %s; the page is now %q", err, c.want, d.Read("a.md"))
			}
		})
	}
}
