package cache

import (
	"encoding/binary"
	"hash/crc32"
)

// encoder writes numbers as varints, and strings with their length.
type encoder struct{ buf []byte }

func (e *encoder) int(ns ...int) {
	for _, n := range ns {
		e.buf = binary.AppendUvarint(e.buf, uint64(n))
	}
}

func (e *encoder) fixed(ns ...int64) {
	for _, n := range ns {
		e.buf = binary.LittleEndian.AppendUint64(e.buf, uint64(n))
	}
}

func (e *encoder) bool(b bool) {
	if b {
		e.int(1)
	} else {
		e.int(0)
	}
}

func (e *encoder) string(ss ...string) {
	for _, s := range ss {
		e.int(len(s))
		e.buf = append(e.buf, s...)
	}
}

func (e *encoder) strings(ss []string) {
	e.int(len(ss))
	e.string(ss...)
}

func (e *encoder) stat(s FileStat) { e.fixed(s.Size, s.Modified, s.Changed, s.Inode) }

// addChecksum ends the record that began at start with its checksum.
func (e *encoder) addChecksum(start int) span {
	e.buf = binary.LittleEndian.AppendUint32(e.buf, crc32.ChecksumIEEE(e.buf[start:]))
	return span{offset: start, size: len(e.buf) - start}
}

// span is the place of a sealed record.
type span struct{ offset, size int }

// verifyChecksum returns a decoder for a record, which has failed if the checksum is wrong.
func verifyChecksum(record []byte) decoder {
	body, isWhole := withoutChecksum(record)
	return decoder{rest: string(body), failed: !isWhole}
}

func withoutChecksum(record []byte) (body []byte, isWhole bool) {
	n := len(record) - crc32.Size
	if n < 0 || crc32.ChecksumIEEE(record[:n]) != binary.LittleEndian.Uint32(record[n:]) {
		return nil, false
	}
	return record[:n], true
}

// decoder reads what encoder wrote. After a failure it returns zero values.
type decoder struct {
	rest   string
	failed bool
}

func (d *decoder) fail() { *d = decoder{failed: true} }

func (d *decoder) int() int {
	n := 0
	for i := 0; i < len(d.rest) && i < 8; i++ {
		c := d.rest[i]
		n |= int(c&0x7f) << (7 * i)
		if c < 0x80 {
			d.rest = d.rest[i+1:]
			return n
		}
	}
	d.fail()
	return 0
}

// count reads the length of a list, which cannot exceed the bytes that are left.
func (d *decoder) count() int {
	n := d.int()
	if n < 0 || n > len(d.rest) {
		d.fail()
		return 0
	}
	return n
}

func (d *decoder) fixed() int64 {
	if len(d.rest) < 8 {
		d.fail()
		return 0
	}
	n := binary.LittleEndian.Uint64([]byte(d.rest[:8]))
	d.rest = d.rest[8:]
	return int64(n)
}

func (d *decoder) bool() bool { return d.int() != 0 }

func (d *decoder) string() string {
	n := d.count()
	s := d.rest[:n]
	d.rest = d.rest[n:]
	return s
}

func (d *decoder) strings() []string { return decodeList(d, d.string) }

func (d *decoder) stat() FileStat {
	return FileStat{Size: d.fixed(), Modified: d.fixed(), Changed: d.fixed(), Inode: d.fixed()}
}

func decodeList[T any](d *decoder, item func() T) []T {
	n := d.count()
	if n == 0 {
		return nil
	}
	list := make([]T, n)
	for i := range list {
		list[i] = item()
	}
	return list
}
