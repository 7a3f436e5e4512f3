// Package cache owns the files that keep parsed pages, postings, links, findings and commits between runs.
//
// An index is one immutable file of checksummed records: a record for each
// page, blocks of postings in key order, and a table of both at the end. Only
// the table and the records that a query needs are read. Records are read
// rather than mapped, so a file cut short under a reader cannot crash it.
package cache

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

// magic opens every cache file. Its number changes with the format.
const magic = "wikitool cache 2\n"

// FileStat is the stat data by which a file is known to be unchanged. The zero value proves nothing.
type FileStat struct{ Size, Modified, Changed, Inode int64 }

// Entry is what the index knows of a page without reading its record.
type Entry struct {
	Path relpath.Wiki
	Stat FileStat
	// Blob is git's binary id for the file's bytes.
	Blob string
	// Dialect is a digest of the site's settings with which the page was parsed, or 0 outside any site.
	Dialect int
	// Length is the weighted number of tokens.
	Length     int
	Unreadable bool
}

// Index is an open index. It is safe for concurrent use.
type Index struct {
	// Entries are sorted by path.
	Entries []Entry

	file io.ReaderAt
	// text, if set, is the whole index, which has never left this process.
	text    string
	size    int
	records []span
	blocks  []block
	pages   []atomic.Pointer[page.Page]
	// heads is made on first use, and buffers holds room to read a record into.
	heads   func() []atomic.Pointer[page.Page]
	buffers sync.Pool
	corrupt atomic.Bool
}

type block struct {
	firstKey string
	span
}

// Open returns the index in a file, or nil if it is missing, corrupt, or was
// built under another signature. The file closes when the index is collected.
func Open(path, signature string) *Index {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	// On Windows, a file that is opened in this way can be moved aside for a newer one.
	f, err := os.OpenInRoot(filepath.Dir(path), filepath.Base(path))
	if err != nil {
		return nil
	}
	if info, err := f.Stat(); err == nil {
		if ix, built := load(f, int(info.Size())); ix != nil && built == signature {
			return ix
		}
	}
	_ = f.Close() // it was only read
	return nil
}

// FromBytes returns the index that a Builder finished.
func FromBytes(data []byte) *Index {
	ix, _ := load(bytes.NewReader(data), len(data))
	return ix
}

// Resident is FromBytes for an index that will answer many queries. It takes one more copy to make, and
// its records are then neither copied nor checked as they are read.
func Resident(data []byte) *Index {
	text := string(data)
	ix, _ := load(strings.NewReader(text), len(text))
	ix.text = text
	return ix
}

// Verify reads every record of an index file, and reports if one is corrupt.
// A missing file, or one of another version, is no error.
func Verify(path string) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if bytes.HasPrefix(data, []byte("wikitool cache ")) && len(data) > len(magic) && !bytes.HasPrefix(data, []byte(magic)) {
		return nil
	}
	if ix := FromBytes(data); ix != nil {
		for i := range ix.Entries {
			ix.Page(i)
		}
		ix.Scan("", func(string, Postings) {})
		if !ix.Corrupt() {
			return nil
		}
	}
	return errors.New("a checksum does not match")
}

func load(file io.ReaderAt, size int) (ix *Index, signature string) {
	ix = &Index{file: file, size: size}
	tail := ix.read(span{offset: size - 8, size: 8})
	if string(ix.read(span{offset: 0, size: len(magic)})) != magic || tail == nil {
		return nil, ""
	}
	tableAt := int(binary.LittleEndian.Uint64(tail))
	d := verifyChecksum(ix.read(span{offset: tableAt, size: size - 8 - tableAt}))
	signature = d.string()
	n := d.count()
	ix.Entries = make([]Entry, n)
	ix.records = make([]span, n)
	ix.pages = make([]atomic.Pointer[page.Page], n)
	ix.heads = sync.OnceValue(func() []atomic.Pointer[page.Page] { return make([]atomic.Pointer[page.Page], n) })
	for i := range n {
		ix.Entries[i] = d.entry()
		ix.records[i] = span{offset: d.int(), size: d.int()}
	}
	ix.blocks = decodeList(&d, func() block { return block{firstKey: d.string(), span: span{offset: d.int(), size: d.int()}} })
	if d.failed {
		return nil, ""
	}
	return ix, signature
}

