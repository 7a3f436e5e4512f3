//go:build sites && unix

package e2e

import (
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"wikitool/internal/dev/sandbox"
)

// generator builds a site from the current folder. In its command, OUT stands for the folder to build in.
type generator struct {
	dialect, command string
	// base is the path at which the tiny site is served.
	base string
	// isOptional is true for those that are run only if they are installed.
	isOptional bool
}

func TestRealGeneratorsAgreeWithTheTinySites(t *testing.T) {
	t.Parallel()
	for _, g := range []generator{
		{dialect: "mkdocs", command: "mkdocs build --strict --site-dir OUT", base: "/harbour/"},
		{dialect: "hugo", command: "hugo build --noBuildLock --destination OUT", base: "/"},
		{dialect: "mdbook", command: "mdbook build --dest-dir OUT", base: "/book/"},
		{dialect: "jekyll", command: "jekyll build --disable-disk-cache --destination OUT", base: "/harbour/", isOptional: true},
		{dialect: "vitepress", command: "vitepress build docs --outDir OUT", base: "/", isOptional: true},
		{dialect: "docusaurus", command: "docusaurus build --no-minify --out-dir OUT", base: "/", isOptional: true},
		{dialect: "antora", command: "antora --log-failure-level warn --to-dir OUT antora-playbook.yml", base: "/", isOptional: true},
	} {
		t.Run(g.dialect, func(t *testing.T) {
			t.Parallel()
			program, err := exec.LookPath(strings.Fields(g.command)[0])
			if err != nil && g.isOptional {
				t.Skip(err)
			} else if err != nil {
				t.Fatal(err)
			}
			site := readTinySite(t, g.dialect)
			site.files[".gitignore"] = "node_modules\n.docusaurus\n"
			site.check(t, func(d sandbox.Dir) []string {
				// A site finds its theme's packages only in a folder above it.
				if modules := filepath.Dir(filepath.Dir(program)); filepath.Base(modules) == "node_modules" {
					_ = os.Symlink(modules, d.Join("node_modules")) // it is there after the first build
				}
				return g.deadLinks(d, program, t.TempDir())
			})
		})
	}
}

// deadLinks builds the site, and returns the generator's complaint, or else the links that a browser could not follow.
func (g generator) deadLinks(d sandbox.Dir, program, out string) []string {
	res := d.Run(program, strings.Fields(strings.Replace(g.command, "OUT", out, 1))[1:]...)
	// mdBook reports a missing include, and goes on.
	if res.Code != 0 || regexp.MustCompile(`\bERROR\b`).MatchString(res.Stderr) {
		return []string{res.String()}
	}
	built := os.DirFS(out)
	pages := map[string]builtPage{}
	d.Must(fs.WalkDir(built, ".", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".html" && name != "404.html" {
			pages[name] = readBuiltPage(d, filepath.Join(out, name))
		}
		return err
	}))
	var dead []string
	for name, p := range pages {
		own := &url.URL{Path: g.base + name}
		for _, link := range p.links {
			target, err := own.Parse(link)
			if err != nil || name == "print.html" {
				continue
			}
			file, isInside := strings.CutPrefix(target.Path, g.base)
			if target.Host != "" && target.Host != "example.org" || !isInside || target.Opaque != "" {
				continue
			}
			file = servedFile(built, file)
			if file == "" || target.Fragment != "" && !pages[file].ids[target.Fragment] {
				dead = append(dead, name+": "+link)
			}
		}
	}
	return dead
}

// servedFile returns what a host of static files answers a path with, or "".
func servedFile(built fs.FS, name string) string {
	for _, file := range []string{name, path.Join(name, "index.html"), name + ".html"} {
		if info, err := fs.Stat(built, file); err == nil && !info.IsDir() {
			return file
		}
	}
	return ""
}

type builtPage struct {
	links []string
	ids   map[string]bool
}

func readBuiltPage(d sandbox.Dir, name string) builtPage {
	f, err := os.Open(name)
	d.Must(err)
	defer f.Close()
	doc, err := html.Parse(f)
	d.Must(err)
	p := builtPage{ids: map[string]bool{}}
	for node := range doc.Descendants() {
		for _, a := range node.Attr {
			switch {
			case a.Key == "id":
				p.ids[a.Val] = true
			case node.Data == "a" && a.Key == "href", node.Data == "img" && a.Key == "src", a.Key == "poster":
				p.links = append(p.links, a.Val)
			case a.Key == "srcset":
				for candidate := range strings.SplitSeq(a.Val, ", ") {
					p.links = append(p.links, strings.Fields(candidate)[0])
				}
			}
		}
	}
	return p
}
