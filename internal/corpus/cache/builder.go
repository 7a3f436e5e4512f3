package cache

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wikitool/internal/atomicfile"
	"wikitool/internal/page"
	"wikitool/internal/page/terms"
)

// blockSize is the size at which a block of postings is closed.
const blockSize = 16 << 10

// Builder makes an index from new pages and those kept from an older one.
// Pages must be given in the order of their paths.
type Builder struct {
	out      encoder
	entries  []Entry
	records  []span
	postings map[string]*encoder

	old *Index
	// kept maps an old entry to its new number plus one.
	kept []int
}

// NewBuilder starts an index. The old one may be nil.
func NewBuilder(old *Index) *Builder {
	b := &Builder{out: encoder{buf: []byte(magic)}, postings: map[string]*encoder{}, old: old}
	if old != nil {
		b.kept = make([]int, len(old.Entries))
	}
	return b
}

// Add stores a page that was just parsed.
func (b *Builder) Add(e Entry, p *page.Page, counts []terms.Term) {
	for _, t := range counts {
		b.list(t.Key).posting(len(b.entries), t.Count, t.Regions)
	}
	start := len(b.out.buf)
	b.out.page(p)
	b.entries = append(b.entries, e)
	b.records = append(b.records, b.out.addChecksum(start))
}

// Keep carries entry i of the old index over, as e.
func (b *Builder) Keep(e Entry, i int) {
	record := b.old.read(b.old.records[i])
	if verifyChecksum(record).failed {
		b.old.corrupt.Store(true)
	}
	b.entries = append(b.entries, e)
	b.records = append(b.records, span{offset: len(b.out.buf), size: len(record)})
	b.out.buf = append(b.out.buf, record...)
	b.kept[i] = len(b.entries)
}

func (b *Builder) list(key string) *encoder {
	list := b.postings[key]
	if list == nil {
		list = &encoder{}
		b.postings[key] = list
	}
	return list
}

// Finish returns the index's bytes. They are worthless if the old index is now Corrupt.
func (b *Builder) Finish(signature string) []byte {
	if b.old != nil {
		b.old.Scan("", func(key string, postings Postings) {
			list := b.list(key)
			postings.Each(func(entry, count int, regions []int32) {
				if n := b.kept[entry]; n > 0 {
					list.posting(n-1, count, regions)
				}
			})
		})
	}
	out := &b.out
	// Growing by steps would hold several copies of the whole index at once.
	size := 128 * len(b.entries)
	for key, list := range b.postings {
		size += len(key) + len(list.buf) + 4
	}
	out.buf = slices.Grow(out.buf, size)
	var blocks []block
	closeBlock := func() {
		if n := len(blocks); n > 0 {
			blocks[n-1].span = out.addChecksum(blocks[n-1].offset)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(b.postings)) {
		list := b.postings[key].buf
		if len(list) == 0 {
			continue
		}
		if n := len(blocks); n == 0 || len(out.buf)-blocks[n-1].offset+len(list) > blockSize {
			closeBlock()
			blocks = append(blocks, block{firstKey: key, span: span{offset: len(out.buf)}})
		}
		out.string(key, string(list))
	}
	closeBlock()

	tableAt := len(out.buf)
	out.string(signature)
	out.int(len(b.entries))
	for i, e := range b.entries {
		out.entry(e)
		out.int(b.records[i].offset, b.records[i].size)
	}
	out.int(len(blocks))
	for _, bl := range blocks {
		out.string(bl.firstKey)
		out.int(bl.offset, bl.size)
	}
	out.addChecksum(tableAt)
	out.fixed(int64(tableAt))
	return out.buf
}

// Save replaces a cache file. It ignores failure, which only costs the next run time.
func Save(path string, data []byte) {
	_ = atomicfile.Stream(path, 0o666, false, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	// A process that was killed while it saved has left its temporary file.
	siblings, _ := os.ReadDir(filepath.Dir(path))
	for _, sibling := range siblings {
		info, err := sibling.Info()
		if err == nil && strings.HasPrefix(sibling.Name(), atomicfile.TempPrefix) && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(filepath.Dir(path), sibling.Name()))
		}
	}
}
