//go:build unix && browser

package e2e

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"wikitool/internal/dev/sandbox"
)

func TestBrowserShowsAsciiDocAsItIsMeant(t *testing.T) {
	b := openSite(t, sandbox.Repo(t, sandbox.Files{
		"settings.adoc": ":tidal:\n",
		"part.adoc":     "== Part\n\nSee <<fees>>.\n",
		"book.adoc": "= Book\n\ninclude::settings.adoc[]\n\n" +
			"Use `a/**/z` or `<<<<<<<`, says \"`the pilot`\" at https://example.org/tides.(((tides))) So.footnote:[Twice a day.]\n\n" +
			"ifdef::tidal[]\nWARNING: It dries out.\nendif::[]\n\n" +
			". Cast off.\n+\n----\nuntie\n----\n. Steer.\n\n" +
			"[[fees]]\n== Harbour fees\n\n[cols=\"3*\"]\n|===\n2+|wide .2+|tall\n|a\na|* item\n|===\n\n" +
			"[mermaid]\n----\nA --> B\n----\n\ninclude::part.adoc[]\n",
	}))
	b.check(`texts("article p:has(code)")`, "Use a/**/z or <<<<<<<, says “the pilot” at https://example.org/tides. So.[1]", b.visit("page/book.adoc"))
	b.check(`all("article a[href^=http]").map(a => a.href)`, "https://example.org/tides")
	b.check(`texts(".callout")`, "Warning It dries out.")
	b.check(`texts("article > ol > li")`, "Cast off. untie|Steer.")
	b.check(`all("td").map(td => all("td").findIndex(other => other.offsetLeft == td.offsetLeft)) + " " + texts("td li")`, "0,1,0,3 item")
	b.check(`texts(".source")`, "Mermaid diagram, shown as source A --> B")
	b.check(`texts(":target")`, "Twice a day. ↩︎", click("sup a"))
	b.check(`texts("article h2 + p a")`, "Harbour fees", b.visit("page/part.adoc"))
	b.check(`location.pathname + " " + texts(":target")`, "/page/book.adoc Harbour fees", click("article h2 + p a"))
}

func TestBrowserShowsObsidiansSyntax(t *testing.T) {
	b := openSite(t, sandbox.Repo(t, sandbox.Files{
		".obsidian/app.json": "{}",
		"inner.md":           "Innermost.\n",
		"parts.md":           "- Parent ^Item\n  - Child\n\n```\none\n\ntwo\n```\n\n^code\n\n## Outer\n\n![[inner]]\n\n%% secret %% Back to [[note]].\n",
		"note.md": "---\nup: '[[parts]]'\nplace: {bed: north}\n---\n%%\n# A secret title\n%%\n# Note\n\nA ==bright== %%secret%% day^[In May.]\nwith #crops/kale and $x^2$.\n\n" +
			"- [?] Ask\n\n| Left | Right |\n|:--|--:|\n| a | b |\n\n> [!warning]- Frost\n> Cover it.\n\n> [!tip]\n> Water it.\n\n> [!my-own] Mine\n\n" +
			"[[parts#^item|To the item]]\n\n![[parts#^code]]\n\n![[parts#Outer]]\n",
	}))
	b.check(`document.title.split(" ·")[0] + " " + /secret/.test(document.documentElement.outerHTML)`, "Note false", b.visit("page/note.md"))
	b.check(`texts("article mark, .task, .tag, .math, .footnotes li") + " " + all("article br").length`, "bright|#crops/kale|$x^2$|?|In May. ↩︎ 1")
	b.check(`getComputedStyle(all(".math")[0], "::before").content`, `"math "`)
	b.check(`all("td").map(td => getComputedStyle(td).textAlign.replace("-webkit-", ""))`, "left,right")
	b.check(`texts(".callout") + " " + new Set(all(".callout-title").map(e => getComputedStyle(e).color)).size`, "Frost|Tip Water it.|Mine 3")
	b.check(`texts("details.callout")`, "Frost Cover it.", click(".callout summary"))
	b.check(`texts(".embed pre, .embed .embed p")`, "one two|Innermost.")
	b.check(`texts("aside dd dl") + " " + all("aside dd a").map(a => a.pathname)`, "bed north /page/parts.md")
	b.check(`texts(".backlinks p")`, "Back to note.")
	b.check(`texts("li:has(> :target)")`, "Parent Child", click(`article a[href$=item]`))
	b.check(`texts(".hit strong")`, "Note", b.visit("page/note.md"), click(".tag"))
	b.check(`texts(".hit p").slice(0, 22) + " " + /secret/.test(texts(".results"))`, "A bright day (In May.) false", b.visit("search?q=bright"))
}

