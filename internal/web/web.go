// Package web is the browser's face of a wiki. It answers only GET and HEAD, and trusts no page text.
package web

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"time"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/page"
	"wikitool/internal/text/plain"
	"wikitool/wiki"
)

//go:embed static views.html
var files embed.FS

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

type site struct {
	wiki   *wiki.Wiki
	loader *corpus.Loader
	views  *template.Template
}

// New returns the handler for the wiki at root.
func New(ctx context.Context, root string) (http.Handler, error) {
	s := &site{}
	var err error
	if s.wiki, err = wiki.Open(root); err != nil {
		return nil, err
	}
	if s.loader, err = corpus.Open(ctx, root, corpus.Options{}); err != nil {
		return nil, err
	}
	if s.views, err = template.New("").Funcs(template.FuncMap{
		"pageURL": pageURL, "count": plain.Count, "number": plain.Number, "short": git.Short, "marked": marked, "changed": changed, "visible": plain.Text,
		"list": func(values []string) string { return strings.Join(values, ", ") },
	}).ParseFS(files, "views.html"); err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /static/", http.FileServerFS(files))
	mux.HandleFunc("GET /file/{path...}", s.file)
	mux.Handle("GET /{$}", view(s, "page", s.page))
	mux.Handle("GET /page/{path...}", view(s, "page", s.page))
	mux.Handle("GET /search", view(s, "search", s.search))
	mux.Handle("GET /health", view(s, "health", s.health))
	mux.Handle("GET /review", view(s, "review", s.review))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer",
			"Cross-Origin-Resource-Policy": "same-origin", "Cache-Control": "no-store",
		} {
			w.Header().Set(name, value)
		}
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			w.Header().Set("Allow", "GET, HEAD")
			http.Error(w, "this site only reads", http.StatusMethodNotAllowed)
			return
		}
		mux.ServeHTTP(w, r)
	}), nil
}

// frame is what every view is given.
type frame[T any] struct {
	Wiki, View, Title, Query string
	Data                     T
}

// view serves a template with what build returns: a title and data.
func view[T any](s *site, name string, build func(*http.Request) (string, T, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var out bytes.Buffer
		wikiName, status := filepath.Base(s.wiki.Root()), http.StatusOK
		title, data, err := build(r)
		if err == nil {
			err = s.views.ExecuteTemplate(&out, name, frame[T]{wikiName, name, title, r.FormValue("q"), data})
		}
		if err != nil {
			e := fault.From(err)
			if status = http.StatusConflict; e.Usage {
				status = http.StatusNotFound
			}
			out.Reset()
			if err := s.views.ExecuteTemplate(&out, "error", frame[*fault.Error]{Wiki: wikiName, Title: "Nothing to show", Data: e}); err != nil {
				http.Error(w, err.Error(), http.StatusInternalServerError)
				return
			}
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(status)
		_, _ = out.WriteTo(w) // a reader who has gone needs no answer
	})
}

// look answers from a sound snapshot of the working tree.
func look[T any](ctx context.Context, s *site, answer func(*corpus.Snapshot) (T, error)) (T, error) {
	return corpus.Sound(func() (*corpus.Snapshot, error) {
		cfg, err := config.Load(s.loader.Root())
		if err != nil {
			return nil, err
		}
		return s.loader.Load(ctx, cfg, corpus.Pages)
	}, answer)
}

func pageURL(file, anchor string) string {
	return (&url.URL{Path: "/page/" + file, Fragment: anchor}).String()
}

func fileURL(file string) string { return (&url.URL{Path: "/file/" + file}).String() }

// file serves an attachment so that it cannot run, even if it is an SVG opened on its own.
func (s *site) file(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("path")
	data, err := look(r.Context(), s, func(snapshot *corpus.Snapshot) ([]byte, error) {
		if !snapshot.HasFile(name) {
			return nil, fs.ErrNotExist
		}
		return snapshot.ReadRepoFile(r.Context(), snapshot.FromTop(name))
	})
	if errors.Is(err, git.ErrTooLarge) {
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
