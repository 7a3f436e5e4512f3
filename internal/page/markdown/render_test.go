package markdown

import (
	"strings"
	"testing"

	"wikitool/internal/page"
)

// rendered returns HTML without its line ends.
func rendered(t *testing.T, text, anchor string, opts page.Options) string {
	t.Helper()
	html, err := Render(page.Standalone(Parse("a.md", text, opts), text), anchor, opts)
	if err != nil {
		t.Fatal(err)
	}
	return strings.NewReplacer("\r", "", "\n", "").Replace(html)
}

func TestObsidiansSyntaxIsRendered(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"a comment in a line":           {"a %%b [[c]]%% d", "<p>a  d</p>"},
		"a comment of blocks":           {"a\n\n%%\n# b\n\n- c\n%%\n\nd", "<p>a</p><p>d</p>"},
		"one that ends a line":          {"a %%\nb\n\nc %% d", "<p>a  d</p>"},
		"one between two items":         {"- a\n%% b %%\n- c", "<ul><li>a</li><li>c</li></ul>"},
		"one that is never closed":      {"a\n\n%% b\n\nc", `<p>a</p><p class="small"><em>The rest of this page is in a comment that is never closed.</em></p>`},
		"one that opens in a line":      {"a %% b\n- c\n\nd\n%%\n\ne", "<p>a</p><p>e</p>"},
		"one in a link's label":         {"[[a|b %%c%%]]", `<p><a href="wikilink:%5B%5Ba%7Cb+%5D%5D">b</a></p>`},
		"a tag with an emoji":           {"#a🎉.", `<p><a href="hashtag:a%F0%9F%8E%89">#a🎉</a>.</p>`},
		"a listing that is never ended": {"<pre> keeps\n\n<script> runs\n\n*a*", "<p>&lt;pre&gt; keeps</p><p>&lt;script&gt; runs</p><p><em>a</em></p>"},
		"percent signs in code":         {"`%%` a `%%`\n```\n%% b\n```", "<p><code>%%</code> a <code>%%</code></p><pre><code>%% b</code></pre>"},
		"percent signs, far apart":      {"Write %% for it.\n\nOr %% again.", "<p>Write %% for it.</p><p>Or %% again.</p>"},
		"a notebook's command":          {"%%time\n\na", "<p>%%time</p><p>a</p>"},
		"a run of percent signs":        {"A mask: ##-%%%%%%%@", "<p>A mask: ##-%%%%%%%@</p>"},
		"a highlight":                   {"==a *b*== c == d === e", "<p><mark>a <em>b</em></mark> c == d === e</p>"},
		"a tag":                         {"#a/b_c, #1984 d#e", `<p><a href="hashtag:a%2Fb_c">#a/b_c</a>, #1984 d#e</p>`},
		"tasks":                         {"- [ ] a\n- [?] b\n- [x](c)", `<ul><li><span class="task">☐</span>  a</li><li><span class="task marked">?</span>  b</li><li><a href="c">x</a></li></ul>`},
		"a table's alignment":           {"a|b\n:-:|--:", `<table><thead><tr><th align="center">a</th><th align="right">b</th></tr></thead></table>`},
		"a callout":                     {"> [!TIP]\n> a", `<div class="callout" data-callout="tip"><div class="callout-title">Tip</div><p>a</p></div>`},
		"one with a title, folded":      {"> [!faq]- *a* b\n> c", `<details class="callout" data-callout="faq"><summary class="callout-title"> <em>a</em> b</summary><p>c</p></details>`},
		"one of a custom type, open":    {"> [!my-type]+", `<details open class="callout" data-callout="my-type"><summary class="callout-title">My type</summary></details>`},
		"one in a quotation":            {"> a\n> > [!bug] b", `<blockquote><p>a</p><div class="callout" data-callout="bug"><div class="callout-title"> b</div></div></blockquote>`},
		"a block's id":                  {"a *b* ^C-1", `<p><span id="^C-1"></span>a <em>b</em> </p>`},
		"one on its own line":           {"> a\n\n^b", `<span id="^b"></span><blockquote><p>a</p></blockquote><p></p>`},
		"one on an item with others":    {"- a ^b\n  - c", `<ul><li><span id="^b"></span>a <ul><li>c</li></ul></li></ul>`},
		"a heading's own id":            {"## a {#b_c}", `<h2 id="b_c">a </h2>`},
		"math":                          {"$$\na_1\n=\n- b\n$$", `<figure class="source"><figcaption>Math, shown as source</figcaption><pre>a_1=- b</pre></figure>`},
		"math in a line":                {"$a_1 * b_2$", `<p><code class="math" title="Math, shown as source">$a_1 * b_2$</code></p>`},
		"a diagram":                     {"```mermaid\nA --> B\n```", `<figure class="source"><figcaption>Mermaid diagram, shown as source</figcaption><pre>A --&gt; B</pre></figure>`},
	} {
		for _, eol := range []string{"\n", "\r\n"} {
			if got := rendered(t, strings.ReplaceAll(c.text+"\n", "\n", eol), "", page.Options{}); got != c.want {
				t.Errorf("%s, with %q:\n got %s\nwant %s", name, eol, got, c.want)
			}
		}
	}
}

