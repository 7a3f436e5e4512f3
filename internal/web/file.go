package web

import (
	"errors"
	"io"
	"mime"
	"net/http"
	"path"
	"strings"
	"time"

	"wikitool/internal/fault"
	"wikitool/internal/query/render"
	"wikitool/internal/text/plain"
	"wikitool/wiki"
)

// file serves an attachment so that it cannot run, even if it is an SVG opened on its own.
func (s *server) file(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("path")
	content, err := s.wiki.OpenFile(r.Context(), name)
	if err != nil {
		s.showError(w, r, fileError(name, err))
		return
	}
	defer func() { _ = content.Close() }() // it was only read
	mediaType := render.MediaType(name)
	if mediaType == "" {
		mediaType = typeOfOtherFile(content)
	}
	header := w.Header()
	header.Set("Content-Type", mediaType)
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'; style-src 'unsafe-inline'")
	switch kind, _, _ := strings.Cut(mediaType, "/"); kind {
	case "audio", "video":
		// The browser's own player must be able to load it. No recording is a document that could run.
		header.Set("Content-Security-Policy", "default-src 'none'; media-src 'self'; img-src 'self'; style-src 'unsafe-inline'")
	case "application":
		header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(name)}))
	}
	http.ServeContent(w, r, "", time.Time{}, content)
}

// typeOfOtherFile shows text of any kind, HTML too, as plain text, and has anything else downloaded.
func typeOfOtherFile(content io.Reader) string {
	start, _ := io.ReadAll(io.LimitReader(content, 512)) // ServeContent seeks back, and reports what cannot be read
	sniffed := http.DetectContentType(start)
	if !strings.HasPrefix(sniffed, "text/") {
		return "application/octet-stream"
	}
	_, charset, _ := strings.Cut(sniffed, ";")
	return "text/plain;" + charset
}

// fileError says why a file cannot be served.
func fileError(name string, err error) error {
	_, isKnown := errors.AsType[*fault.Error](err)
	switch {
	case errors.Is(err, wiki.ErrTooLarge):
		return withStatus{status: http.StatusForbidden, error: fault.Usage(fault.CodeUsage, "%s is larger than the limit of 16 MiB", name).Then("Open it in a clone.")}
	case isKnown:
		return err
	}
	return fault.Usage(fault.CodeNoSuchPage, "there is no file %q", plain.Clip(name, 200)).
		Then("It may have been moved or deleted. No file is served that git ignores, or that is a symlink.")
}
