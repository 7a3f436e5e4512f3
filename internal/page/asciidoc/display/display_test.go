package display_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"wikitool/internal/dev/visible"
	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc"
	"wikitool/internal/page/asciidoc/display"
	"wikitool/internal/text/relpath"
)

func harbourBook(t *testing.T, eol string) *asciidoc.Source {
	t.Helper()
	files := func(name relpath.Wiki) (string, error) {
		data, err := os.ReadFile("testdata/" + string(name))
		return strings.ReplaceAll(string(data), "\n", eol), err
	}
	text, err := files("harbour.adoc")
	if err != nil {
		t.Fatal(err)
	}
	return asciidoc.Preprocess("harbour.adoc", text, files, page.Options{})
}

// The file harbour.want is what Asciidoctor 2.0 shows, as `adoccheck -record` prints it.
func TestABookReadsAsInAsciidoctor(t *testing.T) {
	want, err := os.ReadFile("testdata/harbour.want")
	if err != nil {
		t.Fatal(err)
	}
	for _, eol := range []string{"\n", "\r\n"} {
		texts, err := visible.In(display.Render(harbourBook(t, eol), "harbour.adoc").HTML)
		if err != nil {
			t.Fatal(err)
		}
		got := strings.Split(texts.String(), "\n")
		for i, line := range strings.Split(string(want), "\n") {
			if i >= len(got) || got[i] != line {
				t.Fatalf("line %d of harbour.want is\n%s\nand here it is\n%s", i+1, line, got[min(i, len(got)-1)])
			}
		}
	}
}

func TestAnIncludedFileHasTheBooksAttributesNumbersAndTitles(t *testing.T) {
	result := display.Render(harbourBook(t, "\n"), "parts/berths.adoc")
	for _, want := range []string{`<h2 id="berths">4. Berths for <code>Wren</code></h2>`, `<a href="ref:0">Fees</a> and <a href="ref:1">East</a>`} {
		if !strings.Contains(result.HTML, want) || strings.Contains(result.HTML, "Cast off") {
			t.Errorf("want %s in\n%s", want, result.HTML)
		}
	}
	want := []display.Link{
		{From: "harbour.adoc", Ref: page.Ref{Kind: page.Xref, Fragment: "fees"}},
		{From: "parts/berths.adoc", Ref: page.Ref{Kind: page.Xref, Fragment: "east"}},
	}
	if !slices.Equal(result.Links, want) {
		t.Errorf("the links are %+v", result.Links)
	}
}

func render(text string) string {
	return display.Render(asciidoc.Preprocess("a.adoc", text, nil, page.Options{}), "a.adoc").HTML
}

func TestBlocks(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"a note has its label":          {"NOTE: Mind the boom.", `data-callout="note"><div class="callout-title">Note</div><p>Mind the boom.</p>`},
		"a label may be translated":     {":tip-caption: Tipp\n\nTIP: So.", `callout-title">Tipp<`},
		"a footnote is listed":          {"A.footnote:[B *c*]", `<li id="fn:1">B <strong>c</strong> <a href="#fnref:1">`},
		"a listing is not formatted":    {"[source,go]\n----\n*a* {b} <c>\n----", `<pre data-language="go"><code>*a* {b} &lt;c&gt;</code></pre>`},
		"unless it asks to be":          {"[subs=+quotes]\n----\n*a* <c>\n----", "<strong>a</strong> &lt;c&gt;"},
		"an indented paragraph":         {"  a\n    *b*", "<pre><code>a\n  *b*</code></pre>"},
		"an escaped directive":          {"----\n\\include::a.adoc[]\n----", "<code>include::a.adoc[]</code>"},
		"comments are not shown":        {"a\n// b\nc\n\n////\nd\n////\n\n[comment]\ne\n\nf", "<p>a\nc</p>\n<p>f</p>"},
		"a figure has a number":         {".Map\nimage::map.png[The map,40]", `<img src="ref:0" alt="The map" width="40"><figcaption>Figure 1. Map</figcaption>`},
		"a block that folds":            {".More\n[%collapsible]\n====\na\n====", "<details><summary>More</summary><p>a</p>"},
		"a checklist":                   {"* [x] a\n* [ ] b", `<span class="task">☑</span> a`},
		"hard breaks":                   {"[%hardbreaks]\na\nb", "a<br>\nb"},
		"a quotation as in Markdown":    {"> a\n> -- B", "<blockquote><p>a</p>\n<div class=\"attribution\">— B</div>"},
		"columns have their widths":     {"[cols=\"1,3\"]\n|===\n|a |b\n|===", `<col width="25%"><col width="75%">`},
		"cells are aligned":             {"[cols=\">,^.^\"]\n|===\n|a |b\n|===", `<td align="center" valign="middle">`},
		"a diagram is labelled source":  {"[plantuml]\n----\nA -> *B*\n----", "PlantUML diagram, shown as source</figcaption><pre>\nA -&gt; *B*</pre>"},
		"and so is math":                {"[stem]\n++++\na < b_c_\n++++", "Math, shown as source</figcaption><pre>\na &lt; b_c_</pre>"},
		"and math in a line":            {"stem:[a_b_ < c]", `title="Math, shown as source">a_b_ &lt; c</code>`},
		"and an unknown style":          {"[tide]\n....\n*a*\n....", "A block of the style tide, shown as source</figcaption><pre>\n*a*</pre>"},
		"and an unknown macro":          {"gist::1[*a*]", "An unknown macro, shown as source</figcaption><pre>\ngist::1[*a*]</pre>"},
		"and an include that is unread": {"include::gone.adoc[]", "An include that was not followed, shown as source"},

		// Asciidoctor 2.0 shows less than was written of these.
		"a last row that is not full": {"[cols=2]\n|===\n|a |b\n|c\n|===", "<tr><td><p>c</p>"},
		"a list's first number":       {"4. Four\n5. Five", `<ol start="4">`},
		"marks in two code spans":     {"`a/**/z` and `b/**/z`, `*.a` and `*.b`", "<code>a/**/z</code> and <code>b/**/z</code>, <code>*.a</code> and <code>*.b</code>"},
		"names that end in pluses":    {"C++ and C++, `i++` and `j++`", "C++ and C++, <code>i++</code> and <code>j++</code>"},
		"a path's backslash":          {"`C:\\Users\\*` and *this*", `<code>C:\Users\*</code> and <strong>this</strong>`},
		"code that is only marks":     {"`###` and `****`", "<code>###</code> and <code>****</code>"},
	} {
		if got := render(c.text); !strings.Contains(got, c.want) {
			t.Errorf("%s: want %s in\n%s", name, c.want, got)
		}
	}
}

func TestAPageCannotMultiplyItself(t *testing.T) {
	long := strings.Repeat("1 ", 5_000)
	for name, text := range map[string]string{
		"by attributes":       ":a: " + long + "\n\n" + strings.Repeat("{a}", 10_000),
		"by block attributes": ":a: " + long + "\n\n" + strings.Repeat("[id={a}]\nb\n\n", 10_000),
		"by titles":           "[[a]]\n== " + long + "\n\n" + strings.Repeat("<<a>>", 10_000),
		"by cells":            "|===\n" + strings.Repeat("1000*|"+long+"\n", 10) + "|===\n",
		"by columns":          strings.Repeat("[cols=1000*]\n|===\n|===\n", 5_000),
	} {
		if size := len(render(text)); size > 12<<20 {
			t.Errorf("%s: %d bytes became %d", name, len(text), size)
		}
	}
}
