package mcpserve

import (
	"context"
	"slices"
	"strings"

	"wikitool/wiki"
)

// The default limits. A reply that would still pass wiki.ReplySize ends sooner.
const (
	listLimit  = 50
	lintLimit  = 20
	typesLimit = 50
)

// arguments are those of all the tools, named as the commands name them.
type arguments struct {
	Query   string     `json:"query"`
	Page    string     `json:"page"`
	Etag    string     `json:"etag"`
	Path    string     `json:"path"`
	Name    string     `json:"name"`
	In      string     `json:"in"`
	Op      string     `json:"op"`
	Kind    string     `json:"kind"`
	Symbol  string     `json:"symbol"`
	Since   string     `json:"since"`
	Author  string     `json:"author"`
	Find    string     `json:"find"`
	Diff    bool       `json:"diff"`
	Depth   int        `json:"depth"`
	Sort    string     `json:"sort"`
	Also    stringList `json:"also"`
	Where   stringList `json:"where"`
	Full    bool       `json:"full"`
	Outline bool       `json:"outline"`
	Limit   int        `json:"limit"`
	Offset  int        `json:"offset"`
}

// window bounds a reply's size unless the caller has chosen a limit.
func (a *arguments) window(limit int) wiki.Window {
	if a.Limit != 0 {
		return wiki.Window{Limit: a.Limit, Offset: a.Offset}
	}
	return wiki.Window{Limit: limit, Offset: a.Offset, MaxBytes: wiki.ReplySize}
}

func (a *arguments) paths() []string {
	if a.Path == "" {
		return nil
	}
	return []string{a.Path}
}

// tools is the table of tools. Every word of it costs each client tokens in each conversation.
func (s *Server) tools(c *connection) []tool {
	return []tool{
		{
			name: "search",
			description: `Start here; gives passages. query: words, "phrase", -word, prefix*. also: other wordings a page might use. ` +
				`where: ["type=x","year>2030"]. in: sources|all. sort: modified|FIELD.`,
			params: []string{"query", "also", "path", "where", "in", "sort", "limit", "offset"},
			call: asJSON(func(ctx context.Context, w *wiki.Wiki, a *arguments) (*wiki.SearchResult, error) {
				return w.Search(ctx, wiki.SearchRequest{
					Query:  a.Query,
					Also:   a.Also,
					Sort:   a.Sort,
					Filter: wiki.Filter{Paths: a.paths(), Where: a.Where},
					In:     a.In,
					Window: a.window(0),
				})
			}),
		},
		{
			name:        "read",
			description: "PAGE, PAGE#SECTION or PAGE#L12. A long page gives its outline unless full. etag skips unchanged text.",
			params:      []string{"page", "etag", "full", "outline", "offset"},
			required:    1,
			call: asText(func(ctx context.Context, w *wiki.Wiki, a *arguments) (*wiki.ReadResult, error) {
				return c.read(ctx, w, wiki.ReadRequest{
					Page:    a.Page,
					Etag:    a.Etag,
					Full:    a.Full,
					Outline: a.Outline,
					Offset:  a.Offset,
				})
			}),
		},
		{
			name:        "explore",
			description: "A page's opening, outline, links and backlinks.",
			params:      []string{"page"},
			required:    1,
			call: asText(func(ctx context.Context, w *wiki.Wiki, a *arguments) (*wiki.ExploreResult, error) {
				return w.Explore(ctx, wiki.ExploreRequest{Page: a.Page})
			}),
		},
		{
			name:        "list",
			description: "List pages. More where: links-to|linked-from|mentions|similar=PAGE unlinked fields=a,b count-by=FIELD",
			params:      []string{"path", "where", "in", "sort", "limit", "offset"},
			call: asJSON(func(ctx context.Context, w *wiki.Wiki, a *arguments) (*wiki.ListResult, error) {
				return w.List(ctx, wiki.ListRequest{
					Folder: a.Path,
					In:     a.In,
					Sort:   a.Sort,
					Filter: wiki.Filter{Where: a.Where},
					Window: a.window(listLimit),
				})
			}),
		},
		{
			name:        "lint",
			description: "Broken links and other faults.",
			params:      []string{"path", "limit", "offset"},
			call: asJSON(func(ctx context.Context, w *wiki.Wiki, a *arguments) (*wiki.LintResult, error) {
				return w.Lint(ctx, wiki.LintRequest{Paths: a.paths(), Window: a.window(lintLimit)})
			}),
		},
		{
			name:        "types",
			description: "Page types and fields.",
			params:      []string{"offset"},
			call: asJSON(func(ctx context.Context, w *wiki.Wiki, a *arguments) (*wiki.TypesResult, error) {
				return w.Types(ctx, wiki.TypesRequest{Window: a.window(typesLimit)})
			}),
		},
		{
			name:        "describe_type",
			description: "A type's schema and guidance. Read before writing.",
			params:      []string{"name"},
			required:    1,
			call: asJSON(func(ctx context.Context, w *wiki.Wiki, a *arguments) (*wiki.TypeResult, error) {
				return w.DescribeType(ctx, wiki.TypeRequest{Name: a.Name, MaxBytes: wiki.ReplySize})
			}),
		},
		{
			name:        "status",
			description: "Page counts and git state.",
			call: asJSON(func(ctx context.Context, w *wiki.Wiki, _ *arguments) (*wiki.StatusResult, error) {
				return w.Status(ctx)
			}),
		},
	}
}

