package dialect

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

// docsPlugin is one instance of the plugin that serves docs.
type docsPlugin struct {
	// id is "" for the default one.
	id, path, route string
	sidebars        string
	lastVersion     string
	keepsNumbers    bool
	// versionPaths has those that the settings give.
	versionPaths map[string]string
}

func openDocusaurus(s *setup) []*Site {
	settings := literals(s.text(s.marker))
	shared := docusaurus{home: s.home, base: basePath(valueOf(settings, "baseUrl")), hasTrailingSlash: valueOf(settings, "trailingSlash") == "true"}
	for _, l := range settings {
		if l.key == "staticDirectories" {
			shared.static = append(shared.static, s.home.Join(l.text))
		}
	}
	if shared.static == nil {
		shared.static = []relpath.Repo{s.home.Join("static")}
	}
	var sites []*Site
	for _, plugin := range docsPlugins(settings) {
		sites = append(sites, plugin.open(s, shared)...)
	}
	blog := shared
	blog.content = s.home.Join("blog")
	pages := shared
	pages.content = s.home.Join("src/pages")
	pages.routes = []string{"/"}
	sites = append(sites, &Site{Folder: blog.content, ListsEveryPage: true, rules: blog}, &Site{Folder: pages.content, ListsEveryPage: true, rules: pages})

	urls := docusaurusURLs(shared, sites, settings)
	for _, site := range sites {
		site.HasExactAnchors = true
		site.URLs = urls
	}
	return sites
}

// docusaurusURLs returns what all the folders of a site share.
func docusaurusURLs(shared docusaurus, sites []*Site, settings []literal) URLs {
	urls := URLs{Owned: []string{}, Generated: []string{"/blog", "/search"}, HasNeighbours: shared.base != "/"}
	for _, folder := range shared.static {
		urls.Mounts = append(urls.Mounts, Mount{URL: "/", Folder: folder, Endings: []string{".html", "/index.html"}})
	}
	endings := strings.Fields(moduleEndings + " .md .mdx")
	endings = append(endings, withEndings("/index", moduleEndings+" .md .mdx")...)
	for _, site := range sites {
		rules := site.rules.(docusaurus)
		for _, route := range rules.routes {
			// A category's page has no file, and often has its folder's URL.
			urls.Mounts = append(urls.Mounts, Mount{URL: route, Folder: rules.content, Endings: endings, ListsFolders: rules.isDocs})
			if rules.isDocs {
				urls.Owned = append(urls.Owned, route)
				urls.Generated = append(urls.Generated, path.Join(route, "category"), path.Join(route, "tags"))
			}
		}
	}
	for _, l := range settings {
		isLocale := l.key == "locales" && l.inArray
		if isLocale || l.key == "routeBasePath" && l.outer == "blog" {
			urls.Generated = append(urls.Generated, path.Join("/", l.text))
		}
	}
	return urls
}

// docsPlugins returns the instances that the settings have, and always the default one.
func docsPlugins(settings []literal) []docsPlugin {
	byObject := map[int][]literal{}
	// An instance's settings follow the plugin's name in a pair.
	followsName := map[int]bool{}
	for i, l := range settings {
		if byObject[l.object] == nil {
			followsName[l.object] = i > 0 && strings.HasSuffix(settings[i-1].text, "content-docs")
		}
		byObject[l.object] = append(byObject[l.object], l)
	}
	plugins := []docsPlugin{{path: "docs", route: "docs"}}
	for _, object := range slices.Sorted(maps.Keys(byObject)) {
		own := byObject[object]
		plugin := docsPlugin{
			id: strings.TrimPrefix(valueOf(own, "id"), "default"), path: cmp.Or(pathIn(own, "path"), "docs"), route: "docs",
			sidebars: pathIn(own, "sidebarPath"), lastVersion: valueOf(own, "lastVersion"), keepsNumbers: valueOf(own, "numberPrefixParser") == "false",
		}
		if slices.ContainsFunc(own, func(l literal) bool { return l.key == "routeBasePath" }) {
			plugin.route = valueOf(own, "routeBasePath")
		}
		switch {
		case plugin.id != "" && followsName[object]:
			plugins = append(plugins, plugin)
		case followsName[object], own[0].outer == "docs" && (pathIn(own, "path")+plugin.sidebars != "" || plugin.route != "docs"):
			plugins[0] = plugin
		}
	}
	plugins[0].versionPaths = map[string]string{}
	for _, l := range settings {
		if l.key == "path" && l.isWhole && (l.outer == "current" || strings.ContainsAny(l.outer, "0123456789")) {
			plugins[0].versionPaths[l.outer] = l.text
		}
	}
	return plugins
}

