package web

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"wikitool/gates"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/outgoing/review"
	"wikitool/internal/program"
	"wikitool/internal/text/plain"
)

type reviewView struct {
	*review.Review
	Fetched, Confirm string
	// AllGates has every gate. One that passes has no reason.
	AllGates []gates.Trip
	Folders  []folderView
	// Open is true if the change is small enough for every diff to start open.
	Open bool
}

type folderView struct {
	report.Group
	Rows []fileView
}

type fileView struct {
	report.FileChange
	Diff review.Diff
	// Plus and Minus are the lengths of its bars, out of 100.
	Plus, Minus int
}

func (s *server) review(r *http.Request) (string, *reviewView, error) {
	reviewed, fetched, err := review.AsLastFetched(r.Context(), s.wiki.Root())
	if err != nil {
		return "", nil, err
	}
	v := &reviewView{Review: reviewed, Fetched: "never fetched"}
	if !fetched.IsZero() {
		v.Fetched = "last fetched " + fetched.Format(time.DateTime)
	}
	v.Confirm = plain.Shell(program.Command(), "publish", "--root", s.wiki.Root())
	if v.Token != "" {
		v.Confirm += " --confirm " + v.Token
	} else if len(v.Gates) > 0 {
		v.Confirm = ""
	}
	for _, name := range gates.Names() {
		row := gates.Trip{Gate: name}
		if i := slices.IndexFunc(v.Gates, func(t gates.Trip) bool { return t.Gate == name }); i >= 0 {
			row = v.Gates[i]
		}
		v.AllGates = append(v.AllGates, row)
	}
	diffs := map[string]review.Diff{}
	largest := 10
	for i, f := range v.Changes {
		diffs[f.Path] = v.Diffs[i]
		largest = max(largest, f.Added+f.Removed)
		if f.Outside() {
			diffs[f.Path] = review.Diff{Note: "outside the wiki; `wikitool review` shows it"}
		}
	}
	bar := func(lines int) int { return (100*lines + largest - 1) / largest }
	for _, group := range v.Groups() {
		folder := folderView{Group: group}
		for _, f := range group.Files {
			folder.Rows = append(folder.Rows, fileView{FileChange: f, Diff: diffs[f.Path], Plus: bar(f.Added), Minus: bar(f.Removed)})
		}
		v.Folders = append(v.Folders, folder)
	}
	v.Open = len(v.Changes) <= 50
	return "Review", v, nil
}

// changed returns text that was added or removed. A line break alone has no letters to mark, so it gets a sign.
func changed(text string) string {
	if strings.TrimSpace(text) == "" {
		text = strings.ReplaceAll(text, "\n", "¶\n")
	}
	return plain.Text(text)
}
