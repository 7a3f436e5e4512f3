package web

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"unicode"

	"wikitool/internal/fault"
	"wikitool/wiki"
)

type searchView struct {
	Type, Tag, Path, Where string
	Result                 *wiki.SearchResult
	Error                  *fault.Error
	// Next is the address of more results, and Suggested that of the suggestion, with the same filters.
	Next, Suggested string
}

func (s *server) search(r *http.Request) (string, *searchView, error) {
	v := &searchView{Type: r.FormValue("type"), Tag: r.FormValue("tag"), Path: r.FormValue("path"), Where: r.FormValue("where")}
	given := func(value string) []string {
		value = strings.TrimSpace(value)
		if value != "" {
			return []string{value}
		}
		return nil
	}
	if given(r.FormValue("q")+v.Type+v.Tag+v.Path+v.Where) == nil {
		return "Search", v, nil
	}
	offset, _ := strconv.Atoi(r.FormValue("offset"))
	var err error
	v.Result, err = s.wiki.Search(r.Context(), wiki.SearchRequest{
		Query: s.completed(r.Context(), r.FormValue("q")), PlainSnippets: true, Window: wiki.Window{Limit: 20, Offset: offset},
		Filter: wiki.Filter{Types: given(v.Type), Tags: given(v.Tag), Paths: given(v.Path), Where: given(v.Where)},
	})
	// A filter that is half typed is no failure of the page.
	if err != nil {
		v.Error = fault.From(err)
		return "Search", v, nil
	}
	if v.Result.NextOffset != nil {
		v.Next = withParameter(r, "offset", strconv.Itoa(*v.Result.NextOffset))
	}
	v.Suggested = withParameter(r, "q", v.Result.Suggestion)
	return "Search", v, nil
}

// completed takes a query's last word as a prefix if it is not yet a word of the wiki.
func (s *server) completed(ctx context.Context, query string) string {
	last := query[strings.LastIndexAny(query, " \t")+1:]
	isWord := last != "" && !strings.ContainsFunc(last, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	inPhrase := strings.Count(query, `"`)%2 == 1
	if !isWord || inPhrase {
		return query
	}
	finds := func(word string) bool {
		res, err := s.wiki.Search(ctx, wiki.SearchRequest{Query: word, Window: wiki.Window{Limit: 1}})
		return err == nil && res.Total > 0
	}
	if !finds(last) && finds(last+"*") {
		return query + "*"
	}
	return query
}

type piece struct {
	Text   string
	Marked bool
}

// marked divides a hit's snippet at its matches.
func marked(hit wiki.Hit) []piece {
	var pieces []piece
	done := 0
	for _, m := range hit.Marks {
		pieces = append(pieces, piece{Text: hit.Snippet[done:m[0]]}, piece{Text: hit.Snippet[m[0]:m[1]], Marked: true})
		done = m[1]
	}
	return append(pieces, piece{Text: hit.Snippet[done:]})
}
