package cache

import (
	"bytes"
	"os"

	"wikitool/internal/page"
	"wikitool/internal/page/terms"
	"wikitool/internal/text/relpath"
)

// Recent is a page that has changed since the index was built. A few of them
// are kept in a flat file beside it, so that each edit is parsed only once.
type Recent struct {
	Entry
	Page  *page.Page
	Terms []terms.Term
}

// EncodeRecent returns the content of that file. The pages must be sorted by path.
func EncodeRecent(signature string, pages []Recent) []byte {
	e := encoder{buf: append(make([]byte, 0, len(pages)<<13+1024), magic...)}
	e.string(signature)
	e.int(len(pages))
	for _, r := range pages {
		e.entry(r.Entry)
		e.page(r.Page)
		e.int(len(r.Terms))
		for _, t := range r.Terms {
			e.string(t.Key)
			e.int(t.Count, len(t.Regions))
			for _, region := range t.Regions {
				e.int(int(region))
			}
		}
	}
	e.addChecksum(len(magic))
	return e.buf
}

// ReadRecent returns the pages in such a file, or nil if it is missing, corrupt or has another signature.
func ReadRecent(path, signature string) []Recent {
	d := readChecksummed(path)
	if d.string() != signature {
		return nil
	}
	pages := decodeList(&d, func() Recent {
		e := d.entry()
		return Recent{Entry: e, Page: d.page(e.Path), Terms: decodeList(&d, func() terms.Term {
			return terms.Term{Key: d.string(), Count: d.int(), Regions: decodeList(&d, func() int32 { return int32(d.int()) })}
		})}
	})
	if d.failed {
		return nil
	}
	return pages
}

// readChecksummed opens a file that is one record.
func readChecksummed(path string) decoder {
	data, err := os.ReadFile(path)
	if err != nil || !bytes.HasPrefix(data, []byte(magic)) {
		return decoder{failed: true}
	}
	return verifyChecksum(data[len(magic):])
}

func (e *encoder) entry(x Entry) {
	e.string(string(x.Path), x.Blob)
	e.stat(x.Stat)
	e.int(x.Dialect, x.Length)
	e.bool(x.Unreadable)
}

func (d *decoder) entry() Entry {
	return Entry{Path: relpath.Wiki(d.string()), Blob: d.string(), Stat: d.stat(), Dialect: d.int(), Length: d.int(), Unreadable: d.bool()}
}
