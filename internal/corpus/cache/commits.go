package cache

import (
	"cmp"
	"encoding/binary"
	"io"
	"maps"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"wikitool/internal/text/relpath"
)

// Commit is what the history needs to know of a commit in order to walk past it. None of it ever changes.
type Commit struct {
	ID      plumbing.Hash
	Tree    plumbing.Hash
	Parents []plumbing.Hash
	// Time is when it was committed, in seconds.
	Time int64
	// IsCompared is true once Files and Moves have been worked out.
	IsCompared bool
	// Files are the pages that it changed. A merge has only those that it changed beyond merging them.
	Files []FileChange
	// Moves are the pages of a merge that have another name in one of its parents.
	Moves []Move
}

// FileChange is what a commit did to a page.
type FileChange struct {
	// Path is the new name, or that of a deleted page. From is the old name, if it had another.
	Path, From relpath.Repo
	// Before and After are blobs. One that is absent is zero.
	Before, After plumbing.Hash
	// In a merge, what was there before may itself be a merge: that of Before and Other, which both come from Base.
	Other, Base plumbing.Hash
}

// Move is the name that a page has in one parent of a merge.
type Move struct {
	Parent     int
	From, Path relpath.Repo
}

// Commits is a set of commits, of which some may still be in a file. It is not safe for concurrent use.
//
// The file has blocks of commits, newest first, so that a walk reads only as far back as it goes.
// Before them stands a table with the signature, and before that the table's size.
type Commits struct {
	signature string
	known     map[plumbing.Hash]*Commit
	file      io.ReaderAt
	unread    []commitBlock
	isChanged bool
}

type commitBlock struct {
	span
	// newest is the time of its first commit.
	newest int64
}

const (
	commitsPerBlock = 256
	tableSizeBytes  = 4
)

// OpenCommits returns an empty set unless the file is sound, and has that signature. The file may be nil.
func OpenCommits(file io.ReaderAt, signature string) *Commits {
	c := &Commits{signature: signature, known: map[plumbing.Hash]*Commit{}, file: file}
	size := c.read(span{size: tableSizeBytes})
	if size == nil {
		return c
	}
	table := span{offset: tableSizeBytes, size: int(binary.LittleEndian.Uint32(size))}
	d := verifyChecksum(c.read(table))
	if d.string() != signature {
		return c
	}
	offset := table.offset + table.size
	c.unread = decodeList(&d, func() commitBlock {
		block := commitBlock{span: span{offset: offset, size: d.int()}, newest: d.fixed()}
		offset += block.size
		return block
	})
	return c
}

// read returns nil if the file lacks those bytes.
func (c *Commits) read(s span) []byte {
	if c.file == nil || s.size <= 0 {
		return nil
	}
	// A damaged size must not cause a huge allocation, so the last byte is tried first.
	if n, _ := c.file.ReadAt(make([]byte, 1), int64(s.offset+s.size-1)); n == 0 {
		return nil
	}
	data := make([]byte, s.size)
	if n, _ := c.file.ReadAt(data, int64(s.offset)); n < s.size {
		return nil
	}
	return data
}

// Find returns a commit, or nil. It does not look in the part of the file that is unread.
func (c *Commits) Find(id plumbing.Hash) *Commit { return c.known[id] }

// ReadBackTo reads the stored commits that are no older than a time. A damaged block is as good as none.
func (c *Commits) ReadBackTo(time int64) {
	for len(c.unread) > 0 && c.unread[0].newest >= time {
		d := verifyChecksum(c.read(c.unread[0].span))
		c.unread = c.unread[1:]
		block := decodeList(&d, d.commit)
		for i := range block {
			c.known[block[i].ID] = &block[i]
		}
	}
}

// Put adds a commit, or notes that more has become known of it. The set must have been read back to its time.
func (c *Commits) Put(commit *Commit) {
	c.known[commit.ID] = commit
	c.isChanged = true
}

// IsChanged reports whether the set knows more than its file.
func (c *Commits) IsChanged() bool { return c.isChanged }

// Encode returns the content of a file for the set.
func (c *Commits) Encode() []byte {
	var blocks encoder
	var rows []commitBlock
	newestFirst := slices.SortedFunc(maps.Values(c.known), func(a, b *Commit) int { return cmp.Compare(b.Time, a.Time) })
	for block := range slices.Chunk(newestFirst, commitsPerBlock) {
		start := len(blocks.buf)
		blocks.int(len(block))
		for _, commit := range block {
			blocks.commit(commit)
		}
		rows = append(rows, commitBlock{span: blocks.addChecksum(start), newest: block[0].Time})
	}
	for _, block := range c.unread {
		if data := c.read(block.span); data != nil {
			blocks.buf = append(blocks.buf, data...)
			rows = append(rows, block)
		}
	}
	var table encoder
	table.string(c.signature)
	table.int(len(rows))
	for _, row := range rows {
		table.int(row.size)
		table.fixed(row.newest)
	}
	table.addChecksum(0)
	return slices.Concat(binary.LittleEndian.AppendUint32(nil, uint32(len(table.buf))), table.buf, blocks.buf)
}

func (d *decoder) commit() Commit {
	path := func() relpath.Repo { return relpath.Repo(d.string()) }
	c := Commit{ID: d.hash(), Tree: d.hash(), Parents: decodeList(d, d.hash), Time: d.fixed(), IsCompared: d.bool()}
	c.Files = decodeList(d, func() FileChange {
		return FileChange{Path: path(), From: path(), Before: d.hash(), After: d.hash(), Other: d.hash(), Base: d.hash()}
	})
	c.Moves = decodeList(d, func() Move { return Move{Parent: d.int(), From: path(), Path: path()} })
	return c
}

func (e *encoder) commit(c *Commit) {
	e.hash(c.ID, c.Tree)
	e.int(len(c.Parents))
	e.hash(c.Parents...)
	e.fixed(c.Time)
	e.bool(c.IsCompared)
	e.int(len(c.Files))
	for _, f := range c.Files {
		e.string(string(f.Path), string(f.From))
		e.hash(f.Before, f.After, f.Other, f.Base)
	}
	e.int(len(c.Moves))
	for _, m := range c.Moves {
		e.int(m.Parent)
		e.string(string(m.From), string(m.Path))
	}
}

// hash writes the zero id, which is common, as an empty string.
func (e *encoder) hash(ids ...plumbing.Hash) {
	for _, id := range ids {
		if id.IsZero() {
			e.string("")
		} else {
			e.string(string(id[:]))
		}
	}
}

func (d *decoder) hash() (id plumbing.Hash) {
	copy(id[:], d.string())
	return id
}
