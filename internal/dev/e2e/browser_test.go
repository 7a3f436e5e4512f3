//go:build unix && browser

package e2e

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	cdplog "github.com/chromedp/cdproto/log"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"wikitool/internal/dev/sandbox"
)

// browse starts Chromium. Unless quiet is set, any error on its console fails the test.
func browse(t *testing.T, quiet *atomic.Bool) context.Context {
	opts := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(time.Minute))
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, opts...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			t.Errorf("an exception: %v", e.ExceptionDetails)
		case *runtime.EventConsoleAPICalled:
			t.Errorf("a script wrote to the console: %v", e.Type)
		case *cdplog.EventEntryAdded:
			if e.Entry.Level == cdplog.EntryLevelError && !quiet.Load() {
				t.Errorf("on the console: %s", e.Entry.Text)
			}
		}
	}))
	t.Cleanup(cancel)
	return ctx
}

// browser is Chromium with a wiki's site.
type browser struct {
	t    *testing.T
	ctx  context.Context
	site string
	// quiet lets the console have errors, as it does for a page with the status 404.
	quiet *atomic.Bool
}

func openSite(t *testing.T, d sandbox.Dir) browser {
	b := browser{t: t, quiet: new(atomic.Bool)}
	b.site, _ = serve(t, d, "web")
	b.ctx = browse(t, b.quiet)
	return b
}

func (b browser) visit(path string) chromedp.Action[chromedp.Void] {
	return chromedp.Navigate(b.site + path)
}

// click presses the mouse on an element of a page that has loaded. It goes by the element's place, since
// the ids by which chromedp.Click knows nodes are void for a moment after each navigation.
func click(selector string) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		place, err := chromedp.Run(ctx, chromedp.Evaluate[[2]float64](fmt.Sprintf(`{
			const element = document.querySelector(%q);
			element.scrollIntoViewIfNeeded();
			const box = element.getClientRects()[0];
			[box.left + box.width / 2, box.top + box.height / 2] }`, selector)))
		if err != nil {
			return fmt.Errorf("%s: %w", selector, err)
		}
		return chromedp.Do(ctx, chromedp.MouseClickXY(place[0], place[1]))
	})
}

func typeInto(selector, keys string) chromedp.Action[chromedp.Void] {
	return chromedp.Steps(click(selector), chromedp.KeyEvent(keys))
}

// check does some actions, and then waits for a JavaScript expression to have a value.
// In it, all(selector) is an array of elements, texts(selector) their words, and inView(element) whether its top can be seen.
func (b browser) check(expression, want string, actions ...chromedp.Action[chromedp.Void]) {
	const helpers = `const all = (selector) => [...document.querySelectorAll(selector)];
		const texts = (selector) => all(selector).map(e => e.innerText.trim().replace(/\s+/g, " ")).join("|");
		const inView = (e) => { const box = e.getBoundingClientRect(); return e.contains(document.elementFromPoint(box.left + 2, box.top + 2)) };`
	b.t.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.t.Fatalf("before %s: %v", expression, err)
	}
	script := `{` + helpers + ` document.readyState == "complete" ? String(` + expression + `) : "still loading" }`
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		// It fails while one page gives way to the next.
		got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](script))
		if err == nil && got == want {
			return
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("%s is %q (%v), want %q", expression, got, err, want)
		}
	}
}

