// Package dialect knows how each kind of docs site or wiki reads its pages, and runs none of their code.
//
// [Recognise] finds the [Sites] of a repository by their own files. A [Site] gives the parsers their
// options for a page, and the resolver a [Route] for each reference. It looks at no file after that.
//
// To add a dialect, write a file with its rules and a func(*setup) []*Site, and give it a row in
// [table]. The file vitepress.go is a typical one, and dendron.go a short one.
package dialect

import "strings"

// Name is how the configuration names a dialect.
type Name string

// None switches dialects off in a folder.
const None Name = "none"

type dialect struct {
	name  Name
	title string
	// markers are the files by which a site is known, from its home folder. One that ends in a slash is a folder.
	markers []string
	// repeatsMarker is true if the folders below the home may have the marker too.
	repeatsMarker bool
	// writesWikilinks marks an editor. A site that is written in one keeps its wikilinks.
	writesWikilinks bool
	// open reads the site's settings, and returns a Site for each folder that has rules of its own.
	open func(*setup) []*Site
}

// table lists the dialects. Where two claim one folder, the earlier governs it.
func table() []dialect {
	return []dialect{
		{name: "mkdocs", title: "MkDocs", markers: []string{"mkdocs.yml", "mkdocs.yaml"}, open: openMkDocs},
		{name: "docusaurus", title: "Docusaurus", markers: withEndings("docusaurus.config", scriptEndings), open: openDocusaurus},
		{name: "hugo", title: "Hugo", markers: hugoMarkers(), open: openHugo},
		{name: "mdbook", title: "mdBook", markers: []string{"book.toml"}, open: openMdBook},
		{name: "vitepress", title: "VitePress", markers: []string{".vitepress/"}, open: openVitePress},
		{name: "antora", title: "Antora", markers: []string{"antora.yml"}, open: openAntora},
		{name: "dendron", title: "Dendron", markers: []string{"dendron.yml"}, open: openDendron, writesWikilinks: true},
		{name: "logseq", title: "Logseq", markers: []string{"logseq/config.edn"}, open: openLogseq, writesWikilinks: true},
		{name: "foam", title: "Foam", markers: []string{".foam/"}, open: openFoam, writesWikilinks: true},
		{name: "jekyll", title: "Jekyll", markers: []string{"_config.yml", "_config.yaml"}, open: openJekyll},
		{name: "obsidian", title: "Obsidian", markers: []string{".obsidian/"}, open: openObsidian, writesWikilinks: true},
		{name: gitHubWiki, title: "GitHub wiki", markers: []string{"_Sidebar.md"}, repeatsMarker: true, open: openGitHubWiki},
		{name: "azure-devops", title: "Azure DevOps", markers: []string{".order"}, repeatsMarker: true, open: openAzure},
	}
}

// Names returns the values that links.dialect may have.
func Names() []Name {
	var names []Name
	for _, d := range table() {
		names = append(names, d.name)
	}
	return append(names, None)
}

// The extensions of files that hold settings, with spaces between.
const (
	scriptEndings = ".js .ts .mjs .mts .cjs .cts"
	dataEndings   = ".toml .yaml .yml .json"
)

func withEndings(name, endings string) []string {
	var names []string
	for ending := range strings.FieldsSeq(endings) {
		names = append(names, name+ending)
	}
	return names
}