// extraTools returns those that were asked for. Each is one tool, since agents pick badly among many similar ones.
func (s *Server) extraTools() []tool {
	return slices.DeleteFunc([]tool{
		{
			name:        "code",
			description: "The repository's call graph. op: explore (start here), search, show, callers, callees or impact. symbol: Name, Type.Method or path#Name. impact also takes since, a git revision.",
			params:      []string{"op", "symbol", "depth", "since", "limit", "offset"},
			required:    1,
			call: asJSON(func(ctx context.Context, w *wiki.Wiki, a *arguments) (*wiki.CodeResult, error) {
				return w.Code(ctx, wiki.CodeRequest{
					Op:     a.Op,
					Symbol: a.Symbol,
					Depth:  a.Depth,
					Since:  a.Since,
					Window: a.window(listLimit),
				})
			}),
		},
		{
			name:        "skills",
			description: "Find agent skills. op: search (query: the task in plain words), show or check (name: an id; for check, ids with spaces between). A person installs them.",
			params:      []string{"op", "query", "name", "kind", "limit"},
			required:    1,
			call: asJSON(func(ctx context.Context, w *wiki.Wiki, a *arguments) (*wiki.SkillsResult, error) {
				return w.Skills(ctx, wiki.SkillsRequest{
					Op:       a.Op,
					Task:     a.Query,
					IDs:      strings.Fields(a.Name),
					Kind:     a.Kind,
					Limit:    a.Limit,
					MaxBytes: wiki.ReplySize,
				})
			}),
		},
		{
			name:        "history",
			description: "Changes, newest first: to the wiki, or to PAGE or PAGE#SECTION, even a deleted one. since: a revision, a date or 7d. find: text that was added or removed. diff: the words.",
			params:      []string{"page", "since", "author", "find", "diff", "limit", "offset"},
			call: asJSON(func(ctx context.Context, w *wiki.Wiki, a *arguments) (*wiki.HistoryResult, error) {
				return w.History(ctx, wiki.HistoryRequest{
					Page:     a.Page,
					Since:    a.Since,
					Author:   a.Author,
					Find:     a.Find,
					Diff:     a.Diff,
					MaxPages: listLimit,
					Window:   a.window(0),
				})
			}),
		},
	}, func(t tool) bool { return !slices.Contains(s.extras, t.name) })
}