func (ix *Index) read(s span) []byte { return ix.readInto(nil, s) }

func (ix *Index) readInto(buf []byte, s span) []byte {
	if s.offset < 0 || s.size < 0 || s.size > ix.size-s.offset {
		return nil
	}
	buf = slices.Grow(buf[:0], s.size)[:s.size]
	if n, _ := ix.file.ReadAt(buf, int64(s.offset)); n < s.size {
		return nil
	}
	return buf
}

func (ix *Index) open(record span) decoder {
	if ix.text != "" {
		return decoder{rest: ix.text[record.offset : record.offset+record.size-crc32.Size]}
	}
	return verifyChecksum(ix.read(record))
}

// Corrupt reports whether any record read so far was bad. If so, every answer
// from this index must be thrown away.
func (ix *Index) Corrupt() bool { return ix != nil && ix.corrupt.Load() }

// Page returns the facts of entry i.
func (ix *Index) Page(i int) *page.Page {
	if p := ix.pages[i].Load(); p != nil {
		return p
	}
	d := ix.open(ix.records[i])
	p := d.page(ix.Entries[i].Path)
	if d.failed {
		ix.corrupt.Store(true)
		p = &page.Page{Path: p.Path}
	}
	ix.pages[i].Store(p)
	return p
}

// Head returns entry i with at least its title, type, aliases, tags and fields. Those take far less memory than
// all its facts, and getting that memory is most of what a filter over every page costs.
func (ix *Index) Head(i int) *page.Page {
	if p := cmp.Or(ix.pages[i].Load(), ix.heads()[i].Load()); p != nil {
		return p
	}
	buf, isReused := ix.buffers.Get().(*[]byte)
	if !isReused {
		buf = new([]byte)
	}
	defer ix.buffers.Put(buf)
	*buf = ix.readInto(*buf, ix.records[i])
	d := headOf(*buf)
	p := d.head(ix.Entries[i].Path)
	if d.failed {
		ix.corrupt.Store(true)
	}
	ix.heads()[i].Store(&p)
	return &p
}

// Scan calls fn for each key that starts with prefix, in order.
func (ix *Index) Scan(prefix string, fn func(key string, postings Postings)) {
	first := sort.Search(len(ix.blocks), func(i int) bool { return ix.blocks[i].firstKey > prefix })
	for _, b := range ix.blocks[max(first-1, 0):] {
		if b.firstKey > prefix && !strings.HasPrefix(b.firstKey, prefix) {
			return
		}
		d := ix.open(b.span)
		for d.rest != "" {
			key := d.string()
			postings := d.string()
			if strings.HasPrefix(key, prefix) {
				fn(key, Postings{data: postings, entries: len(ix.Entries)})
			} else if key > prefix {
				return
			}
		}
		if d.failed {
			ix.corrupt.Store(true)
		}
	}
}

// Postings are the pages that have one key, in no particular order.
type Postings struct {
	data    string
	entries int
}

// Each calls fn for each page. The regions are valid only during the call.
func (p Postings) Each(fn func(entry, count int, regions []int32)) {
	var regions []int32
	for d := (decoder{rest: p.data}); d.rest != ""; {
		entry := d.int()
		count := d.int()
		regions = regions[:0]
		if count&1 == 1 {
			for range d.count() {
				regions = append(regions, int32(d.int()))
			}
		}
		if !d.failed && entry < p.entries {
			fn(entry, count>>1, regions)
		}
	}
}

func (e *encoder) posting(entry, count int, regions []int32) {
	if len(regions) == 0 {
		e.int(entry, count<<1)
		return
	}
	e.int(entry, count<<1|1, len(regions))
	for _, region := range regions {
		e.int(int(region))
	}
}
