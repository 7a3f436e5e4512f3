package dialect

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"wikitool/internal/page"
	"wikitool/internal/page/markdown"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// files holds texts by their paths from the top.
type files map[relpath.Repo]string

func (f files) recognise(prefix relpath.Repo, choices ...Choice) *Sites {
	all := slices.Sorted(maps.Keys(f))
	repo := Repository{Prefix: prefix, AllFiles: func() []relpath.Repo { return all }}
	for _, file := range all {
		if inside, ok := strings.CutPrefix(string(file), string(prefix)); ok {
			repo.Files = append(repo.Files, relpath.Wiki(inside))
		}
	}
	repo.HasAbove = func(file relpath.Repo) bool {
		return slices.Contains(all, file) || len(startingWith(all, string(file)+"/")) > 0
	}
	repo.Read = func(file relpath.Repo) (string, error) {
		if text, ok := f[file]; ok {
			return text, nil
		}
		return "", fs.ErrNotExist
	}
	return Recognise(repo, choices)
}

func TestWhichDialectGovernsAPage(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		files   files
		prefix  relpath.Repo
		choices []Choice
		want    map[relpath.Wiki]Name
	}{
		"no marker": {files: files{"docs/a.md": ""}, want: map[relpath.Wiki]Name{"docs/a.md": ""}},
		"several sites": {
			files: files{"mkdocs.yml": "docs_dir: manual", "manual/a.md": "", "manual/book/book.toml": "", "manual/book/src/a.md": "", "a.md": ""},
			want:  map[relpath.Wiki]Name{"manual/a.md": "mkdocs", "manual/book/src/a.md": "mdbook", "a.md": ""},
		},
		"a workflow, and another program's settings": {
			files: files{".github/hugo.yml": "", ".github/content/a.md": "", "config.toml": "base_url = 'x'", "content/a.md": "", "my-mkdocs.yml": "", "docs/a.md": ""},
			want:  map[relpath.Wiki]Name{".github/content/a.md": "", "content/a.md": "", "docs/a.md": ""},
		},
		"Hugo's older files": {
			files: files{"a/config.toml": "baseURL = '/'", "a/content/a.md": "", "b/config/_default/config.yaml": "contentDir: text", "b/text/a.md": ""},
			want:  map[relpath.Wiki]Name{"a/content/a.md": "hugo", "b/text/a.md": "hugo"},
		},
		"settings that cannot be read leave the defaults": {
			files: files{"mkdocs.yml": "nav: [", "docs/a.md": ""}, want: map[relpath.Wiki]Name{"docs/a.md": "mkdocs"},
		},
		"a marker above the root": {
			files: files{"mkdocs.yml": "", "docs/a.md": ""}, prefix: "docs/", want: map[relpath.Wiki]Name{"a.md": "mkdocs"},
		},
		"a marker above a root that is no part of the site": {
			files: files{"mkdocs.yml": "", "docs/a.md": "", "wiki/a.md": ""}, prefix: "wiki/", want: map[relpath.Wiki]Name{"a.md": ""},
		},
		"docs beside the site": {
			files: files{"site/docusaurus.config.ts": "export default { presets: [['classic', { docs: { path: '../docs' } }]] }", "docs/a.md": ""},
			want:  map[relpath.Wiki]Name{"docs/a.md": "docusaurus"},
		},
		"switched off": {
			files: files{"mkdocs.yml": "", "docs/a.md": ""}, choices: []Choice{{Folder: ".", Dialect: None}}, want: map[relpath.Wiki]Name{"docs/a.md": ""},
		},
		"switched off in one folder": {
			files: files{"_config.yml": "", "a.md": "", "notes/a.md": ""}, choices: []Choice{{Folder: "notes", Dialect: None}},
			want: map[relpath.Wiki]Name{"a.md": "jekyll", "notes/a.md": ""},
		},
		"chosen with no marker": {
			files: files{"_config.yml": "", "a.md": ""}, choices: []Choice{{Folder: ".", Dialect: "mkdocs"}}, want: map[relpath.Wiki]Name{"a.md": "mkdocs"},
		},
		"chosen among markers": {
			files: files{"_config.yml": "", "hugo.toml": "", "content/a.md": "", "a.md": ""}, choices: []Choice{{Folder: ".", Dialect: "hugo"}},
			want: map[relpath.Wiki]Name{"content/a.md": "hugo", "a.md": ""},
		},
	} {
		sites := c.files.recognise(c.prefix, c.choices...)
		for file, want := range c.want {
			var got Name
			if site := sites.Of(file); site != nil {
				got = site.Dialect
			}
			if got != want {
				t.Errorf("%s: %s is read as %q, want %q", name, file, got, want)
			}
		}
	}
}

