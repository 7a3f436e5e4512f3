package links

import (
	"path"
	"slices"
	"strings"
	"sync"

	"wikitool/internal/text/relpath"
)

// fewNamesakes is the most files of one name that are all tried for each link.
const fewNamesakes = 8

// namesakes are the files that have one name, sorted. A site may have an index.md in each of
// thousands of folders, so its methods return only those that could be meant.
type namesakes struct {
	files []relpath.Wiki
	// crowd is nil if they are few.
	crowd func() *crowd
}

type crowd struct {
	// byFolder has each file under every ending of its folder's path, and under the whole path with a slash before it.
	byFolder map[string][]relpath.Wiki
	// shortlists holds what shortlist has returned for each nameQuery.
	shortlists sync.Map
}

func newCrowd(files []relpath.Wiki) *crowd {
	c := &crowd{byFolder: make(map[string][]relpath.Wiki, 2*len(files))}
	for _, file := range files {
		ending := "/" + looseFold(string(file.Dir()))
		for more := true; more; _, ending, more = strings.Cut(ending, "/") {
			c.byFolder[ending] = append(c.byFolder[ending], file)
		}
	}
	return c
}

// in returns at least those that stand in a folder, however its path is written.
func (n namesakes) in(dir relpath.Wiki) []relpath.Wiki {
	if n.crowd == nil {
		return n.files
	}
	return n.crowd().byFolder["/"+looseFold(string(dir))]
}

// candidates returns files among which a query from a page has the same answer as among all.
func (n namesakes) candidates(q nameQuery, from relpath.Wiki) []relpath.Wiki {
	if n.crowd == nil {
		return n.files
	}
	shortlists := &n.crowd().shortlists
	known, ok := shortlists.Load(q)
	if !ok {
		known = n.shortlist(q)
		shortlists.Store(q, known)
	}
	files := slices.Concat(known.([]relpath.Wiki), n.in(from.Dir().Join(q.want).Dir()))
	slices.Sort(files)
	return slices.Compact(files)
}

// shortlist returns the files that can be a query's answer or its ambiguous match, unless one stands
// beside the link: the first two that fit, and each that fits better than all before it.
func (n namesakes) shortlist(q nameQuery) []relpath.Wiki {
	pool := n.files
	if dir := path.Dir(q.want); dir != "." {
		pool = n.crowd().byFolder[looseFold(dir)]
	}
	var list []relpath.Wiki
	var best nameRank
	for _, file := range pool {
		rank, fits := q.rank(file, "")
		if !fits {
			continue
		}
		isBest := len(list) == 0 || rank.isBetter(best)
		if isBest {
			best = rank
		}
		if isBest || len(list) < 2 {
			list = append(list, file)
		}
	}
	return list
}