func TestBrowserKeepsAPageInItsArticle(t *testing.T) {
	pages := sandbox.Files{
		"bold.md":    "A bare <b> tag.\n\nAfter.\n",
		"link.md":    "A <a href=\"bold.md\">link.\n\nAfter.\n",
		"closers.md": "</div></article></main>\n\nAfter.\n",
		"table.md":   "<table><tr><td><h1 class=\"tree panel\" id=\"wikitool-tree\">Open</h1>\n\nAfter.\n",
		"embed.md":   "![[table]]\n\nAfter.\n",
		"raw.adoc":   "++++\n<i title=x><details open><table>\n++++\n\nAfter.\n",
	}
	b := openSite(t, sandbox.Repo(t, pages))
	for name := range pages {
		b.check(`all("main > *").map(e => e.tagName + " " + Math.round(e.offsetTop - all("article")[0].offsetTop < 5)) + " " + all("body > *").length`,
			"ARTICLE 1,ASIDE 1,NAV 1 3", chromedp.EmulateViewport(1400, 800), b.visit("page/"+name))
		b.check(`all("aside :is(b, i), .tree").length + " " + all("article p").at(-1).outerHTML + " " + !all("article p").at(-1).closest("a, b, .embed")`, "1 <p>After.</p> true")
	}
}

// silence returns a WAV file of that many seconds.
func silence(seconds uint32) string {
	const rate = 8000
	header := []byte("RIFF")
	header = binary.LittleEndian.AppendUint32(header, 36+rate*seconds)
	header = append(header, "WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00"...)
	header = binary.LittleEndian.AppendUint32(header, rate)
	header = binary.LittleEndian.AppendUint32(header, rate)
	header = append(header, "\x01\x00\x08\x00data"...)
	header = binary.LittleEndian.AppendUint32(header, rate*seconds)
	return string(header) + strings.Repeat("\x80", int(rate*seconds))
}

func TestBrowserPlaysOrDownloadsAttachments(t *testing.T) {
	d := sandbox.Repo(t, sandbox.Files{
		"a.md":      "![[talk.wav]] ![[icon.svg]]\n",
		"icon.svg":  `<svg xmlns="http://www.w3.org/2000/svg" width="10" height="10"><rect width="10" height="10"/></svg>`,
		"plan.docx": "PK\x03\x04\x14\x00\x00\x00", "notes.html": "<p>Words",
	})
	d.Write(sandbox.Files{"talk.wav": silence(2400)}) // more than the 16 MiB that a page may have
	b := openSite(t, d)
	b.check(`all("audio")[0].duration`, "2400", b.visit("page/a.md"))
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}},
	})
	d.Must(err)
	b.check(`[document.body, all("img")[0]].map(e => parseInt(getComputedStyle(e).backgroundColor.split("(")[1]) > 128)`, "false,true")
	b.check(`window.served`, `attachment; filename=plan.docx|application/octet-stream,|text/plain; charset=utf-8`, chromedp.Evaluate[chromedp.Void](
		`Promise.all(["plan.docx", "notes.html"].map(name => fetch("/file/" + name))).then(all =>
			window.served = all.map(r => [r.headers.get("Content-Disposition"), r.headers.get("Content-Type")].join("|")))`))
	b.check(`all("video")[0].duration`, "2400", b.visit("file/talk.wav"))
}

func TestBrowserLeadsOnFromAWrongAddress(t *testing.T) {
	d := sandbox.Repo(t, sandbox.Files{
		"kale.md": "# Kale\n\nHardy and green.\n\n## Sowing\n", "recipes/kale.md": "# Soup\n", "leek.md": "# Leek\n\nTall and white.\n", "bean.md": "# Bean\n",
	})
	d.OK("sh", "-ec", "git mv kale.md borecole.md; git rm -q bean.md; git commit -qm Tidy; wikitool mv borecole.md crops/greens.md; git add -A; git commit -qm Again")
	d.OK("wikitool", "mv", "leek.md", "crops/alliums.md")
	b := openSite(t, d)
	b.check(`location.pathname + " " + texts(":target, .path .warning")`, "/page/crops/greens.md moved here from kale.md|Sowing", b.visit("page/kale.md#sowing"))
	b.check(`location.pathname`, "/page/crops/alliums.md", b.visit("page/leek.md"))
	b.quiet.Store(true)
	for path, link := range map[string]string{
		"page/bean.md": "/history/bean.md", "page/soups.md": "/page/recipes/kale.md", "page/whyte.md": "/page/crops/alliums.md",
		"nowhere": "", "file/gone.png": "", "static/gone.css": "", "source/gone.md": "", "history/gone.md": "",
	} {
		b.check(`performance.getEntriesByType("navigation")[0].responseStatus + " " + texts("header nav a") + " " + all("main a").map(a => a.pathname)`,
			"404 Pages|Search|Changes|Health|Review "+link, b.visit(path))
	}
}