func TestASiteThatIsWrittenInObsidianKeepsItsWikilinks(t *testing.T) {
	t.Parallel()
	site := files{"hugo.toml": "", "content/a.md": ""}
	if got := site.recognise("").Options("content/a.md").Wikilinks; got != page.NoWikilinks {
		t.Errorf("Hugo alone: %v", got)
	}
	site["content/.obsidian/app.json"] = "{}"
	if got := site.recognise("").Options("content/a.md").Wikilinks; got != page.TargetFirst {
		t.Errorf("with a vault: %v", got)
	}
}

// The expected URLs follow each generator's manual.
func TestWhereAPageIsServed(t *testing.T) {
	t.Parallel()
	const languages = "defaultContentLanguage = 'en'\n[languages.en]\n[languages.fr]\n"
	const instances = `export default {
  presets: [['classic', { docs: { routeBasePath: '/', versions: { current: { path: 'dev' } } }, blog: { path: 'news' } }]],
  plugins: [['@docusaurus/plugin-content-docs', { id: 'api', path: 'reference', routeBasePath: 'api' }]],
}`
	for _, c := range []struct {
		marker   relpath.Repo
		settings string
		file     relpath.Wiki
		text     string
		want     string
	}{
		{"mkdocs.yml", "", "docs/a/b.md", "", "/a/b/"},
		{"mkdocs.yml", "use_directory_urls: false", "docs/a/b.md", "", "/a/b"},
		{"mkdocs.yml", "x: &dir text\r\ndocs_dir: *dir\r\n", "text/a/README.md", "", "/a/"},
		{"hugo.toml", "", "content/A b/C.md", "", "/a-b/c/"},
		{"hugo.toml", "uglyURLs = true", "content/a/b.md", "", "/a/b"},
		{"hugo.toml", "", "content/a/b.md", "+++\nurl = 'x/y'\n+++\n", "/x/y/"},
		{"hugo.toml", languages, "content/a/b.fr.md", "", "/fr/a/b/"},
		{"hugo.toml", languages + "contentDir = 'content/french'", "content/french/a/_index.md", "", "/fr/a/"},
		{"docusaurus.config.js", "", "docs/02-a/03-b.md", "", "/docs/a/b"},
		{"docusaurus.config.js", "", "docs/2021-01-b.md", "", "/docs/2021-01-b"},
		{"docusaurus.config.js", "", "docs/a/a.md", "", "/docs/a/"},
		{"docusaurus.config.js", "", "docs/a/b.md", "---\nslug: ../c\n---\n", "/docs/c"},
		{"docusaurus.config.js", instances, "docs/a.md", "", "/dev/a"},
		{"docusaurus.config.js", instances, "reference/a.md", "", "/api/a"},
		{".vitepress/config.ts", "export default { srcDir: './src', rewrites: { 'en/:rest*': ':rest*' } }", "src/en/a/index.md", "", "/a/"},
		{"_config.yml", "", "a/b.md", "", "/a/b"},
	} {
		sites := files{c.marker: c.settings, relpath.Repo(c.file): c.text}.recognise("")
		p := markdown.Parse(c.file, c.text, sites.Options(c.file))
		if got := URLIn(p.Addresses); got != c.want {
			t.Errorf("%s with %q: %s is at %q, want %q", c.marker, c.settings, c.file, got, c.want)
		}
	}
}

