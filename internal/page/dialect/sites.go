package dialect

import (
	"fmt"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

// Sites are all those of a wiki. A nil *Sites has none. It is safe for concurrent use.
type Sites struct {
	prefix    relpath.Repo
	all       []*Site
	byFolder  map[relpath.Repo]*Site
	byListing map[relpath.Repo]*Site
}

func newSites(prefix relpath.Repo, all []*Site) *Sites {
	sites := &Sites{prefix: prefix, byFolder: map[relpath.Repo]*Site{}, byListing: map[relpath.Repo]*Site{}}
	for _, site := range all {
		// Where a folder has two sites of different kinds, the second still has its listings.
		first := sites.byFolder[site.Folder]
		if first == nil {
			sites.byFolder[site.Folder] = site
		}
		if site.Dialect == None || first != nil && first.Dialect == site.Dialect {
			continue
		}
		sites.all = append(sites.all, site)
		for _, listing := range site.Listings {
			if sites.byListing[listing.Path] == nil {
				sites.byListing[listing.Path] = site
			}
		}
	}
	if len(sites.all) == 0 {
		return nil
	}
	return sites
}

// All returns the sites, in the order of the dialects. The result must not be changed.
func (s *Sites) All() []*Site {
	if s == nil {
		return nil
	}
	return s.all
}

// Of returns the site that governs a page or a listing, or nil. That is the one with the nearest folder above it.
func (s *Sites) Of(file relpath.Wiki) *Site {
	if s == nil {
		return nil
	}
	name := s.RepoPath(file)
	site := s.byListing[name]
	for dir := name; site == nil && dir != "."; {
		dir = dir.Dir()
		site = s.byFolder[dir]
	}
	if site == nil || site.Dialect == None {
		return nil
	}
	return site
}

// RepoPath turns a path from the wiki's root into one from the top.
func (s *Sites) RepoPath(file relpath.Wiki) relpath.Repo { return s.prefix.Join(string(file)) }

// WikiPath is the reverse of RepoPath.
func (s *Sites) WikiPath(file relpath.Repo) relpath.Wiki {
	return relpath.Wiki(relpath.Relative(string(s.prefix.Join(".")), string(file)))
}

// Options returns those with which a page is parsed.
func (s *Sites) Options(file relpath.Wiki) page.Options {
	site := s.Of(file)
	if site == nil {
		return page.Options{}
	}
	opts := site.rules.options(s.RepoPath(file))
	opts.MediaInHTML = true
	if !site.keepsWikilinks {
		opts.Comments = page.NoComments // only a site that is written in an editor has them
	}
	if opts.Wikilinks == page.NoWikilinks && site.keepsWikilinks {
		opts.Wikilinks = page.TargetFirst
	}
	if site.HasResourceIDs {
		opts.LocateInclude = s.locateInclude
	}
	return opts
}

// locateInclude returns the file at the first start of an include's route.
func (s *Sites) locateInclude(from relpath.Wiki, target string) relpath.Wiki {
	route := Route{Otherwise: Usual}
	if site := s.Of(from); site != nil {
		route = site.Route(Source{Path: s.RepoPath(from)}, page.Ref{Kind: page.Include, Target: target})
	}
	switch {
	case len(route.Starts) > 0:
		start := route.Starts[0]
		return s.WikiPath(start.Folder.Join(strings.TrimPrefix(target, start.Prefix)))
	case route.Otherwise == Usual:
		return from.Dir().Join(target)
	}
	return ""
}

// Digest covers all of the site's settings that Options depends on. It is 0 for a page outside any site.
func (s *Sites) Digest(file relpath.Wiki) int {
	site := s.Of(file)
	switch {
	case site == nil:
		return 0
	case site.keepsWikilinks:
		return site.digest<<1 + 1
	}
	return site.digest << 1
}

// Signature covers all that decides where a link leads.
func (s *Sites) Signature() string {
	if s == nil {
		return ""
	}
	var b strings.Builder
	for _, site := range s.all {
		fmt.Fprintln(&b, site.Home, site.Folder, site.digest, site.keepsWikilinks, site.HasExactAnchors, site.ListsEveryPage, site.URLs, site.Unpublished)
	}
	return b.String()
}
