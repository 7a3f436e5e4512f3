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
	"wikitool/internal/query/links"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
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

// More counts what each list of an ExploreResult leaves out. A [Filter] with LinkedFrom or LinksTo gives all the links or backlinks.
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
	w, err := w.Pin(ctx)
	if err != nil {
		return nil, err
	}
	return withSnapshot(ctx, w, corpus.Pages, "", func(s *corpus.Snapshot) (*ExploreResult, error) {
		doc, _, err := openPage(ctx, s, req.Page)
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
		near := neighbourhoodOf(doc, g)
		showMostThatFit(0, mostExplored, func(most int) bool {
			near.show(res, most)
			return len(res.String()) <= ReplySize
		})
		return res, nil
	})
}

// mostExplored is the length of each list of an ExploreResult, if the reply has room.
const mostExplored = 10

// neighbourhood is all that an explore could list. Pages are given by their numbers.
type neighbourhood struct {
	snapshot *corpus.Snapshot
	page     int
	outline  []Heading
	includes []relpath.Wiki

	links, backlinks, includedBy, siblings []int
}

func neighbourhoodOf(doc *document, g *links.Graph) *neighbourhood {
	s := g.Snapshot
	n := &neighbourhood{snapshot: s, page: doc.number, outline: doc.outline(page.NoSection, 0), siblings: siblings(s, doc.number)}
	n.includes, n.includedBy = g.Includes(doc.number)
	includes := slices.Sorted(slices.Values(n.includes))
	n.links = slices.DeleteFunc(slices.Clone(g.Outgoing(doc.number)), func(i int) bool {
		_, isIncluded := slices.BinarySearch(includes, s.Path(i))
		return isIncluded
	})
	n.backlinks = slices.DeleteFunc(slices.Clone(g.Backlinks(doc.number)), func(i int) bool {
		_, isIncluder := slices.BinarySearch(n.includedBy, i)
		return isIncluder
	})
	return n
}

// show fills in the result's lists, each with at most that many entries.
func (n *neighbourhood) show(res *ExploreResult, most int) {
	res.Outline = n.outline[:min(len(n.outline), most)]
	res.Links = n.firstLinks(n.links, most)
	res.Backlinks = n.firstLinks(n.backlinks, most)
	res.IncludedBy = n.firstLinks(n.includedBy, most)
	res.Includes = []Link{}
	for _, file := range n.includes[:min(len(n.includes), most)] {
		link := Link{Path: string(file), Title: page.Name(file)}
		if i, isPage := n.snapshot.Find(file); isPage {
			link = n.linkTo(i)
		}
		res.Includes = append(res.Includes, link)
	}
	// The siblings that are shown stand on both sides of the page.
	position, _ := slices.BinarySearch(n.siblings, n.page)
	first := max(min(position-most/2, len(n.siblings)-most), 0)
	res.Siblings = n.firstLinks(n.siblings[first:], most)
	res.More = More{
		Outline:    len(n.outline) - len(res.Outline),
		Links:      len(n.links) - len(res.Links),
		Backlinks:  len(n.backlinks) - len(res.Backlinks),
		Siblings:   len(n.siblings) - len(res.Siblings),
		Includes:   len(n.includes) - len(res.Includes),
		IncludedBy: len(n.includedBy) - len(res.IncludedBy),
	}
}

func (n *neighbourhood) firstLinks(pages []int, most int) []Link {
	shown := []Link{}
	for _, i := range pages[:min(len(pages), most)] {
		shown = append(shown, n.linkTo(i))
	}
	return shown
}

func (n *neighbourhood) linkTo(i int) Link {
	return Link{Path: string(n.snapshot.Path(i)), Title: plain.Clip(n.snapshot.Page(i).Title, maxTitle/2)}
}

func siblings(s *corpus.Snapshot, number int) []int {
	dir, _ := path.Split(string(s.Path(number)))
	var found []int
	first, _ := s.Find(relpath.Wiki(dir))
	for i := first; i < s.Len() && strings.HasPrefix(string(s.Path(i)), dir); i++ {
		if i != number && !strings.Contains(string(s.Path(i)[len(dir):]), "/") {
			found = append(found, i)
		}
	}
	return found
}

// lastChange prefers the time of a file's last commit, since a clone gives every file the time of the clone.
func lastChange(ctx context.Context, s *corpus.Snapshot, file relpath.Wiki) time.Time {
	written := s.ModTime(file).UTC().Truncate(time.Second)
	if s.Repo == nil || s.Commit == "" || s.Repo.IsFixed() {
		return written
	}
	if s.Dirty {
		if modified, err := s.Repo.Modified(ctx, s.RepoPath(file)); err != nil || len(modified) > 0 {
			return written
		}
	}
	committed, err := s.Repo.LastChanged(ctx, s.Commit, s.RepoPath(file))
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
	more := func(n int, flag string) {
		switch {
		case n > 0 && flag != "":
			fmt.Fprintf(&b, "+%d more: %s\n", n, plain.Line(plain.Shell("list", flag, r.Path)))
		case n > 0:
			fmt.Fprintf(&b, "+%d more\n", n)
		}
	}
	if len(r.Outline) > 0 {
		b.WriteString("\nOutline:\n")
		writeOutline(&b, r.Outline, r.Path)
		more(r.More.Outline, "")
	}
	list := func(name string, links []Link, left int, flag string) {
		if len(links)+left == 0 {
			fmt.Fprintf(&b, "\n%s: none\n", name)
			return
		}
		fmt.Fprintf(&b, "\n%s:\n", name)
		for _, l := range links {
			b.WriteString(plain.Line(l.Path))
			if l.Title != page.Name(l.Path) {
				b.WriteString(" - " + plain.Line(l.Title))
			}
			b.WriteByte('\n')
		}
		more(left, flag)
	}
	if page.SyntaxOf(r.Path) == page.AsciiDoc {
		list("Includes", r.Includes, r.More.Includes, "")
		list("Included by", r.IncludedBy, r.More.IncludedBy, "")
	}
	list("Links", r.Links, r.More.Links, "--linked-from")
	list("Backlinks", r.Backlinks, r.More.Backlinks, "--links-to")
	list("Siblings", r.Siblings, r.More.Siblings, "")
	return b.String() + "[" + r.describe() + "]\n"
}
