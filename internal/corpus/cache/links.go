package cache

import "wikitool/internal/text/relpath"

// Links is a link graph as it is kept: which pages each page links to, and what that depends on. It is never changed.
type Links struct {
	// Signature covers all else that decides where a link leads.
	Signature string
	// Files are all that links could point at, and Pages all that have links. Both are sorted by path.
	Files []relpath.Wiki
	Pages []PageLinks
}

// PageLinks is one page of a kept graph.
type PageLinks struct {
	Path relpath.Wiki
	// Blob is git's binary id for the file's bytes.
	Blob      string
	Title     string
	Aliases   []string
	Addresses []string
	// Linked holds the other pages that it links to, by their places in Pages.
	Linked []int
	// OnlyListed holds those of them that only its list blocks link to, sorted.
	OnlyListed []int
	// OtherFiles holds the files other than pages that it links to or cites outside its list blocks, sorted.
	OtherFiles []relpath.Wiki
	// Lookups holds a hash of each name that was looked up for its links.
	Lookups []uint32
	// Digest covers its bytes, and where each of its links leads.
	Digest Digest
	// IsVolatile is true if its links can change while neither it nor any of those names does.
	IsVolatile bool
}

// ReadLinks returns the graph in a file, or nil if that is missing or corrupt.
func ReadLinks(path string) *Links {
	d := readChecksummed(path)
	links := &Links{Signature: d.string(), Files: relpath.Convert[relpath.Wiki](d.strings())}
	lookup := func() uint32 { return uint32(d.int()) }
	links.Pages = decodeList(&d, func() PageLinks {
		return PageLinks{
			Path: relpath.Wiki(d.string()), Blob: d.string(), Title: d.string(), Aliases: d.strings(), Addresses: d.strings(),
			Linked: decodeList(&d, d.int), OnlyListed: decodeList(&d, d.int), OtherFiles: relpath.Convert[relpath.Wiki](d.strings()),
			Lookups: decodeList(&d, lookup), Digest: Digest(d.fixed()), IsVolatile: d.bool(),
		}
	})
	if d.failed {
		return nil
	}
	return links
}

// Bytes returns the content of the graph's file.
func (l *Links) Bytes() []byte {
	e := encoder{buf: append(make([]byte, 0, 64*len(l.Files)+160*len(l.Pages)+1024), magic...)}
	e.string(l.Signature)
	e.strings(relpath.Strings(l.Files))
	e.int(len(l.Pages))
	for i := range l.Pages {
		p := &l.Pages[i]
		e.string(string(p.Path), p.Blob, p.Title)
		e.strings(p.Aliases)
		e.strings(p.Addresses)
		e.int(len(p.Linked))
		e.int(p.Linked...)
		e.int(len(p.OnlyListed))
		e.int(p.OnlyListed...)
		e.strings(relpath.Strings(p.OtherFiles))
		e.int(len(p.Lookups))
		for _, lookup := range p.Lookups {
			e.int(int(lookup))
		}
		e.fixed(int64(p.Digest))
		e.bool(p.IsVolatile)
	}
	e.addChecksum(len(magic))
	return e.buf
}
