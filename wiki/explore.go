package wiki

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/text/plain"
)

// ExploreResult shows a page among its neighbours. Its String is the reply in text.
type ExploreResult struct {
	Path  string `json:"path"`
	Title string `json:"title"`
	Type  string `json:"type"`
	Words int    `json:"words"`
	Lines int    `json:"lines"`
	// Modified is the time of the page's last commit or, if it has been edited since, of its file.
	Modified  time.Time `json:"modified"`
	Opening   string    `json:"opening"`
	Outline   []Heading `json:"outline"`
	Links     []Link    `json:"links"`
	Backlinks []Link    `json:"backlinks"`
	// Siblings are other pages in the same folder, the nearest by name.
	Siblings []Link `json:"siblings"`
	// Includes are the files that an AsciiDoc page includes, and IncludedBy the pages that include it.
	Includes   []Link `json:"includes"`
	IncludedBy []Link `json:"included_by"`
	More       More   `json:"more"`
	Stamp
}

// Link is a neighbouring page.
type Link struct {
	Path  string `json:"path"`
	Title string `json:"title"`
}

// More counts what each list of an ExploreResult leaves out.
type More struct {
	Outline    int `json:"outline"`
	Links      int `json:"links"`
	Backlinks  int `json:"backlinks"`
	Siblings   int `json:"siblings"`
	Includes   int `json:"includes"`
	IncludedBy int `json:"included_by"`
}

// ExploreRequest names a page.
type ExploreRequest struct {
	// Page is a path, a name, a title or an alias.
	Page string
}

// Explore orients a reader in one call: what a page is, what it holds, and what is near it.
func (w *Wiki) Explore(ctx context.Context, req ExploreRequest) (*ExploreResult, error) {
	return ask(ctx, w, corpus.Pages, "", func(s *corpus.Snapshot) (*ExploreResult, error) {
		doc, _, err := open(ctx, s, req.Page)
		if err != nil {
			return nil, err
		}
		g, err := w.links(ctx, s)
		if err != nil {
			return nil, err
		}
		info := infoOf(doc.Page)
		_, opening := doc.Opening(doc.Text)
		res := &ExploreResult{
			Path: info.Path, Title: info.Title, Type: info.Type, Words: doc.Words, Lines: doc.Lines,
			Modified: lastChange(ctx, s, doc.Path), Opening: plain.Clip(opening, maxOpening/2), Stamp: stampOf(s),
		}
		outline, out, in, beside := doc.outline(page.NoSection, 0), g.Outgoing(doc.number), g.Backlinks(doc.number), siblings(s, doc.number)
		includes, includedBy := g.Includes(doc.number)
		out = slices.DeleteFunc(out, func(i int) bool { return slices.Contains(includes, s.Path(i)) })
		in = slices.DeleteFunc(in, func(i int) bool { return slices.Contains(includedBy, i) })
		for most := 10; most >= 0; most-- {
			first := func(pages []int) ([]Link, int) {
				shown := []Link{}
				for _, i := range pages[:min(len(pages), most)] {
					shown = append(shown, Link{s.Path(i), plain.Clip(s.Page(i).Title, maxTitle/2)})
				}
				return shown, len(pages) - len(shown)
			}
			res.Outline, res.More.Outline = outline[:min(len(outline), most)], max(len(outline)-most, 0)
			res.Links, res.More.Links = first(out)
			res.Backlinks, res.More.Backlinks = first(in)
			res.IncludedBy, res.More.IncludedBy = first(includedBy)
			res.Includes, res.More.Includes = []Link{}, max(len(includes)-most, 0)
			for _, file := range includes[:min(len(includes), most)] {
				link := Link{file, page.Name(file)}
				if i, ok := s.Find(file); ok {
					link.Title = plain.Clip(s.Page(i).Title, maxTitle/2)
				}
				res.Includes = append(res.Includes, link)
			}
			at, _ := slices.BinarySearch(beside, doc.number)
			res.Siblings, _ = first(beside[max(min(at-most/2, len(beside)-most), 0):])
			if res.More.Siblings = len(beside) - len(res.Siblings); len(res.String()) <= ReplySize {
				break
			}
		}
		return res, nil
	})
}

func siblings(s *corpus.Snapshot, number int) []int {
	dir, _ := path.Split(s.Path(number))
	var found []int
	for i := range s.Len() {
		if name, ok := strings.CutPrefix(s.Path(i), dir); ok && i != number && !strings.Contains(name, "/") {
			found = append(found, i)
		}
	}
	return found
}

// lastChange prefers the time of a file's last commit, since a clone gives every file the time of the clone.
func lastChange(ctx context.Context, s *corpus.Snapshot, file string) time.Time {
	written := s.Written(file).UTC().Truncate(time.Second)
	if s.Repo == nil || s.Commit == "" {
		return written
	}
	if s.Dirty {
		if modified, err := s.Repo.Modified(ctx, s.FromTop(file)); err != nil || len(modified) > 0 {
			return written
		}
	}
	committed, err := s.Repo.LastChanged(ctx, s.Commit, s.FromTop(file))
	if err != nil || committed.IsZero() {
		return written
	}
	return committed.UTC()
}

// String returns the reply as the explore command prints it.
func (r *ExploreResult) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s (%s)\n", plain.Line(r.Title), plain.Line(r.Path))
	if r.Type != "" {
		b.WriteString(plain.Line(r.Type) + ", ")
	}
	fmt.Fprintf(&b, "%s, %s, changed %s\n", plain.Count(r.Words, "word"), plain.Count(r.Lines, "line"), r.Modified.Format(time.DateOnly))
	if r.Opening != "" {
		b.WriteString("\n" + plain.Text(r.Opening) + "\n")
	}
	more := func(n int) {
		if n > 0 {
			fmt.Fprintf(&b, "+%d more\n", n)
		}
	}
	if len(r.Outline) > 0 {
		b.WriteString("\nOutline:\n")
		writeOutline(&b, r.Outline, r.Path)
		more(r.More.Outline)
	}
	list := func(name string, links []Link, left int) {
		if len(links)+left == 0 {
			fmt.Fprintf(&b, "\n%s: none\n", name)
			return
		}
		fmt.Fprintf(&b, "\n%s:\n", name)
		for _, l := range links {
			if b.WriteString(plain.Line(l.Path)); l.Title != page.Name(l.Path) {
				b.WriteString(" - " + plain.Line(l.Title))
			}
			b.WriteByte('\n')
		}
		more(left)
	}
	if page.SyntaxOf(r.Path) == page.AsciiDoc {
		list("Includes", r.Includes, r.More.Includes)
		list("Included by", r.IncludedBy, r.More.IncludedBy)
	}
	list("Links", r.Links, r.More.Links)
	list("Backlinks", r.Backlinks, r.More.Backlinks)
	list("Siblings", r.Siblings, r.More.Siblings)
	return b.String() + "[" + r.describe() + "]\n"
}