func TestBothKindsOfFootnoteAreNumberedTogether(t *testing.T) {
	got := rendered(t, "a[^x] b^[An *inline* [[note]].] `^[c]` ^[a-z]+\n\n[^x]: Named.\n", "", page.Options{})
	for _, want := range []string{`>2</a></sup> <code>^[c]</code> ^[a-z]+`, `<li id="fn:1"><p>Named.`, `<li id="fn:2"><p>An <em>inline</em> <a href="wikilink:`} {
		if !strings.Contains(got, want) {
			t.Errorf("want %s in %s", want, got)
		}
	}
}

func TestASiteChoosesCommentsAndLineBreaks(t *testing.T) {
	if got := rendered(t, "a %%b%%\nc\n", "", page.Options{Comments: page.NoComments, KeepsLineBreaks: true}); got != "<p>a %%b%%<br>c</p>" {
		t.Error(got)
	}
	if got := rendered(t, "a %% b\n\nc %% d\n", "", page.Options{Comments: page.AllComments}); got != "<p>a  d</p>" {
		t.Error(got)
	}
}

func TestAnEmbedShowsOnlyItsPart(t *testing.T) {
	const text = "# A\n\nFirst.[^1]\n\n## B\n\n[b][d][^2]\n\n### C\n\n```\nx\n\ny\n```\n\n^Code\n\n## D\n\n1. one\n2. two ^item\n   - child\n3. three\n\n" +
		"h|i\n-|-\nj|k\n^table\n\n[d]: d.md\n\n[^1]: One.\n\n[^2]: Two.\n"
	for anchor, c := range map[string]struct{ has, lacks string }{
		"b":      {`<a href="d.md">b</a><sup id="fnref:1">`, "One."},
		"c":      {`<h3 id="c">C</h3>`, "three"},
		"^code":  {"<pre><code>xy</code></pre>", "<h3"},
		"^item":  {`<ol start="2"><li><span id="^item"></span>two <ul><li>child</li></ul></li></ol>`, "three"},
		"^table": {"<td>k</td></tr><tr></tr></tbody>", "two"},
	} {
		if got := rendered(t, text, anchor, page.Options{}); !strings.Contains(got, c.has) || strings.Contains(got, c.lacks) {
			t.Errorf("%s: want %s, and not %s, in %s", anchor, c.has, c.lacks, got)
		}
	}
}

func TestACommentGivesNoTitleButKeepsItsLinks(t *testing.T) {
	const text = "%%\n# Private\n[[Kale]] #secret\n%%\n\n# Public %%draft%%\n\nShown %%hidden%% words.\n"
	p := Parse("a.md", text, page.Options{})
	if p.Title != "Public" || len(p.Sections) != 1 || p.Sections[0].Anchor != "public" {
		t.Errorf("the title is %q, and the sections are %+v", p.Title, p.Sections)
	}
	if _, opening := p.Opening(text); opening != "Shown  words." {
		t.Errorf("it opens with %q", opening)
	}
	if len(p.Refs) != 1 || len(p.Tags) != 1 {
		t.Errorf("it has the links %v and the tags %v", p.Refs, p.Tags)
	}
	// A forge shows the comments, so links to these work there.
	for fragment, want := range map[string]int{"private": page.NoSection, "public-draft": 0, "Public %%draft%%": 0} {
		if section, ok := p.Anchors().Find(fragment); !ok || section != want {
			t.Errorf("%s leads to %d, %t", fragment, section, ok)
		}
	}
}