func TestWhatABuildLeavesOut(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		marker      relpath.Repo
		settings    string
		file        relpath.Repo
		isPublished bool
	}{
		{"mkdocs.yml", "", "docs/templates/a.md", false},
		{"mkdocs.yml", "", "docs/guide/templates/a.md", true},
		{"mkdocs.yml", "", "docs/.assets/a.png", false},
		{"mkdocs.yml", "exclude_docs: '!.assets'", "docs/.assets/a.png", true},
		{"_config.yml", "", "_posts/launch.md", false},
		{"_config.yml", "", "news/_posts/2020-01-31-launch.md", true},
	} {
		site := files{c.marker: c.settings, c.file: ""}.recognise("").Of(relpath.Wiki(c.file))
		if got := site.Publishes(c.file); got != c.isPublished {
			t.Errorf("%s with %q: publishes %s is %v", c.marker, c.settings, c.file, got)
		}
	}
}

func TestTitlesThatASiteGives(t *testing.T) {
	t.Parallel()
	sites := files{"book/book.toml": "", "book/src/SUMMARY.md": "- [The `Vec` type](./a%20b.md)\n", "graph/logseq/config.edn": ""}.recognise("")
	for _, c := range []struct {
		file       relpath.Wiki
		text, want string
	}{
		{"book/src/a b.md", "## Vectors\n", "The Vec type"},
		{"book/src/other.md", "# Its own\n", "Its own"},
		{"graph/pages/Boats___Why%3F.md", "- text\n", "Boats/Why?"},
		{"graph/pages/dues.md", "title:: Harbour dues\r\n\r\n- text\r\n", "Harbour dues"},
	} {
		if got := markdown.Parse(c.file, c.text, sites.Options(c.file)).Title; got != c.want {
			t.Errorf("%s: got %q, want %q", c.file, got, c.want)
		}
	}
}

// FuzzAPageInEachDialect holds every reference to its text, since a move writes there.
func FuzzAPageInEachDialect(f *testing.F) {
	f.Add("---\nup: '[[a#b,1:#c]]'\n---\n[[a]] [[b|c#d:#e]]\n\n[a]: a.md\n\n!!! note\n\n\t- [x]([[y]]) {{< relref \"a#b\" >}}#c\n")
	f.Add("import A from './a'\n<div markdown>\n## H\n    ```\n</div>\n\nterm\n: x\n\n--8<--\na.md:1\n--8<--\n<<< @/a\n{% link a %}#b ![](a =1x)\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range Names() {
			site := files{"mkdocs.yml": "markdown_extensions: [pymdownx.snippets, attr_list]", "docs/a.md": "", "content/a.md": ""}
			sites := site.recognise("", Choice{Folder: ".", Dialect: name})
			for _, file := range []relpath.Wiki{"docs/a.md", "content/a.md"} {
				opts := sites.Options(file)
				for _, ref := range markdown.Parse(file, text, opts).Refs {
					if ref.Start < 0 || ref.Start > ref.End || ref.End > len(text) {
						t.Fatalf("%s: %+v lies outside the text", name, ref)
					}
				}
				if _, err := markdown.Render(page.Standalone(markdown.Parse(file, text, opts), text), "", opts); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}

func FuzzASitesSettings(f *testing.F) {
	f.Add("nav: &a [a.md, *a, {b: 'c.md'}]\nplugins: [blog, {redirects: {redirect_maps: {a.md: b.md}}}]\n")
	f.Add("export default { docs: { path: `a`, sidebarPath: f('b') }, rewrites: { 'a/:b': ':b' }, x: ['a', { id: \"b\" }] }")
	f.Fuzz(func(t *testing.T, text string) {
		site := files{"docs/a.md": "", "content/a.md": "", "src/a.md": "", "modules/a.adoc": "", "a.canvas": text, ".obsidian/a": "", ".vitepress/config.js": text}
		for _, d := range table() {
			site[relpath.Repo(d.markers[0]).Join(".")] = text
		}
		for _, s := range site.recognise("").All() {
			for _, listing := range s.Listings {
				scan := &page.Scan{Page: &page.Page{}, Text: text, Lines: textfile.NewLines(text)}
				listing.Read(scan)
				for _, ref := range scan.Refs {
					if ref.Start < 0 || ref.Start > ref.End || ref.End > len(text) {
						t.Fatalf("%s: %+v lies outside the text", listing.Path, ref)
					}
				}
			}
		}
	})
}
