package cli

import "wikitool/wiki"

// selection is the flags by which search and list choose and order pages.
type selection struct {
	filter       wiki.Filter
	sort, in, at string
}

func (s *selection) flags() []flag {
	return []flag{
		listFlag(&s.filter.Types, "type", "NAME", "only pages of this type"),
		listFlag(&s.filter.Tags, "tag", "TAG", "only pages with this tag, or one nested under it"),
		listFlag(&s.filter.Paths, "path", "GLOB", "only pages under this folder or glob"),
		listFlag(&s.filter.Where, "where", "TEST", "only pages whose field passes: FIELD, !FIELD, or FIELD OP VALUE with = != < <= > >= ~"),
		stringFlag(&s.sort, "sort", "ORDER", "relevance, path, title, modified or a field; a leading - reverses it").
			withChoices(wiki.SortRelevance, wiki.SortPath, wiki.SortTitle, wiki.SortModified),
		stringFlag(&s.in, "in", "SCOPE", "pages (the default), sources, all or memory").
			withChoices(wiki.InPages, wiki.InSources, wiki.InAll, wiki.InMemory),
		atFlag(&s.at),
	}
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
