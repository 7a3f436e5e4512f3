package code

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/query/links"
	"wikitool/internal/text/near"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// LockFile, at the wiki's root, records the code that each page was last checked against.
const LockFile = ".wikitool.lock"

const lockHeader = "# wikitool lock 1"

// Cited is a page's citation of code. Both paths are from the wiki's root.
type Cited struct {
	Page     relpath.Wiki
	File     relpath.Wiki
	Fragment string
}

// Lock holds the accepted hash of each citation.
type Lock map[Cited]string

// ParseLock reads a lock file.
func ParseLock(data []byte) (Lock, error) {
	file, err := textfile.Decode(data)
	lock := Lock{}
	n := 0
	for line := range strings.Lines(file.Text) {
		line = strings.TrimSpace(line)
		n++
		if strings.HasPrefix(line, "# wikitool lock ") && !strings.HasPrefix(line+":", lockHeader+":") {
			return nil, fault.Failed(fault.CodeState, "%s was written by a newer wikitool", LockFile).Then("Upgrade wikitool.")
		}
		var c Cited
		var hash string
		if line == "" || line[0] == '#' {
			continue
		}
		_, err = fmt.Sscanf(line, "%q %q %q %s", &c.Page, &c.File, &c.Fragment, &hash)
		if err != nil {
			break
		}
		lock[c] = hash
	}
	if err != nil {
		return nil, fault.Usage(fault.CodeLockFile, "%s:%d cannot be read", LockFile, n).
			Then("Delete that line, and run `wikitool code accept`.")
	}
	return lock, nil
}

// Bytes returns the lock's file: sorted, with a blank line between entries, so that git can merge two changes to it.
func (l Lock) Bytes() []byte {
	data := []byte(lockHeader + ": page, file, symbol, hash. Written by `wikitool code accept`.\n")
	for _, c := range slices.SortedFunc(maps.Keys(l), func(a, b Cited) int {
		return cmp.Or(cmp.Compare(a.Page, b.Page), cmp.Compare(a.File, b.File), cmp.Compare(a.Fragment, b.Fragment))
	}) {
		data = fmt.Appendf(data, "\n%q %q %q %s\n", c.Page, c.File, c.Fragment, l[c])
	}
	return data
}

// CitationOf returns the citation that a resolved reference is, if it is one.
func CitationOf(from relpath.Wiki, ref page.Ref, edge links.Edge) (Cited, bool) {
	ext := strings.ToLower(edge.File.Ext())
	isDocument := page.SyntaxOf(edge.File) != page.NoSyntax || slices.Contains([]string{".html", ".base", ".canvas"}, ext)
	_, _, citesLines := LineRange(ref.Fragment)
	isCode := !isDocument && page.MediaType(edge.File) == "" && (ext != "" || citesLines)
	isFile := edge.Found() && edge.Match != links.Folder
	isLink := (ref.Kind == page.Link || ref.Kind == page.Wikilink) && !ref.Has(page.Embed|page.Dormant)
	return Cited{Page: from, File: edge.File, Fragment: ref.Fragment}, isLink && isFile && isCode
}

// LineRange reads L10 or L10-L20.
func LineRange(fragment string) (first, last int, ok bool) {
	from, to, isRange := strings.Cut(fragment, "-")
	if !isRange {
		to = from
	}
	first, errFirst := strconv.Atoi(strings.TrimPrefix(from, "L"))
	last, errLast := strconv.Atoi(strings.TrimPrefix(to, "L"))
	return first, last, strings.HasPrefix(fragment, "L") && errFirst == nil && errLast == nil
}

// Citations checks citations against the code. It reads nothing until it is
// asked, and then only the cited files. It is safe for concurrent use.
type Citations struct {
	// Lock returns what has been accepted.
	Lock func() (Lock, error)

	load  func(file relpath.Wiki) citedFile
	mu    sync.Mutex
	files map[relpath.Wiki]citedFile
}

type citedFile struct {
	text    string
	read    bool
	symbols []Symbol
	// complete is true if a symbol that is not among them is certainly missing.
	complete bool
}

// NewCitations returns the checker for a snapshot.
func NewCitations(ctx context.Context, s *corpus.Snapshot) *Citations {
	// A damaged index is reported by the code commands; here it only leaves symbols unchecked.
	indexes := sync.OnceValue(func() []*Index { all, _ := readIndexes(s); return all })
	return &Citations{
		files: map[relpath.Wiki]citedFile{},
		Lock: sync.OnceValues(func() (Lock, error) {
			if !s.HasFile(LockFile) {
				return Lock{}, nil
			}
			data, err := s.ReadRepoFile(ctx, s.RepoPath(LockFile))
			if err != nil {
				return nil, err
			}
			return ParseLock(data)
		}),
		load: func(cited relpath.Wiki) citedFile {
			file := s.RepoPath(cited)
			data, err := s.ReadRepoFile(ctx, file)
			f := citedFile{text: string(data), read: err == nil}
			if f.read && file.Ext() == ".go" {
				f.symbols, f.complete = goSymbols(Source{Path: file, Text: data})
				return f
			}
			for _, ix := range indexes() {
				if f.read && ix.Files[file] == digest(data) {
					f.symbols = slices.DeleteFunc(slices.Clone(ix.Symbols), func(s Symbol) bool { return s.Path != file })
					f.complete = true
				}
			}
			return f
		},
	}
}

// Check returns the hash of what is cited, or why it is missing. Both are empty if it cannot tell.
func (c *Citations) Check(cited Cited) (hash, missing string) {
	c.mu.Lock()
	f, ok := c.files[cited.File]
	if !ok {
		f = c.load(cited.File)
		c.files[cited.File] = f
	}
	c.mu.Unlock()
	first, last, isRange := LineRange(cited.Fragment)
	switch {
	case !f.read:
		return "", ""
	case cited.Fragment == "":
		return textHash(cited.File, f.text), ""
	case isRange:
		lines := textfile.NewLines(f.text)
		if first < 1 || last < first || last > lines.Count() {
			return "", fmt.Sprintf("%s has the lines 1 to %d; correct the range", cited.File, lines.Count())
		}
		return textHash(cited.File, lines.Range(first, last)), ""
	case !f.complete:
		return "", ""
	}
	// A name may mean several declarations, such as Go's init, and then it cites them all.
	var hashes, names []string
	for _, i := range Named(f.symbols, cited.Fragment, func(Symbol) bool { return true }) {
		hashes = append(hashes, f.symbols[i].Hash)
	}
	if len(hashes) > 0 {
		return digest([]byte(strings.Join(hashes, " "))), ""
	}
	for _, s := range f.symbols {
		names = append(names, s.Name)
	}
	return "", fmt.Sprintf("%s has no symbol %s%s; correct the link, and check the page", cited.File, cited.Fragment, near.Hint(cited.Fragment, names))
}