func TestBrowserFromSearchToReview(t *testing.T) {
	d := exampleWiki(t)
	d.Git("init", "-q", "--bare", "../remote.git")
	d.Git("remote", "add", "origin", d.Join("../remote.git"))
	d.Git("push", "-qu", "--no-verify", "origin", "main")
	d.Write(sandbox.Files{"long.md": strings.Repeat("A line.\n", 1000)})
	b := openSite(t, d)
	b.check(`location.search`, "?q=hedgehogs", b.visit("search"), typeInto("input[name=q]", "hedgehogs"))
	b.check(`texts("article h1")`, "Slugs", chromedp.KeyEvent(kb.ArrowDown+kb.Enter))
	b.check(`texts("article h1")`, "Courgette", click(".backlinks a"))
	b.check(`texts("h1").startsWith("History of")`, "true", click(".path a"))
	b.check(`all(".change ins")[0].checkVisibility()`, "true", click(".change summary"))
	b.check(`texts(".confirm button")`, "Copy", click(`header a[href="/review"]`))
	b.check(`["Copied", "Selected"].includes(texts(".confirm button"))`, "true", click(".confirm button"))
	command, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.querySelector(".confirm code").textContent`))
	d.Must(err)
	if out := d.OK("sh", "-c", command); !strings.Contains(command, "--confirm") || !strings.HasPrefix(out, "Published") {
		t.Errorf("%s: %s", command, out)
	}
}

func TestBrowserRunsNoScriptOfAPage(t *testing.T) {
	const script = `"><img src=x onerror=console.log(1)><script>console.log(2)</script>`
	const name = `"><img src=x onerror=console.log(3)>.md`
	d := sandbox.Repo(t, sandbox.Files{"a.md": "Words\n"})
	d.Write(sandbox.Files{
		name: "---\ntitle: '" + script + "'\nfield: '" + script + "'\n---\n# " + script + "\n\n[[a|" + script + "]] [x](javascript:console.log(4)) " +
			"<a href=' jav&#x09;ascript:console.log(5)'>y</a> ![](i.svg)\n\n<svg onload=console.log(6)></svg><iframe src=i.svg></iframe><noscript><p title='</noscript>" + script + "'>\n",
		"a.md": "Words " + script + "\n", "b.adoc": "== " + script + "\n\nlink:javascript:console.log(7)[x] " + script + "\n",
		"i.svg": `<svg xmlns="http://www.w3.org/2000/svg"><script>console.log(8)</script></svg>`,
	})
	site, _ := serve(t, d, "web")
	var quiet atomic.Bool
	ctx := browse(t, &quiet)
	// The sandbox is what stops this one, and the browser says so on the console.
	quiet.Store(true)
	d.Must(chromedp.Do(ctx, chromedp.Navigate(site+"file/i.svg"), chromedp.Navigate(site)))
	quiet.Store(false)
	// The pages must be safe even without their content security policy.
	_, err := chromedp.Call(ctx, cdppage.SetBypassCSP, cdppage.SetBypassCSPParams{Enabled: true})
	d.Must(err)
	for _, path := range []string{"page/" + url.PathEscape(name), "page/a.md", "page/b.adoc", "search?q=" + url.QueryEscape(script), "health", "review"} {
		d.Must(chromedp.Do(ctx, chromedp.Navigate(site+path)))
		live, err := chromedp.Run(ctx, chromedp.Evaluate[int](
			`document.querySelectorAll("main script, iframe, [onerror], [onload]").length + [...document.links].filter(a => a.protocol == "javascript:").length`))
		d.Must(err)
		if live > 0 {
			t.Errorf("/%s has %d live elements", path, live)
		}
	}
}

func TestBrowserShowsTheExceptionAmong300Pages(t *testing.T) {
	const paragraph = "\nNet the bed against the pigeons in winter.\n"
	before := sandbox.Files{"map.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="10" height="10"/>`}
	after := sandbox.Files{"map.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="20" height="10"><script>console.log(1)</script></svg>`}
	for i := range 300 {
		name := fmt.Sprintf("bed %d.md", i)
		before[name] = "Acme sells the seed.\n\nSow it 12 cm apart.\n" + paragraph
		after[name] = strings.Replace(before[name], "Acme", "Zenith", 1)
	}
	after["bed 170.md"] = strings.TrimSuffix(after["bed 170.md"], paragraph)
	after["bed 231.md"] = strings.Replace(after["bed 231.md"], "12", "21", 1)
	d := sandbox.Repo(t, before)
	d.Write(after)
	b := openSite(t, d)
	check := b.check
	check(`[...document.querySelectorAll(".attention a")].filter(a => a.getBoundingClientRect().bottom < 600).map(a => a.text)`, "bed 170.md:4,bed 231.md:3",
		chromedp.EmulateViewport(1000, 600), b.visit("review"))
	check(`[...document.images].map(image => image.naturalWidth)`, "10,20")
	check(`document.querySelectorAll(".file[open]").length`, "3")
	check(`document.querySelectorAll(".file[open]").length`, "301", click(`.files button[name=open]`))
	check(`document.querySelectorAll(".file:not([hidden])").length`, "11", typeInto(".files input", "D 23"))
	check(`document.querySelector(":target:not([hidden])").dataset.path`, "bed 170.md", click(".attention a"))
}
