package links

import (
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/page/dialect"
	"wikitool/internal/text/relpath"
)

// excuse returns Broken for a reference that has no target, unless the settings or a .gitignore say that this is as it should be.
// The places are those where its route has looked.
func (r *Resolver) excuse(from relpath.Wiki, ref page.Ref, route siteRoute, places []relpath.Wiki) Target {
	if r.targets.Config.Links.Ignores(from, ref) {
		return Target{Match: Unchecked}
	}
	if r.targets.Ignored == nil || r.targets.Ignored().IsEmpty() {
		return Target{Match: Broken}
	}
	if route.Otherwise == dialect.Usual {
		if t := r.amongIgnored().byUsualRules(from, ref); t.Found() && t.File != "." {
			t.IsIgnored = true
			return t
		}
		places = r.usualPlaces(from, ref)
	}
	for _, file := range places {
		if r.targets.Ignored().Covers(file) {
			return Target{Match: Exact, File: file, IsIgnored: true}
		}
	}
	return Target{Match: Broken}
}

// usualPlaces returns the paths that a reference spells out. A name alone could be in any folder, so those are not tried.
func (r *Resolver) usualPlaces(from relpath.Wiki, ref page.Ref) []relpath.Wiki {
	settings := r.targets.Config.Links
	beside := from.Dir().Join(ref.Target)
	fromRoot := relpath.Wiki(".").Join(ref.Target)
	var places []relpath.Wiki
	switch isAbsolute := strings.HasPrefix(ref.Target, "/"); {
	case isAbsolute && settings.SiteRoot != "":
		places = append(places, settings.SiteRoot.Join(strings.TrimPrefix(ref.Target, settings.SitePrefix)))
	case isAbsolute:
		places = append(places, fromRoot)
	case ref.Dir != "":
		places = append(places, ref.Dir.Join(ref.Target))
	case isRelative(ref.Target), ref.Kind != page.Wikilink && ref.Kind != page.Source:
		places = append(places, beside)
	default:
		places = append(places, fromRoot, beside)
	}
	if isAttachment := page.MediaType(ref.Target) != "" && !strings.Contains(ref.Target, "/"); ref.Kind == page.Source || isAttachment && ref.Kind == page.Wikilink {
		for _, folder := range r.targets.Config.Sources {
			places = append(places, folder.Join(ref.Target))
		}
	}
	if fromRoot.Ext() != "" {
		return places
	}
	// A wikilink never names a folder, such as an ignored "build".
	var pages []relpath.Wiki
	for _, place := range places {
		pages = append(pages, place+".md")
	}
	if ref.Kind == page.Wikilink {
		return pages
	}
	return append(places, pages...)
}
