package wiki

import (
	"context"
	"path"
	"slices"

	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/query/history"
	"wikitool/internal/query/links"
	"wikitool/internal/query/lint"
	"wikitool/internal/query/locate"
	"wikitool/internal/query/render"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// ViewRequest names what a browser is to show.
type ViewRequest struct {
	// Path is a folder from the root, or else names a page as in a [ReadRequest]. The root itself is "".
	Path string
	// FrontPage shows a folder's README or index, if it has one, instead of its listing.
	FrontPage bool
	// AllBacklinks lists every page that links to it, and not only the first 30.
	AllBacklinks bool
}

// ViewResult is a page or a folder, with what a browser shows around it.
type ViewResult struct {
	// Page is nil for a folder, and Listing is empty for a page.
	Page    *PageView   `json:"page"`
	Listing []TreeEntry `json:"listing"`
	// Tree has the wiki's folders, opened along the way there.
	Tree []TreeEntry `json:"tree"`
	// MovedFrom is the path or the name that was asked for, if history shows that the page once had it.
	MovedFrom string `json:"moved_from,omitempty"`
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
	// HTML is the value with its links and its nested keys. It is safe to serve.
	HTML string `json:"html"`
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
		res := &ViewResult{Stamp: stampOf(s)}
		number, _, err := locate.Page(ctx, s, string(name))
		// An old path must not be taken for a namesake in some folder.
		isNamesake := err == nil && page.SyntaxOf(name) != page.NoSyntax && s.Path(number) != name
		if err != nil || isNamesake {
			if moved, ok := w.movedTo(ctx, s, name); ok {
				number = moved
				res.MovedFrom = string(name)
			} else if err != nil {
				return nil, err
			}
		}
		res.Page, err = w.viewPage(ctx, s, number, req)
		if err != nil {
			return nil, err
		}
		res.Tree = treeTo(s, s.Path(number))
		return res, nil
	})
}

// movedTo returns the page that once had a path or a name. Where history cannot be read, as outside git, none had.
func (w *Wiki) movedTo(ctx context.Context, s *corpus.Snapshot, old relpath.Wiki) (number int, ok bool) {
	past, err := history.OpenCheckout(ctx, w.loader, s.Config, w.kept.history)
	if err != nil {
		return 0, false
	}
	defer past.Close()
	reader := s.Reader(ctx)
	defer reader.Close()
	former, err := past.Locate(s, string(old))
	if err != nil {
		return 0, false
	}
	latest, err := past.MovedTo(s, reader, former.Path)
	if err != nil {
		return 0, false
	}
	return s.Find(latest)
}

func (w *Wiki) viewPage(ctx context.Context, s *corpus.Snapshot, number int, req ViewRequest) (*PageView, error) {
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
	html, err := render.Page(graph, reader, number, doc.Document)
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
		view.Fields = append(view.Fields, FieldValue{Name: field.Key, Values: field.Strings(), HTML: render.Field(graph, doc.Document, field)})
	}
	inbound := graph.Backlinks(number)
	if !req.AllBacklinks {
		view.MoreBacklinks = max(len(inbound)-mostBacklinks, 0)
	}
	for _, from := range inbound[:len(inbound)-view.MoreBacklinks] {
		view.Backlinks = append(view.Backlinks, backlinkOf(graph, reader, from, number))
	}
	return view, ctx.Err()
}

func backlinkOf(g *links.Graph, reader *corpus.Reader, from, to int) Backlink {
	const longest = 200
	p := g.Page(from)
	backlink := Backlink{Link: Link{Path: string(p.Path), Title: p.Title}}
	text := reader.Text(from)
	if len(text) != p.Size {
		return backlink // it has changed since the snapshot
	}
	for i, edge := range g.Edges(from) {
		if ref := p.Refs[i]; edge.Page == to && !p.InComment(ref.Start) {
			backlink.Sentence = plain.Clip(render.NewProse(p, text, g.Snapshot.ParseOptions(p.Path)).Sentence(ref.Line, ref.Column), longest)
			break
		}
	}
	return backlink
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
