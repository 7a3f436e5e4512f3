package web

import (
	"net/http"
	"net/url"
	"strconv"

	"wikitool/wiki"
)

// historyView is what the template "history" is given.
type historyView struct {
	*wiki.HistoryResult
	wiki.HistoryRequest
	// Next is the address of the older changes, or "".
	Next string
}

// history shows the recent changes or, under a page's path, that page's with their words.
func (s *server) history(r *http.Request) (string, *historyView, error) {
	req := wiki.HistoryRequest{
		Page: r.PathValue("path"), Since: r.FormValue("since"), Author: r.FormValue("author"), Find: r.FormValue("find"), MaxPages: 50,
	}
	req.Diff = req.Page != ""
	req.Offset, _ = strconv.Atoi(r.FormValue("offset")) // anything else is the start
	res, err := s.wiki.History(r.Context(), req)
	if err != nil {
		return "", nil, err
	}
	v := &historyView{HistoryResult: res, HistoryRequest: req}
	if res.NextOffset != nil {
		v.Next = withParameter(r, "offset", strconv.Itoa(*res.NextOffset))
	}
	if res.Path == "" {
		return "Recent changes", v, nil
	}
	return "History of " + res.Path, v, nil
}

func historyURL(path string) string { return (&url.URL{Path: "/history/" + path}).String() }
