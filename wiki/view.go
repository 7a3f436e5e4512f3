package wiki

import (
	"context"
	"path"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/query/links"
	"wikitool/internal/query/lint"
	"wikitool/internal/query/locate"
	"wikitool/internal/query/render"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// ViewRequest names what a browser is to show.
type ViewRequest struct {
	// Path is a folder from the root, or else names a page as in a [ReadRequest]. The root itself is "".
	Path string
	// FrontPage shows a folder's README or index, if it has one, instead of its listing.
	FrontPage bool
}

// ViewResult is a page or a folder, with what a browser shows around it.
type ViewResult struct {
	// Page is nil for a folder, and Listing is empty for a page.
	Page    *PageView   `json:"page"`
	Listing []TreeEntry `json:"listing"`
	// Tree has the wiki's folders, opened along the way there.
	Tree []TreeEntry `json:"tree"`
	Stamp
}

// PageView is a rendered page.
type PageView struct {
	Path  string `json:"path"`
	Title string `json:"title"`
	// HTML is safe to serve. It links to pages as /page/PATH, and to other files as /file/PATH.
	HTML     string       `json:"html"`
	Outline  []Heading    `json:"outline"`
	Fields   []FieldValue `json:"fields"`
	Findings []Finding    `json:"findings"`
	// Backlinks are the first few pages that link here, and MoreBacklinks counts the rest.
	Backlinks     []Backlink  `json:"backlinks"`
	MoreBacklinks int         `json:"more_backlinks"`
	Neighbours    []Neighbour `json:"neighbours"`
}

// FieldValue is a field of a page's frontmatter.
type FieldValue struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

// Backlink is a page that links to another, with the sentence in which it first does.
type Backlink struct {
	Link
	Sentence string `json:"sentence"`
}

// Neighbour is a page that is one link away, in either direction.
type Neighbour struct {
	Link
	// Inbound is true if it links to the page that is being viewed.
	Inbound bool `json:"inbound"`
}

// The most that a PageView has of each list.
const (
	mostViewFindings = 50
	mostBacklinks    = 30
	mostNeighbours   = 8
)

// View renders a page, or lists a folder.
func (w *Wiki) View(ctx context.Context, req ViewRequest) (*ViewResult, error) {
	w, err := w.Pin(ctx)
	if err != nil {
		return nil, err
	}
	return withSnapshot(ctx, w, corpus.Pages, "", func(s *corpus.Snapshot) (*ViewResult, error) {
		name := relpath.Wiki(path.Clean(req.Path))
		if listing := children(s, name); len(listing) > 0 || name == "." {
			front := links.NewResolver(links.LinkTargets{Files: s.Files}).FolderPage(name)
			if _, isPage := s.Find(front); !isPage || !req.FrontPage {
				return &ViewResult{Listing: entriesAround(listing, 0, mostListed), Tree: treeTo(s, name), Stamp: stampOf(s)}, nil
			}
			name = front
		}
		number, _, err := locate.Page(ctx, s, string(name))
		if err != nil {
			return nil, err
		}
		view, err := w.viewPage(ctx, s, number)
		if err != nil {
			return nil, err
		}
		return &ViewResult{Page: view, Tree: treeTo(s, relpath.Wiki(view.Path)), Stamp: stampOf(s)}, nil
	})
}

func (w *Wiki) viewPage(ctx context.Context, s *corpus.Snapshot, number int) (*PageView, error) {
	graph, err := w.links(ctx, s)
	if err != nil {
		return nil, err
	}
	report, err := lint.RunOn(ctx, graph, lint.Options{Only: func(file relpath.Wiki) bool { return file == s.Path(number) }})
	if err != nil {
		return nil, err
	}
	reader := s.Reader(ctx)
	defer reader.Close()
	doc := &document{Document: reader.Document(number), number: number}
	html, err := render.Page(graph, reader, doc.Document)
	if err != nil {
		return nil, err
	}
	view := &PageView{
		Path:       string(doc.Path),
		Title:      doc.Title,
		HTML:       html,
		Outline:    doc.outline(page.NoSection, 0),
		Findings:   findingsOf(report.Findings[:min(len(report.Findings), mostViewFindings)]),
		Neighbours: neighboursOf(graph, number),
	}
	for _, field := range doc.Fields.Items {
		view.Fields = append(view.Fields, FieldValue{Name: field.Key, Values: field.Strings()})
	}
	view.Backlinks, view.MoreBacklinks = backlinksOf(graph, reader, number)
	return view, nil
}

func backlinksOf(g *links.Graph, reader *corpus.Reader, number int) (first []Backlink, more int) {
	all := g.Backlinks(number)
	for _, from := range all[:min(len(all), mostBacklinks)] {
		p := g.Page(from)
		ref := p.Refs[slices.IndexFunc(g.Edges(from), func(e links.Edge) bool { return e.Page == number })]
		line := textfile.NewLines(reader.Text(from)).Text(ref.Line)
		first = append(first, Backlink{Link: Link{Path: string(p.Path), Title: p.Title}, Sentence: sentenceAt(line, ref.Column)})
	}
	return first, len(all) - len(first)
}

// neighboursOf gives half of the places to pages that link here, and fills the rest with those that are linked to.
func neighboursOf(g *links.Graph, number int) []Neighbour {
	inbound := g.Backlinks(number)
	chosen := slices.Clone(inbound[:min(len(inbound), mostNeighbours/2)])
	for _, i := range slices.Concat(g.Outgoing(number), inbound) {
		if len(chosen) < mostNeighbours && !slices.Contains(chosen, i) {
			chosen = append(chosen, i)
		}
	}
	neighbours := make([]Neighbour, len(chosen))
	for n, i := range chosen {
		p := g.Page(i)
		neighbours[n] = Neighbour{Link: Link{Path: string(p.Path), Title: p.Title}, Inbound: slices.Contains(inbound, i)}
	}
	return neighbours
}

// sentenceAt returns the sentence of a line that holds a column.
func sentenceAt(line string, column int) string {
	runes := []rune(line)
	offset := len(string(runes[:min(column-1, len(runes))]))
	start := strings.LastIndex(line[:offset], ". ") + 1
	end := len(line)
	if n := strings.Index(line[offset:], ". "); n >= 0 {
		end = offset + n + 1
	}
	return plain.Clip(strings.Trim(page.Prose(line[start:end]), " -*|>\t"), 200)
}
