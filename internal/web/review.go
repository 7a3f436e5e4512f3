package web

import (
	"encoding/base64"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"wikitool/gates"
	"wikitool/internal/outgoing/digest"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/outgoing/review"
	"wikitool/internal/program"
	"wikitool/internal/query/render"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// reviewView is what the template "review" is given.
type reviewView struct {
	*review.Review
	Fetched, Confirm string
	// AllGates has every gate. One that passes has no reason.
	AllGates []gates.Trip
	// Note explains the lint gate, if it needs that.
	Note string
	// FirstItems are on the first screen, and MoreItems wait behind a click.
	FirstItems, MoreItems []itemView
	// Folders has the files that stand apart, and then those that the groups cover.
	Folders []folderView
	// Filter is text that a file's path must have, and AllOpen is true if every diff was asked for.
	Filter  string
	AllOpen bool
}

type itemView struct {
	digest.Item
	// Row is the id of its file's row.
	Row string
}

type folderView struct {
	review.Folder
	Grouped bool
	Rows    []fileView
}

type fileView struct {
	review.File
	ID string
	// Link is the address of the page or the attachment, if the site has one.
	Link                 string
	Open, Marked, Hidden bool
	// Plus and Minus are the lengths of its bars, out of 100.
	Plus, Minus int
}

func (s *server) review(r *http.Request) (string, *reviewView, error) {
	reviewed, err := s.reviewer(r.Context())
	if err != nil {
		return "", nil, err
	}
	v := &reviewView{Review: reviewed, Fetched: "never fetched", Filter: r.FormValue("filter"), AllOpen: r.FormValue("open") == "all"}
	if !reviewed.Fetched.IsZero() {
		v.Fetched = "last fetched " + reviewed.Fetched.Format(time.DateTime)
	}
	switch {
	case v.Token == "":
	case v.Approval.CanBeGivenHere():
		v.Confirm = plain.Shell(program.Command(), "approve", "--root", s.wiki.Root(), "--confirm", v.Token)
	case !v.Approval.IsNeeded():
		v.Confirm = plain.Shell(program.Command(), "publish", "--root", s.wiki.Root(), "--confirm", v.Token)
	}
	if reviewed.Report.LintSettingsDiffer {
		v.Note = report.OtherLintSettings
	}
	v.listGates()
	v.listAttention()
	v.listFiles()
	return "Review", v, nil
}

// listGates lists the gates that trip. It lists those that pass only if they have seen what would go out.
func (v *reviewView) listGates() {
	v.AllGates = slices.Clone(v.Gates)
	if v.Status != review.Ready && v.Status != review.Held {
		return
	}
	for _, name := range gates.Names() {
		// The others have not run, and the forecast speaks for them.
		hasRun := !v.Report.Change.Proposed || name == gates.Remote || name == gates.Secrets
		if hasRun && !v.Report.Tripped(name) {
			v.AllGates = append(v.AllGates, gates.Trip{Gate: name})
		}
	}
}

func rowID(path string) string { return "file-" + url.PathEscape(path) }

func (v *reviewView) listAttention() {
	const onFirstScreen = 8
	first, more := v.Report.Digest.First(onFirstScreen)
	for _, item := range first {
		v.FirstItems = append(v.FirstItems, itemView{Item: item, Row: rowID(item.Path)})
	}
	for _, item := range more {
		v.MoreItems = append(v.MoreItems, itemView{Item: item, Row: rowID(item.Path)})
	}
}

func (v *reviewView) listFiles() {
	// Of more files than this, only that many of those that need eyes start open.
	const mostOpen = 50
	marked := map[string]bool{}
	opened := map[string]bool{}
	for _, item := range v.Attention {
		if len(item.Also) == 0 {
			marked[item.Path] = true
			opened[item.Path] = len(marked) <= mostOpen || opened[item.Path]
		}
	}
	largest := 10
	apart := 0
	for i, f := range v.Changes {
		largest = max(largest, f.Added+f.Removed)
		if !v.Diffs[i].Grouped {
			apart++
		}
	}
	bar := func(lines int) int { return (100*lines + largest - 1) / largest }
	for _, folder := range slices.Concat(v.Rest(), v.Grouped()) {
		view := folderView{Folder: folder, Grouped: folder.Files[0].Diff.Grouped}
		for _, f := range folder.Files {
			row := fileView{File: f, ID: rowID(f.Path), Link: linkTo(f), Marked: marked[f.Path], Plus: bar(f.Added), Minus: bar(f.Removed)}
			startsOpen := opened[f.Path] || apart <= mostOpen && !view.Grouped
			row.Open = v.AllOpen || startsOpen && f.Status != gates.Deleted
			row.Hidden = !strings.Contains(strings.ToLower(f.Path), strings.ToLower(v.Filter))
			// The site serves nothing from outside the root.
			if f.Outside() {
				row.Diff = digest.Diff{Note: "outside the wiki; `wikitool review` shows it"}
			}
			view.Rows = append(view.Rows, row)
		}
		v.Folders = append(v.Folders, view)
	}
}

func linkTo(f review.File) string {
	path := relpath.Wiki(f.Path)
	switch {
	case f.Outside() || path.IsHidden() || f.Symlink || f.Status == gates.Transient:
		return ""
	case f.Status == gates.Deleted && f.IsPage:
		return historyURL(f.Path)
	case f.Status == gates.Deleted:
		return ""
	case f.IsPage:
		return render.PageURL(path, "")
	}
	return (&url.URL{Path: "/file/" + f.Path}).String()
}

// imageURL puts an image into the page, so that it is the very version that the token stands for, and no route gives out old ones.
func imageURL(image *digest.Image) template.URL {
	return template.URL("data:" + image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(image.Data))
}

// withInlineImages lets a view have such images. A browser runs no script of an image, not even of an SVG.
func withInlineImages(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", strings.Replace(policy, "img-src 'self'", "img-src 'self' data:", 1))
		next.ServeHTTP(w, r)
	})
}
