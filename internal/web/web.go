// Package web is the front end for a browser. It answers only GET and HEAD.
//
// [New] returns the handler. Each route asks package wiki, or for /review a [Reviewer], and hands
// the result to a template. It holds no logic of its own, and never reads a page itself.
package web

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"html/template"
	"net/http"
	"path"
	"path/filepath"
	"strings"
	"time"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/outgoing/review"
	"wikitool/internal/page"
	"wikitool/internal/query/render"
	"wikitool/internal/text/disguise"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/wiki"
)

//go:embed static views.html review.html
var files embed.FS

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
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
	mux.Handle("GET /static/", http.FileServerFS(files))
	mux.HandleFunc("GET /file/{path...}", s.file)
	mux.Handle("GET /{$}", view(s, "page", (*server).page))
	mux.Handle("GET /page/{path...}", view(s, "page", (*server).page))
	mux.Handle("GET /search", view(s, "search", (*server).search))
	mux.Handle("GET /history", view(s, "history", (*server).history))
	mux.Handle("GET /history/{path...}", view(s, "history", (*server).history))
	mux.Handle("GET /health", view(s, "health", (*server).health))
	mux.Handle("GET /review", withInlineImages(view(s, "review", (*server).review)))
	return readOnly(mux), nil
}

func templateFuncs() template.FuncMap {
	return template.FuncMap{
		"pageURL":      func(path, anchor string) string { return render.PageURL(relpath.Wiki(path), anchor) },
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
func readOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			header.Set("Allow", "GET, HEAD")
			http.Error(w, "this site only reads", http.StatusMethodNotAllowed)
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
			s.showError(w, err)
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
			atCommit.showError(w, err)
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

func (s *server) showError(w http.ResponseWriter, err error) {
	e := fault.From(err)
	status := http.StatusConflict
	if e.Usage {
		status = http.StatusNotFound
	} else if fault.Is(e, fault.CodeNotReady) {
		status = http.StatusServiceUnavailable
	}
	var out bytes.Buffer
	content := layout[*fault.Error]{Wiki: s.name(), Title: "Nothing to show", Remote: s.wiki.RemoteStatus(), Data: e}
	if err := s.views.ExecuteTemplate(&out, "error", content); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	sendHTML(w, status, &out)
}

func sendHTML(w http.ResponseWriter, status int, body *bytes.Buffer) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // a reader who has gone needs no answer
}

// file serves an attachment so that it cannot run, even if it is an SVG opened on its own.
func (s *server) file(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("path")
	data, err := s.wiki.File(r.Context(), name)
	if fault.Is(err, fault.CodeNeedsCheckout) || fault.Is(err, fault.CodeNotReady) {
		s.showError(w, err)
		return
	} else if errors.Is(err, wiki.ErrTooLarge) {
		http.Error(w, "the file is larger than the limit of 16 MiB", http.StatusForbidden)
		return
	} else if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'; style-src 'unsafe-inline'")
	w.Header().Set("Content-Type", cmp.Or(page.MediaType(name), "text/plain; charset=utf-8"))
	if page.MediaType(name) == "application/pdf" {
		w.Header().Set("Content-Disposition", "attachment")
	}
	http.ServeContent(w, r, path.Base(name), time.Time{}, bytes.NewReader(data))
}
