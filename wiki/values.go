package wiki

// The values of In, in a [SearchRequest] or a [ListRequest].
const (
	// InPages is the default: the wiki's pages.
	InPages = "pages"
	// InSources is the source material, in the folders that `sources` names.
	InSources = "sources"
	// InAll is both of those.
	InAll = "all"
	// InMemory is the mirror of agents' memories. It needs [WithMemories].
	InMemory = "memory"
)

// The values of Sort, in a [SearchRequest] or a [ListRequest]. Any other is the
// name of a field. A leading "-" reverses the order.
const (
	// SortRelevance puts the best match first.
	SortRelevance = "relevance"
	// SortPath is the order of the paths.
	SortPath = "path"
	// SortTitle is the order of the titles, whatever their case.
	SortTitle = "title"
	// SortModified puts the page that changed last first.
	SortModified = "modified"
)

// The values of Op, in a [CodeRequest] or a [SkillsRequest].
const (
	// OpSearch finds symbols by a part of their name, or ranks components for a task.
	OpSearch = "search"
	// OpShow gives the text of one symbol or one component.
	OpShow = "show"
	// OpCallers lists what calls a symbol.
	OpCallers = "callers"
	// OpCallees lists what a symbol calls.
	OpCallees = "callees"
	// OpImpact lists a symbol's callers, and the sections that cite any of them.
	OpImpact = "impact"
	// OpExplore gives a symbol's text with its first callers, callees and citations.
	OpExplore = "explore"
	// OpCheck lists the requirements, suggestions and conflicts of components.
	OpCheck = "check"
)

// The values of a Hit's Status.
const (
	StatusSuperseded = "superseded"
	StatusDeprecated = "deprecated"
	StatusArchived   = "archived"
)
