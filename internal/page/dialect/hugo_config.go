package dialect

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"wikitool/internal/text/relpath"
)

func hugoMarkers() []string {
	var markers []string
	for _, name := range [...]string{"hugo", "config/_default/hugo", "config/_default/config", "config"} {
		markers = append(markers, withEndings(name, dataEndings)...)
	}
	return markers
}

// hugoSettings are spread over the site's main file and the folder config/_default.
type hugoSettings struct {
	*setup
	main []setting
}

func (h hugoSettings) get(key string) setting {
	for _, file := range h.main {
		if value := file.get(key); value.exists() {
			return value
		}
	}
	own := h.load(h.firstFile(h.home.Join("config/_default"), withEndings(key, dataEndings)...))
	return cmp.Or(own.get(key), own)
}

func openHugo(s *setup) []*Site {
	// Many programs have a "config.toml". It is Hugo's if there is content beside it, and it has a base URL.
	mayBeAnothers := s.marker.Dir() == s.home && strings.HasPrefix(s.marker.Base(), "config.")
	if mayBeAnothers && !s.hasFolder(s.home.Join("content")) {
		return nil
	}
	settings := hugoSettings{setup: s, main: []setting{s.load(s.marker)}}
	inFolder := slices.Concat(withEndings("hugo", dataEndings), withEndings("config", dataEndings))
	settings.main = append(settings.main, s.load(s.firstFile(s.home.Join("config/_default"), inFolder...)))
	if mayBeAnothers && !settings.get("baseURL").exists() {
		return nil
	}
	parser := settings.get("markup").get("goldmark", "parser")
	typographer := settings.get("markup").get("goldmark", "extensions", "typographer")
	rules := hugo{
		assets:           s.home.Join("assets"),
		base:             basePath(settings.get("baseURL").text()),
		defaultLanguage:  strings.ToLower(cmp.Or(settings.get("defaultContentLanguage").text(), "en")),
		defaultHasPrefix: settings.get("defaultContentLanguageInSubdir").isTrue(),
		keepsCase:        settings.get("disablePathToLower").isTrue(),
		hasUglyURLs:      settings.get("uglyURLs").isTrue(),
		termsAreAnchors:  parser.get("autoDefinitionTermID").isTrue(),
		hasTypographer:   !typographer.isFalse() && !typographer.get("disable").isTrue(),
		hasTheme:         settings.get("theme").exists() || settings.get("module").get("imports").exists(),
	}
	for language := range settings.get("languages").members() {
		rules.languages = append(rules.languages, strings.ToLower(language))
	}
	// Hugo's own hook is on in a site with several languages.
	rules.mayHaveHooks = rules.hasTheme || len(rules.languages) > 1 || settings.get("markup").get("goldmark", "renderHooks").exists()
	for file := range s.filesUnder(s.home.Join("layouts")) {
		rules.mayHaveHooks = rules.mayHaveHooks || strings.HasPrefix(file.Base(), "render-link") || strings.HasPrefix(file.Base(), "render-image")
	}
	folders := settings.contentFolders(rules.defaultLanguage)
	urls := settings.urls(rules, folders)
	anchors := cmp.Or(parser.get("autoIDType").text(), parser.get("autoHeadingIDType").text(), "github")
	var sites []*Site
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		rules.content = folder
		rules.language = folders[folder]
		site := &Site{Folder: folder, HasExactAnchors: anchors == "github", ListsEveryPage: true, URLs: urls, rules: rules}
		site.Unpublished = bundledPages(s, rules)
		sites = append(sites, site)
	}
	return append(sites, templateFolders(s.home, "archetypes", "layouts", "themes")...)
}

