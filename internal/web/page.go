package web

import (
	"html/template"
	"net/http"
	"path"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/query/links"
	"wikitool/internal/query/lint"
	"wikitool/internal/query/locate"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textfile"
)

// The most that a page shows of each list.
const (
	mostSiblings   = 60
	mostBacklinks  = 30
	mostNeighbours = 8
	mostListed     = 2000
)

type pageView struct {
	// Page is nil for a folder that has no front page.
	Page          *page.Page
	Body          template.HTML
	NeedsTitle    bool
	Tree, Listing []entry
	Findings      []lint.Finding
	Backlinks     []backlink
	MoreBacklinks int
	Neighbours    []neighbour
	// MapHeight and MapMiddle place the drawing of the neighbours.
	MapHeight, MapMiddle int
}

type entry struct {
	Name, Path      string
	Depth           int
	Folder, Current bool
}

type backlink struct{ Path, Title, Sentence string }

type neighbour struct {
	Path, Title string
	Y           int
	Inbound     bool
}

func (s *site) page(r *http.Request) (string, *pageView, error) {
	name := path.Clean(r.PathValue("path"))
	v, err := look(r.Context(), s, func(snapshot *corpus.Snapshot) (*pageView, error) {
		if listing := children(snapshot, name); len(listing) > 0 || name == "." {
			front := links.NewResolver(links.World{Files: snapshot.Files}).Front(name)
			if _, isPage := snapshot.Find(front); !isPage || name != "." || r.URL.Path != "/" {
				return &pageView{Listing: window(listing, 0, mostListed), Tree: tree(snapshot, name)}, nil
			}
			name = front
		}
		number, _, err := locate.Page(r.Context(), snapshot, name)
		if err != nil {
			return nil, err
		}
		report, err := lint.Run(r.Context(), snapshot, lint.Options{Only: func(file string) bool { return file == snapshot.Path(number) }})
		if err != nil {
			return nil, err
		}
		reader := snapshot.Reader(r.Context())
		defer reader.Close()
		doc, body := reader.Document(number), &renderer{graph: report.Graph, reader: reader}
		err = body.render(doc, "", "")
		v := &pageView{
			Page: doc.Page, Body: template.HTML(body.out.String()), Tree: tree(snapshot, doc.Path), Findings: report.Findings[:min(len(report.Findings), 50)],
			NeedsTitle: len(doc.Sections) == 0 || doc.Sections[0].Level > 1,
		}
		v.relate(report.Graph, reader, number)
		return v, err
	})
	if err == nil && v.Page != nil {
		return v.Page.Title, v, nil
	}
	if name == "." {
		return "Pages", v, err
	}
	return name, v, err
}

// children returns the folders and the pages that stand directly in a folder.
func children(s *corpus.Snapshot, dir string) []entry {
	var folders, pages []entry
	for i := range s.Len() {
		file := s.Path(i)
		if !glob.Under(file, dir) || file == dir {
			continue
		}
		name, _, nested := strings.Cut(strings.TrimPrefix(file, dir+"/"), "/")
		if !nested {
			pages = append(pages, entry{Name: page.Name(file), Path: file})
		} else if len(folders) == 0 || folders[len(folders)-1].Name != name {
			folders = append(folders, entry{Name: name, Path: path.Join(dir, name), Folder: true})
		}
	}
	return append(folders, pages...)
}

// window keeps the entries around one of them, and ends in a link to all if it left some out.
func window(entries []entry, at, most int) []entry {
	if len(entries) <= most {
		return entries
	}
	from := max(min(at-most/4, len(entries)-most), 0)
	return append(slices.Clone(entries[from:from+most]), entry{Name: plain.Number(len(entries)-most) + " more…", Path: path.Dir(entries[0].Path)})
}

// tree returns the folders, opened along the way to a page or a folder.
func tree(s *corpus.Snapshot, to string) []entry {
	var open func(dir string, depth int) []entry
	open = func(dir string, depth int) (list []entry) {
		all := children(s, dir)
		for _, e := range window(all, slices.IndexFunc(all, func(e entry) bool { return glob.Under(to, e.Path) }), mostSiblings) {
			e.Depth, e.Current = min(depth, 6), e.Path == to && e.Path != dir
			if list = append(list, e); e.Folder && glob.Under(to, e.Path) {
				list = append(list, open(e.Path, depth+1)...)
			}
		}
		return list
	}
	return open(".", 0)
}

func (v *pageView) relate(g *links.Graph, reader *corpus.Reader, number int) {
	in := g.Backlinks(number)
	v.MoreBacklinks = max(len(in)-mostBacklinks, 0)
	for _, from := range in[:len(in)-v.MoreBacklinks] {
		p := g.Page(from)
		ref := p.Refs[slices.IndexFunc(g.Edges[from], func(e links.Edge) bool { return e.Page == number })]
		v.Backlinks = append(v.Backlinks, backlink{p.Path, p.Title, sentence(textfile.NewLines(reader.Text(from)).Text(ref.Line), ref.Column)})
	}
	near := slices.Clone(in[:min(len(in), mostNeighbours/2)])
	for _, i := range slices.Concat(g.Outgoing(number), in) {
		if len(near) < mostNeighbours && !slices.Contains(near, i) {
			near = append(near, i)
		}
	}
	// They fan out to one side, which leaves each title a line of its own.
	const row = 20
	v.MapHeight, v.MapMiddle = row*len(near), row*len(near)/2
	for n, i := range near {
		v.Neighbours = append(v.Neighbours, neighbour{g.Page(i).Path, plain.Clip(g.Page(i).Title, 30), row*n + row/2, slices.Contains(in, i)})
	}
}

// sentence returns the sentence of a line that holds a column.
func sentence(line string, column int) string {
	runes := []rune(line)
	at := len(string(runes[:min(column-1, len(runes))]))
	start, end := strings.LastIndex(line[:at], ". ")+1, len(line)
	if n := strings.Index(line[at:], ". "); n >= 0 {
		end = at + n + 1
	}
	return plain.Clip(strings.Trim(page.Prose(line[start:end]), " -*|>\t"), 200)
}
