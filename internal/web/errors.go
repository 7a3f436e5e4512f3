package web

import (
	"bytes"
	"errors"
	"net/http"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/text/plain"
	"wikitool/wiki"
)

// redirection is what a view returns in place of an error, to send the browser to another address.
type redirection string

func (r redirection) Error() string { return "it has moved to " + string(r) }

// withStatus is an error that has an HTTP status of its own.
type withStatus struct {
	error
	status int
}

func (e withStatus) Unwrap() error { return e.error }

// errorView is what the template "error" is given.
type errorView struct {
	*fault.Error
	// Former is the path of a deleted page that was asked for, and Hits are the pages that a search finds for a name that none has.
	Former string
	Hits   []wiki.Hit
}

func statusOf(err error) int {
	if own, ok := errors.AsType[withStatus](err); ok {
		return own.status
	}
	switch e := fault.From(err); {
	case e.Usage:
		return http.StatusNotFound
	case fault.Is(e, fault.CodeNotReady):
		return http.StatusServiceUnavailable
	}
	return http.StatusConflict
}

// showError answers with a page that has the navigation, like any other.
func (s *server) showError(w http.ResponseWriter, r *http.Request, err error) {
	if address, ok := errors.AsType[redirection](err); ok {
		// The move may be undone, or the old path used again, so it is not permanent.
		http.Redirect(w, r, string(address), http.StatusFound)
		return
	}
	v := &errorView{Error: fault.From(err)}
	if fault.Is(err, fault.CodeNoSuchPage) && strings.HasPrefix(r.URL.Path, "/page/") {
		s.suggest(r, v)
	}
	var out bytes.Buffer
	content := layout[*errorView]{Wiki: s.name(), Title: "Nothing to show", Remote: s.wiki.RemoteStatus(), Data: v}
	if err := s.views.ExecuteTemplate(&out, "error", content); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	sendHTML(w, statusOf(err), &out)
}

// suggest finds somewhere to go from the address of a page that is not there. If it cannot, the error stands alone.
func (s *server) suggest(r *http.Request, v *errorView) {
	name := r.PathValue("path")
	past, err := s.wiki.History(r.Context(), wiki.HistoryRequest{Page: name, Window: wiki.Window{Limit: 1}})
	if err == nil && len(past.Changes) > 0 {
		v.Former = past.Path
		return
	}
	words := strings.ReplaceAll(page.Hyphenate(page.Name(name)), "-", " ")
	req := wiki.SearchRequest{Query: words, PlainSnippets: true, Window: wiki.Window{Limit: 5}}
	found, err := s.wiki.Search(r.Context(), req)
	if err == nil && found.Suggestion != "" {
		req.Query = found.Suggestion
		found, err = s.wiki.Search(r.Context(), req)
	}
	if err == nil {
		v.Hits = found.Results
	}
}

func (s *server) noSuchAddress(w http.ResponseWriter, r *http.Request) {
	s.showError(w, r, fault.Usage(fault.CodeUsage, "there is nothing at %s", plain.Clip(r.URL.Path, 200)).Then("A page's address is /page/ and its path."))
}