// bundledPages returns the pages below a folder that has an index.md. They are that page's resources, and have no URL.
func bundledPages(s *setup, rules hugo) []relpath.Repo {
	isIndex := func(file relpath.Repo) bool {
		_, stem := rules.identify(file)
		return strings.HasSuffix(stem, "/index")
	}
	pages := s.filesWhere(rules.content, isPage)
	isBundle := map[relpath.Repo]bool{}
	for _, file := range pages {
		if strings.Contains(string(file), "/index.") && isIndex(file) && file.Dir() != rules.content {
			isBundle[file.Dir()] = true
		}
	}
	if len(isBundle) == 0 {
		return nil
	}
	return slices.DeleteFunc(pages, func(file relpath.Repo) bool {
		dir := file.Dir()
		if isBundle[dir] && isIndex(file) {
			dir = dir.Dir()
		}
		for dir != "." && !isBundle[dir] {
			dir = dir.Dir()
		}
		return dir == "."
	})
}

// contentFolders returns the language of each.
func (h hugoSettings) contentFolders(defaultLanguage string) map[relpath.Repo]string {
	folders := map[relpath.Repo]string{}
	for language, settings := range h.get("languages").members() {
		if folder := settings.get("contentDir").text(); folder != "" {
			folders[h.home.Join(folder)] = strings.ToLower(language)
		}
	}
	for _, mount := range h.get("module").get("mounts").members() {
		if mount.get("target").text() == "content" {
			languages := append(mount.get("lang").texts(), mount.get("sites", "matrix", "languages").texts()...)
			folders[h.home.Join(mount.get("source").text())] = strings.ToLower(append(languages, defaultLanguage)[0])
		}
	}
	if main := h.contentFolder(cmp.Or(h.get("contentDir").text(), "content")); !slices.Contains(slices.Collect(maps.Values(folders)), defaultLanguage) {
		folders[main] = defaultLanguage
	}
	return folders
}

func (h hugoSettings) urls(rules hugo, folders map[relpath.Repo]string) URLs {
	urls := URLs{Mounts: []Mount{{URL: "/", Folder: h.home.Join("static"), Endings: []string{"/index.html"}}}, HasNeighbours: rules.base != "/"}
	generated := []string{"tags", "categories", "404.html"}
	for _, plural := range h.get("taxonomies").members() {
		generated = append(generated, plural.text())
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		prefix := "/" + folders[folder]
		if folders[folder] == rules.defaultLanguage && !rules.defaultHasPrefix {
			prefix = "/"
		}
		urls.Mounts = append(urls.Mounts, h.contentMounts(rules, folder, prefix)...)
		for _, name := range generated {
			urls.Generated = append(urls.Generated, path.Join(prefix, name))
		}
		for file := range h.filesUnder(folder) {
			if strings.HasSuffix(string(file), "/_content.gotmpl") {
				urls.Generated = append(urls.Generated, path.Join(prefix, within(folder, file.Dir())))
			}
		}
	}
	// With patterns for permalinks, or content from elsewhere, any URL may be a page's.
	isOpen := h.get("permalinks").exists()
	h.get("module").eachScalar(func(value setting) {
		isOpen = isOpen || strings.HasPrefix(value.text(), "content/") && folders[h.home.Join(value.text())] == ""
	})
	if isOpen {
		urls.Owned = []string{}
	}
	return urls
}

// contentMounts returns a mount for each section whose URL is not its name, and then one for the whole folder of content.
func (h hugoSettings) contentMounts(rules hugo, folder relpath.Repo, prefix string) []Mount {
	mount := func(url string, folder relpath.Repo) Mount {
		return Mount{URL: url, Folder: folder, Endings: []string{".md", ".html", "/index.md", "/_index.md"}, ListsFolders: true, HasBundles: true}
	}
	var mounts []Mount
	for _, section := range h.foldersIn(folder) {
		if name := rules.urlOf(section.Base()); name != section.Base() && len(h.filesWhere(section, isPage)) > 0 {
			mounts = append(mounts, mount(path.Join(prefix, name), section))
		}
	}
	return append(mounts, mount(prefix, folder))
}
