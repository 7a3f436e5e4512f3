package web

import (
	"net/http"
	"net/url"
	"path"
	"strconv"

	"wikitool/internal/page"
	"wikitool/internal/query/render"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/wiki"
)

// pageView is what the template "page" is given.
type pageView struct {
	*wiki.ViewResult
	// CameFrom is the old path by which the reader reached the page, or "".
	CameFrom string
	// NeedsTitle is true unless the page opens with a heading of the first level or, as a part of an AsciiDoc book may, of any.
	NeedsTitle bool
	Map        neighbourMap
}

// neighbourMap is the drawing of a page's neighbours. They fan out to one side, which leaves each title a line of its own.
type neighbourMap struct {
	Height, Middle int
	Nodes          []mapNode
}

type mapNode struct {
	wiki.Neighbour
	Y int
}

func (s *server) page(r *http.Request) (string, *pageView, error) {
	name := path.Clean(r.PathValue("path"))
	res, err := s.wiki.View(r.Context(), wiki.ViewRequest{Path: name, FrontPage: r.URL.Path == "/", AllBacklinks: r.FormValue("backlinks") == "all"})
	if err != nil {
		return "", nil, err
	}
	v := &pageView{ViewResult: res, CameFrom: r.FormValue("from")}
	switch {
	case res.MovedFrom != "":
		return "", nil, redirection(render.PageURL(relpath.Wiki(res.Page.Path), "") + "?from=" + url.QueryEscape(res.MovedFrom))
	case res.Page == nil && name == ".":
		return "Pages", v, nil
	case res.Page == nil:
		return name, v, nil
	}
	v.NeedsTitle = len(res.Page.Outline) == 0 || res.Page.Outline[0].Level > 1 && page.SyntaxOf(res.Page.Path) != page.AsciiDoc
	v.Map = drawNeighbours(res.Page.Neighbours)
	return res.Page.Title, v, nil
}

func drawNeighbours(neighbours []wiki.Neighbour) neighbourMap {
	const rowHeight, longestTitle = 20, 30
	drawing := neighbourMap{Height: rowHeight * len(neighbours), Middle: rowHeight * len(neighbours) / 2}
	for row, neighbour := range neighbours {
		neighbour.Title = plain.Clip(neighbour.Title, longestTitle)
		drawing.Nodes = append(drawing.Nodes, mapNode{Neighbour: neighbour, Y: rowHeight*row + rowHeight/2})
	}
	return drawing
}

func (s *server) source(r *http.Request) (string, *wiki.SourceResult, error) {
	name := r.PathValue("path")
	res, err := s.wiki.ViewSource(r.Context(), name)
	if err != nil {
		return "", nil, fileError(name, err)
	}
	return name, res, nil
}

// lineURL returns the address of a line of a file, or "" if the site does not serve the file.
func lineURL(path string, line int) string {
	if relpath.Wiki(path).IsOutside() {
		return ""
	}
	return (&url.URL{Path: "/source/" + path, Fragment: "L" + strconv.Itoa(max(line, 1))}).String()
}
