// Package web is the front end for a browser. It answers only GET and HEAD.
//
// [New] returns the handler. Each route asks package wiki, or for /review a [Reviewer], and hands
// the result to a template. It holds no logic of its own, and never reads a page itself.
package web

import (
	"bytes"
	"context"
	"embed"
	"html/template"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/outgoing/review"
	"wikitool/internal/query/render"
	"wikitool/internal/text/disguise"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/wiki"
)

//go:embed static views.html review.html
var files embed.FS

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

type server struct {
	wiki     *wiki.Wiki
	reviewer Reviewer
	views    *template.Template
}

// Reviewer reviews all the edits in the wiki, against the remote as it was last fetched. It is handed
// in so that the verdict can be that of publish, while this package can reach nothing else of a writer.
type Reviewer func(context.Context) (*review.Review, error)

// New returns the handler for a wiki.
func New(w *wiki.Wiki, reviewer Reviewer) (http.Handler, error) {
	views, err := template.New("").Funcs(templateFuncs()).ParseFS(files, "views.html", "review.html")
	if err != nil {
		return nil, err
	}
	s := &server{wiki: w, reviewer: reviewer, views: views}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", s.noSuchAddress)
	for _, name := range [...]string{"app.js", "article.css", "icon.svg", "style.css"} {
		mux.Handle("GET /static/"+name, http.FileServerFS(files))
	}
	mux.HandleFunc("GET /file/{path...}", s.file)
	mux.Handle("GET /{$}", view(s, "page", (*server).page))
	mux.Handle("GET /page/{path...}", view(s, "page", (*server).page))
	mux.Handle("GET /source/{path...}", view(s, "source", (*server).source))
	mux.Handle("GET /search", view(s, "search", (*server).search))
	mux.Handle("GET /history", view(s, "history", (*server).history))
	mux.Handle("GET /history/{path...}", view(s, "history", (*server).history))
	mux.Handle("GET /health", view(s, "health", (*server).health))
	mux.Handle("GET /review", withInlineImages(view(s, "review", (*server).review)))
	return s.readOnly(mux), nil
}

func templateFuncs() template.FuncMap {
	return template.FuncMap{
		"pageURL":      func(path, anchor string) string { return render.PageURL(relpath.Wiki(path), anchor) },
		"lineURL":      lineURL,
		"sanitised":    func(html string) template.HTML { return template.HTML(html) },
		"lineNumber":   func(index int) int { return index + 1 },
		"historyURL":   historyURL,
		"count":        plain.Count,
		"number":       plain.Number,
		"short":        git.Short[git.ID],
		"shortID":      git.Short[string],
		"marked":       marked,
		"hunks":        hunksHTML,
		"historyHunks": historyHTML,
		"spans":        spansHTML,
		"visible":      disguise.Reveal,
		"imageURL":     imageURL,
		"moveTitle":    report.MoveTitle,
		"list":         func(values []string) string { return strings.Join(values, ", ") },
	}
}

// readOnly refuses every method that could change something, and tells the browser to run nothing from a page.
func (s *server) readOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			header.Set("Allow", "GET, HEAD")
			s.showError(w, r, withStatus{status: http.StatusMethodNotAllowed, error: fault.Usage(fault.CodeUsage, "this site only reads")})
			return
		}
		next.ServeHTTP(w, r)
	})
}

// layout is what every view is given.
type layout[T any] struct {
	Wiki, View, Title, Query string
	// Remote is nil for a checkout.
	Remote *wiki.RemoteStatus
	Data   T
}

// view serves a template with what build returns: a title and data.
func view[T any](s *server, name string, build func(*server, *http.Request) (string, T, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		pinned, err := s.wiki.Pin(r.Context())
		if err != nil {
			s.showError(w, r, err)
			return
		}
		// All that one view shows is from one commit.
		atCommit := &server{wiki: pinned, reviewer: s.reviewer, views: s.views}
		content := layout[T]{Wiki: s.name(), View: name, Query: r.FormValue("q"), Remote: pinned.RemoteStatus()}
		content.Title, content.Data, err = build(atCommit, r)
		var out bytes.Buffer
		if err == nil {
			err = s.views.ExecuteTemplate(&out, name, content)
		}
		if err != nil {
			atCommit.showError(w, r, err)
			return
		}
		sendHTML(w, http.StatusOK, &out)
	})
}

func (s *server) name() string {
	name := filepath.Base(s.wiki.Root())
	if s.wiki.RemoteStatus() != nil {
		return strings.TrimSuffix(name, ".git")
	}
	return name
}

func sendHTML(w http.ResponseWriter, status int, body *bytes.Buffer) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // a reader who has gone needs no answer
}

// withParameter returns the request's own address with one parameter changed.
func withParameter(r *http.Request, name, value string) string {
	query := r.URL.Query()
	query.Set(name, value)
	return (&url.URL{Path: r.URL.Path, RawQuery: query.Encode()}).String()
}
