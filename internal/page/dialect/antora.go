package dialect

import (
	"cmp"
	"path"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

// antora has the rules of one component.
type antora struct {
	name string
	// modules is the component's folder of those.
	modules relpath.Repo
	// others has the same for each other component that the repository has in one version.
	others     map[string]relpath.Repo
	attributes map[string]string
	// hasPlaybook is false if the site is built elsewhere, with settings that are not known.
	hasPlaybook bool
}

// resourceID matches "version@component:module:family$path", of which all but the path may be left out.
var resourceID = page.NewPattern("", `^(?:([^@:$/]+)@)?(?:(?:([^@:$/]+):)?([^@:$/]*):)?(?:([a-z]+)\$)?`)

func openAntora(s *setup) []*Site {
	descriptor := s.load(s.marker)
	rules := antora{
		name: descriptor.get("name").text(), modules: s.home.Join("modules"), others: map[string]relpath.Repo{},
		attributes: map[string]string{"partialsdir": "partial$", "examplesdir": "example$", "env": "site", "env-site": "", "site-gen": "antora", "site-gen-antora": ""},
	}
	var playbook relpath.Repo
	for dir, isTop := s.home, false; playbook == "" && !isTop; dir = dir.Dir() {
		playbook = s.firstFile(dir, "antora-playbook.yml", "playbook.yml", "site.yml", "local-antora-playbook.yml")
		isTop = dir == "."
	}
	rules.hasPlaybook = s.load(playbook).get("content").exists()
	for _, settings := range [...]setting{s.load(playbook), descriptor} {
		for name, value := range settings.get("asciidoc", "attributes").members() {
			if !value.isFalse() && value.tag() != "!!null" {
				rules.attributes[strings.ToLower(strings.TrimSuffix(name, "@"))] = strings.TrimSuffix(value.text(), "@")
			}
		}
	}
	for _, other := range s.sightings {
		if other.marker.Base() != "antora.yml" || other.home == s.home {
			continue
		}
		name := s.load(other.marker).get("name").text()
		if _, isRepeat := rules.others[name]; isRepeat {
			rules.others[name] = ""
		} else {
			rules.others[name] = other.home.Join("modules")
		}
	}
	site := &Site{Folder: rules.modules, HasResourceIDs: true, rules: rules}
	site.Unpublished = s.filesWhere(rules.modules, func(file relpath.Repo) bool {
		_, _, name := rules.place(rules.modules, file)
		return strings.Contains("/"+name, "/_")
	})
	if s.marker != "" {
		site.Listings = []Listing{{Path: s.marker, Read: readAntoraNav}}
	}
	return []*Site{site}
}

func readAntoraNav(scan *page.Scan) {
	descriptor, _ := parseSettings(".yml", scan.Text) // doctor names a file that cannot be read
	descriptor.get("nav").eachScalar(func(entry setting) { entry.addEntry(scan, 0) })
}

// antoraAliases are the former paths of pages, from the top of the repository.
func antoraAliases() *Space { return &Space{name: "alias", isFormer: true} }

// place returns the module that holds a file or a folder, its family, and its path there.
func (a antora) place(modules, file relpath.Repo) (module, family, name string) {
	module, rest, _ := strings.Cut(within(modules, file), "/")
	family, name, _ = strings.Cut(strings.TrimPrefix(rest, "assets/"), "/")
	return module, strings.TrimSuffix(family, "s"), name
}

func (a antora) options(file relpath.Repo) page.Options {
	extend := func(scan *page.Scan) {
		_, family, _ := a.place(a.modules, file)
		scan.MayHaveMoreAnchors = family == "example"
		for alias := range strings.SplitSeq(field(scan, "page-aliases"), ",") {
			alias = strings.TrimSpace(alias)
			if starts := a.route(Source{Path: file}, page.Ref{Kind: page.Xref, Target: alias}).Starts; alias != "" && len(starts) > 0 {
				addAddresses(scan, antoraAliases(), path.Join("/", string(starts[0].Folder), strings.TrimPrefix(alias, starts[0].Prefix)))
			}
		}
	}
	_, isSet := a.attributes["idseparator"]
	return page.Options{Attributes: a.attributes, HasUnknownIDStyle: !a.hasPlaybook && !isSet, Extend: extend}
}

func (a antora) route(from Source, ref page.Ref) Route {
	module, family, name := a.place(a.modules, from.Path)
	switch {
	case ref.Kind == page.Entry:
		return Route{Starts: []Start{{Folder: a.modules.Dir()}}}
	case page.SyntaxOf(from.Path) == page.Markdown:
		return Route{Otherwise: Usual}
	case family == "example", ref.Kind != page.Xref && ref.Kind != page.Include, isAbsolute(ref.Target):
		return Route{Otherwise: Unknown}
	}
	usualFamily := "page"
	if ref.Has(page.Embed) {
		usualFamily = "image"
	}
	id, _ := resourceID.First(ref.Target)
	spell := func(file relpath.Repo) string {
		return a.spell(file, module, usualFamily, id.Text(3) != "" || ref.Kind == page.Include && id.Text(4) == "")
	}
	if ref.Kind == page.Include && id.Text(0) == "" {
		return Route{Starts: []Start{beside(from)}, Spell: spell}
	}
	modules := a.modules
	if component := id.Text(2); component != "" {
		module = "ROOT"
		if component != a.name {
			modules = a.others[component]
		}
	}
	if modules == "" || id.Text(1) != "" {
		return Route{Otherwise: Unknown}
	}
	home := modules.Join(cmp.Or(id.Text(3), module))
	folder := cmp.Or(id.Text(4), usualFamily) + "s"
	if strings.HasPrefix(ref.Target[id.End(0):], "./") {
		folder = path.Join(folder, path.Dir(name))
	}
	starts := []Start{
		{Prefix: id.Text(0), Folder: home.Join(folder), Endings: []string{".adoc"}, Within: home.Join(folder[:strings.IndexByte(folder+"/", '/')])},
		{Prefix: id.Text(0), Folder: home.Join("assets").Join(folder), Within: home.Join("assets")},
	}
	if !strings.Contains(ref.Target, "../") {
		starts = append(starts, Start{Prefix: id.Text(0), Space: antoraAliases(), Base: "/" + string(home.Join(folder))})
	}
	return Route{Starts: starts, Spell: spell}
}

// spell returns the resource id of a file, for a reference in a module.
func (a antora) spell(file relpath.Repo, from, usualFamily string, namesModule bool) string {
	modules := a.modules
	component := ""
	for name, other := range a.others {
		if other != "" && glob.Under(file, other) {
			modules = other
			component = name + ":"
		}
	}
	module, family, name := a.place(modules, file)
	if family != usualFamily {
		name = family + "$" + name
	}
	if module == from && component == "" && !namesModule {
		return name
	}
	return component + module + ":" + name
}
