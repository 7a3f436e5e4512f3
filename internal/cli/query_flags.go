package cli

import "wikitool/wiki"

// selection is the flags by which search and list choose and order pages.
type selection struct {
	filter       wiki.Filter
	similar      optionalString
	sort, in, at string
}

func (s *selection) flags() []flag {
	return []flag{
		listFlag(&s.filter.Types, "type", "NAME", "only pages of this type"),
		listFlag(&s.filter.Tags, "tag", "TAG", "only pages with this tag, or one nested under it"),
		listFlag(&s.filter.Paths, "path", "GLOB", "only pages under this folder or glob"),
		listFlag(&s.filter.Where, "where", "TEST", "only pages whose field passes: FIELD, !FIELD, or FIELD OP VALUE with = != < <= > >= ~; a date may be today or -60d"),
		listFlag(&s.filter.LinksTo, "links-to", "PAGE", "only pages that link to or cite this page, section or file"),
		listFlag(&s.filter.LinkedFrom, "linked-from", "PAGE", "only pages that this page or section links to or cites"),
		listFlag(&s.filter.Mentions, "mentions", "PAGE", "only pages that name this one without a link to it"),
		boolFlag(&s.filter.Unlinked, "unlinked", "only what nothing links to or cites"),
		optionalFlag(&s.similar, "similar", "PAGE", "only near duplicates of this page, best first"),
		stringFlag(&s.sort, "sort", "ORDER", "relevance, path, title, modified or a field; a leading - reverses it").
			withChoices(wiki.SortRelevance, wiki.SortPath, wiki.SortTitle, wiki.SortModified),
		stringFlag(&s.in, "in", "SCOPE", "pages (the default), sources, all or memory").
			withChoices(wiki.InPages, wiki.InSources, wiki.InAll, wiki.InMemory),
		atFlag(&s.at),
	}
}

// filterFor returns the filter, with each path that the shell would find turned into one from the root.
func (s *selection) filterFor(c *call) (wiki.Filter, error) {
	filter := s.filter
	for _, pages := range [][]string{filter.LinksTo, filter.LinkedFrom, filter.Mentions} {
		for i, typed := range pages {
			pages[i] = c.page(typed)
		}
	}
	if s.similar.given && s.similar.value == "" {
		return filter, c.usageError("--similar needs a page")
	}
	filter.Similar = c.page(s.similar.value)
	return filter, nil
}

func atFlag(field *string) flag {
	return stringFlag(field, "at", "REV", "the wiki as it was at a revision, a date, or a span ago such as 7d")
}

// windowFlags page through a list. The help words the default limit as given.
func windowFlags(window *wiki.Window, defaultLimit string) []flag {
	return []flag{
		intFlag(&window.Limit, "limit", "show at most N ("+defaultLimit+", and with 0)"),
		intFlag(&window.Offset, "offset", "skip the first N"),
	}
}
