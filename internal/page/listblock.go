package page

import (
	"sort"
	"strings"
)

// These words start the comments that enclose a ListBlock.
const (
	ListBlockStart = "wikitool-list"
	ListBlockEnd   = "/wikitool-list"
)

// ListBlock is a list or a table of pages between two comments, of which the first says what it is to hold.
type ListBlock struct {
	// Flags is the rest of the first comment, as it is written at the offset FlagsStart.
	Flags      string
	FlagsStart int
	// Line is that of the first comment.
	Line int
	// Start and End enclose the lines between the comments.
	Start, End int
	// Digest is ListDigest of those lines.
	Digest string
	// OtherLine, if not zero, is the first of them that has not the form of those with which a block is filled.
	OtherLine int
}

// ListDigest is the same for two lists that differ only in what a formatter changes: spaces, bullets and a table's rule.
func ListDigest(list string) string {
	var words []string
	for line := range strings.Lines(list) {
		if strings.Trim(line, "|-: \t\r\n") == "" {
			continue
		}
		words = append(words, strings.Fields(strings.TrimLeft(line, "-*+ "))...)
	}
	return Etag(strings.Join(words, " "))
}

// InListBlock reports whether an offset is in one of the page's list blocks, or in the comment that opens it.
func (p *Page) InListBlock(offset int) bool {
	i := sort.Search(len(p.ListBlocks), func(i int) bool { return p.ListBlocks[i].End > offset })
	return i < len(p.ListBlocks) && p.ListBlocks[i].FlagsStart <= offset
}