func TestBrowserLandsOnAFindingsLine(t *testing.T) {
	// The token is put together here, so that no scanner takes this file for one that holds it.
	token := "ghp_" + strings.Repeat("aB3dE6gH9", 4)
	d := sandbox.Repo(t, sandbox.Files{"alone.md": "Words.\n"})
	d.Write(sandbox.Files{"long.md": strings.Repeat("A line.\n\n", 200) + "See [[gone]].\n" + strings.Repeat("\nMore.\n", 50) + "[[" + token + "]]\n"})
	b := openSite(t, d)
	b.check(`all(".rule").map(rule => rule.querySelector("span").innerText + " " + rule.open) + " " + document.body.innerHTML.includes("`+token+`")`,
		"broken-link true,orphan false false", b.visit("health"))
	const landed = `all(":target").map(line => line.id + " " + line.firstChild.innerText + " " + inView(line) + " " + line.querySelector(".error").innerText)`
	b.check(landed, "L401 See [[gone]]. true broken-link", click(".rule a"))
	b.check(landed, "L401 See [[gone]]. true broken-link", b.visit("page/long.md"), click("#wikitool-findings li a"))
}

func TestBrowserOnAPhoneHasEverythingOneTapAway(t *testing.T) {
	pages := sandbox.Files{"hub.md": "# Hub\n\n" + strings.Repeat("A line.\n\n", 300) + "## End\n\n" + strings.Repeat("A line.\n\n", 50)}
	for i := range 40 {
		pages[fmt.Sprintf("bed %d.md", i)] = "See [[hub]].\n"
	}
	b := openSite(t, sandbox.Repo(t, pages))
	b.check(`all(".panels a").map(inView) + " " + (document.documentElement.scrollWidth <= innerWidth)`, "true,true,true true",
		chromedp.EmulateViewport(375, 667), b.visit("page/hub.md"), chromedp.Evaluate[chromedp.Void](`scrollTo(0, 500)`))
	tap := func(panel string) chromedp.Action[chromedp.Void] {
		return click(`.panels a[href="#wikitool-` + panel + `"]`)
	}
	b.check(`inView(all(".tree [aria-current]")[0])`, "true", tap("tree"))
	b.check(`inView(all(".backlinks a")[0])`, "true", tap("backlinks"))
	b.check(`scrollY + " " + inView(all(".backlinks a")[0])`, "500 false", click(":target .close"))
	b.check(`inView(all("#end")[0])`, "true", tap("outline"), click(`.outline a[href="#end"]`))
	b.check(`all(":target .backlinks p").length`, "30", tap("backlinks"))
	b.check(`all(":target .backlinks p").length`, "40", click(".backlinks .more"))
}

func TestBrowserSearchKeepsItsFiltersAndItsPlace(t *testing.T) {
	pages := sandbox.Files{"slugs.md": "---\ntype: pest\n---\n# Slugs\n\n> - **Hedgehogs** eat [[bed 1|them]] at `night`.\n"}
	for i := range 20 {
		pages[fmt.Sprintf("bed %02d.md", i)] = "Mulch it well.\n"
	}
	b := openSite(t, sandbox.Repo(t, pages))
	b.check(`texts(".results .warning").includes("pest")`, "true", chromedp.EmulateViewport(1000, 500), b.visit("search?q=slugs&type=pets"))
	b.check(`location.search + " " + texts(".hit p")`, "?q=hedgehogs&type=pest Hedgehogs eat them at night.",
		b.visit("search?q=hedghogs&type=pest"), click(".results .quiet a"))

	back := chromedp.Evaluate[chromedp.Void](`history.back()`)
	const focused = `document.activeElement.pathname + " " + inView(document.activeElement)`
	b.check(`all(".hit").length`, "20", b.visit("search"), typeInto("input[name=q]", "mulch"))
	b.check(`location.search + " " + all(".hit mark").length`, "?q=mulch 20")
	b.check(`location.pathname`, "/page/bed%2015.md", click(`.hit[href*="15.md"]`))
	b.check(focused, "/page/bed%2015.md true", back)

	b.check(`texts("header .hit strong")`, "Slugs", b.visit("health"), typeInto("header input", "hedgehogs"))
	b.check(`texts("header .hit mark") + " " + inView(all("header .hit")[0])`, "Hedgehogs true")
	b.check(`document.activeElement.pathname`, "/page/slugs.md", chromedp.KeyEvent(kb.ArrowDown))
	// An answer that comes late must not take the focus away.
	b.check(`window.hasAnswered + " " + document.activeElement.pathname`, "true /page/slugs.md",
		chromedp.Evaluate[chromedp.Void](`search().then(() => window.hasAnswered = true)`))
	b.check(`location.pathname`, "/page/slugs.md", chromedp.KeyEvent(kb.Enter))
	b.check(`location.pathname + " " + `+focused, "/health /page/slugs.md true", back)
}