// pathIn returns the path that a property has, also inside a call such as require.resolve.
func pathIn(literals []literal, key string) string {
	var parts []string
	for _, l := range literals {
		if l.key == key && l.text != "false" {
			parts = append(parts, l.text)
		}
	}
	return path.Join(parts...)
}

// open returns a site for the plugin's current docs, each older version, and each translation of those.
func (p docsPlugin) open(s *setup, rules docusaurus) []*Site {
	prefix := strings.TrimPrefix(p.id+"_", "_")
	rules.isDocs = true
	rules.keepsNumbers = p.keepsNumbers
	current := s.contentFolder(p.path)
	versions := s.load(s.home.Join(prefix + "versions.json")).texts()
	last := cmp.Or(p.lastVersion, append(versions, "current")[0])
	if !s.hasFolder(s.home.Join(prefix + "versioned_docs/version-" + last)) {
		last = "current" // a script may copy it there
	}
	var sites []*Site
	add := func(folder relpath.Repo, version string, sidebars relpath.Repo) {
		rules.content = folder
		rules.routes = p.routesOf(version, last)
		site := &Site{Folder: folder, ListsEveryPage: true, rules: rules}
		if folder != current {
			site.CurrentVersion = current
		}
		if sidebars != "" {
			site.Listings = []Listing{{Path: sidebars, Read: readSidebars}}
		}
		sites = append(append(sites, site), p.translations(s, site, version)...)
	}
	add(current, "current", s.firstFile(s.home, p.sidebars))
	for _, archive := range s.foldersIn(s.home) {
		if !strings.HasPrefix(archive.Base(), prefix+"versioned_docs") {
			continue
		}
		for _, folder := range s.foldersIn(archive) {
			add(folder, strings.TrimPrefix(folder.Base(), "version-"), s.firstFile(s.home, prefix+"versioned_sidebars/"+folder.Base()+"-sidebars.json"))
		}
	}
	return sites
}

func (p docsPlugin) routesOf(version, last string) []string {
	if own, isSet := p.versionPaths[version]; isSet {
		return []string{path.Join("/", p.route, own)}
	}
	named := path.Join("/", p.route, strings.Replace(version, "current", "next", 1))
	switch {
	case version != last:
		return []string{named}
	case version == "current" && p.lastVersion == "":
		return []string{path.Join("/", p.route), named}
	}
	return []string{path.Join("/", p.route)}
}

func (p docsPlugin) translations(s *setup, original *Site, version string) []*Site {
	if version != "current" {
		version = "version-" + version
	}
	var sites []*Site
	for _, locale := range s.foldersIn(s.home.Join("i18n")) {
		rules := original.rules.(docusaurus)
		rules.original = rules.content
		rules.content = locale.Join(strings.TrimSuffix("docusaurus-plugin-content-docs-"+p.id, "-")).Join(version)
		rules.routes = nil
		site := &Site{Folder: rules.content, ListsEveryPage: true, rules: rules}
		if original.CurrentVersion != "" {
			site.CurrentVersion = rules.content.Dir().Join("current")
		}
		sites = append(sites, site)
	}
	return sites
}

// readSidebars records the ids of docs: the items of a sidebar or a category, and the property "id".
func readSidebars(scan *page.Scan) {
	for _, l := range literals(scan.Text) {
		isItem := l.inArray && l.key != "" && l.key != "keywords"
		if l.isWhole && !l.inCall && l.outer != "customProps" && (isItem || l.key == "id") {
			l.addEntry(scan)
		}
	}
}
