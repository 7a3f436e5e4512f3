package render

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

func FuzzAPageStaysInItsArticle(f *testing.F) {
	for _, seed := range []string{
		"<b><table><tr><td><a href=x><table><a href=y></div></article>\n\n> [!tip]- <i>\n> ![[kale]] ^[<p>] ==<li>== %%\n\n<svg><script>x</script><plaintext>",
		"---\na: '[[kale]] <i>'\n---\n<details><h1><div><h2>\n\n- [x] <img src=x onerror=y> ![[a]] ^id\n\n$$\n<\n$$\n[x](javascript:y) <select><textarea>",
		"= T\n:a: pass:[<table>]\n\n{a} *a `b* c` <<x,+++</a><i>+++>> footnote:[link:y[\n\n[cols=\"2*a\"]\n|===\n2.2+|* a\n+\n++++\n</td><form>\n++++\n|===\n\nA:: b\n. c",
	} {
		f.Add(seed)
	}
	wiki := newFixture(f)
	f.Fuzz(wiki.checkStaysInArticle)
}

// Bytes chosen at random seldom spell a tag, so this puts pages together from pieces that do.
func TestPagesOfRandomPiecesStayInTheirArticle(t *testing.T) {
	pieces := strings.Fields(`<b> </b> <i\x20x> </i> <a\x20href=kale.md> </a> <p> </p> <div> </div> <table> </table> <tr> <td> </td> <caption> <col> <li> </li> <ul> </ul>
		<dd> <h1> </h2> <pre> </pre> <details> </details> <summary> <code> </article> <script> </script> <svg> <!-- --> <img\x20src=map.png> <video\x20src=talk.ogg>
		![[kale]] ![[a#^id]] [[leek]] \x20^id > >\x20[!tip]- -\x20 [?] %% == ^[ [^1] [^1]: $$ #tag #\x20 {#id} | -|- ( ) [ ] * _ + ++ +++ ++++ \\ , " {a} :a:\x20
		|=== ,=== a| 2.2+| ---- ==== -- .\x20 *\x20 ::\x20 << >> (( )) footnote:[ link:x[ https://example.org pass:[ include::a.adoc[] [cols=2a] <1>
		word \x20 \x20 \n \n \n \n\n \n\n` + " ` ```")
	unescape := strings.NewReplacer(`\x20`, " ", `\n`, "\n", `\\`, `\`)
	wiki := newFixture(t)
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var text strings.Builder
		for range 1 + random.IntN(40) {
			text.WriteString(unescape.Replace(pieces[random.IntN(len(pieces))]))
		}
		wiki.checkStaysInArticle(t, text.String())
	}
}

// checkStaysInArticle puts a text's HTML into a layout, and parses that as a browser does.
// What is around the article must be as it was, and nothing in it may run.
func (f fixture) checkStaysInArticle(t *testing.T, text string) {
	for _, name := range []relpath.Wiki{"a.md", "a.adoc"} {
		shown := f.show(t, name, text)
		root, err := html.Parse(strings.NewReader("<!doctype html><main><article>" + shown + "</article><aside>beside</aside></main>after"))
		if err != nil {
			t.Skip("the layout makes it nest too deeply for the parser")
		}
		var article *html.Node
		for n := range root.Descendants() {
			if n.Type == html.ElementNode && article != nil && slices.Contains(slices.Collect(n.Ancestors()), article) {
				checkHarmless(t, n)
			} else if n.Type == html.ElementNode && n.Data == "article" {
				article = n
			}
		}
		for article.FirstChild != nil {
			article.RemoveChild(article.FirstChild)
		}
		var rest strings.Builder
		if err := html.Render(&rest, root); err != nil || !strings.HasSuffix(rest.String(), "<body><main><article></article><aside>beside</aside></main>after</body></html>") {
			t.Errorf("%q, as %s, reaches outside:\n%s\n%s", text, name, shown, &rest)
		}
	}
}

func checkHarmless(t *testing.T, n *html.Node) {
	if !plain.Among(n.Data, inlineTags+" "+blockTags+" "+selfEndingTags+" img audio video") {
		t.Errorf("there is a <%s>", n.Data)
	}
	for _, a := range n.Attr {
		isLocal := strings.HasPrefix(a.Val, "/") && !strings.HasPrefix(a.Val, "//") || strings.HasPrefix(a.Val, "#")
		scheme, _, _ := strings.Cut(a.Val, ":")
		switch {
		case a.Key == "style", strings.HasPrefix(a.Key, "on"), a.Key == "id" && strings.HasPrefix(a.Val, ownIDPrefix),
			a.Key == "src" && !isLocal, a.Key == "href" && !isLocal && !plain.Among(scheme, "http https mailto"):
			t.Errorf("a <%s> has %s=%q", n.Data, a.Key, a.Val)
		}
	}
}
