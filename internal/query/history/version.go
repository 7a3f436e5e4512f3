package history

import (
	"errors"
	"io"

	"github.com/go-git/go-git/v5/plumbing"

	"wikitool/internal/corpus"
	"wikitool/internal/corpus/cache"
	"wikitool/internal/git"
	"wikitool/internal/page"
	"wikitool/internal/page/merge"
	"wikitool/internal/query/locate"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textdiff"
	"wikitool/internal/text/textfile"
)

// Version is a page as it once was.
type Version struct {
	Path relpath.Wiki
	// Exists is false before a page was made, and after it was deleted.
	Exists bool
	// Data is nil if the page is larger than the limit.
	Data []byte
	// Text has Unix line ends. It is empty if the page is not text.
	Text string

	opts   page.Options
	parsed *page.Page
}

// NewVersion returns the version that has some content.
func NewVersion(path relpath.Wiki, data []byte) *Version {
	file, _ := textfile.Decode(data) // what is not text has no words and no sections
	return &Version{Path: path, Exists: true, Data: data, Text: textfile.LF(file.Text)}
}

// VersionOf is NewVersion for a page whose sections are named as its site names them today.
func (h *History) VersionOf(path relpath.Wiki, data []byte) *Version {
	v := NewVersion(path, data)
	if h.ParseOptions != nil {
		v.opts = h.ParseOptions(path)
	}
	return v
}

// Page returns the facts of the text. It parses it on first use.
func (v *Version) Page() *page.Page {
	if v.parsed == nil {
		v.parsed, _ = corpus.Parse(v.Path, []byte(v.Text), v.opts)
	}
	return v.parsed
}

// SectionText returns a section with its heading and its children. For page.NoSection it returns "".
func (v *Version) SectionText(i int) string {
	if i == page.NoSection {
		return ""
	}
	end, _ := v.Page().End(i)
	return v.Text[v.Page().Sections[i].Start:end]
}

// ownText returns a section with its heading, and without its children.
func (v *Version) ownText(i int) string {
	sections := v.Page().Sections
	if i+1 == len(sections) {
		return v.Text[sections[i].Start:]
	}
	return v.Text[sections[i].Start:sections[i+1].Start]
}

// FindSection returns the section that a name means, or page.NoSection.
func (v *Version) FindSection(name string) int {
	i, err := locate.Section(v.Page(), name)
	if err != nil {
		return page.NoSection
	}
	return i
}

// dataOf returns nil for the zero id, and for a blob that is too large to be a page.
func (h *History) dataOf(id plumbing.Hash) ([]byte, error) {
	if id.IsZero() {
		return nil, nil
	}
	blob, err := h.Objects.EncodedObject(plumbing.BlobObject, id)
	if errors.Is(err, git.ErrTooLarge) || err == nil && blob.Size() > page.MaxSize {
		return nil, nil
	} else if err != nil {
		return nil, h.unreadable(id, err)
	}
	content, err := blob.Reader()
	if err != nil {
		return nil, h.unreadable(id, err)
	}
	defer content.Close()
	data := make([]byte, blob.Size())
	if _, err := io.ReadFull(content, data); err != nil {
		return nil, h.unreadable(id, err)
	}
	return data, nil
}

func (h *History) version(file relpath.Repo, blob plumbing.Hash) (*Version, error) {
	path := h.wikiPath(file)
	if v, known := h.versions.find(blob); known && v.Path == path {
		return v, nil
	}
	data, err := h.dataOf(blob)
	if err != nil {
		return nil, err
	}
	v := h.VersionOf(path, data)
	v.Exists = !blob.IsZero()
	// It holds the bytes, the text, and perhaps the facts.
	h.versions.add(blob, v, 3*len(data))
	return v, nil
}

// versionIn returns a page as a tree has it.
func (h *History) versionIn(tree plumbing.Hash, file relpath.Repo) (*Version, error) {
	blob, err := h.blobAt(tree, file)
	if err != nil {
		return nil, err
	}
	return h.version(file, blob)
}

// versionsOf returns a page before and after a change.
func (h *History) versionsOf(f cache.FileChange) (before, after *Version, err error) {
	after, err = h.version(f.Path, f.After)
	if err != nil {
		return nil, nil, err
	}
	before, err = h.version(oldPath(f), f.Before)
	if err != nil || f.Other.IsZero() {
		return before, after, err
	}
	base, baseErr := h.dataOf(f.Base)
	other, otherErr := h.dataOf(f.Other)
	merged := mergeKeepingAll(merge.Sides[[]byte]{Base: base, Mine: before.Data, Theirs: other}, page.SyntaxOf(f.Path))
	return h.VersionOf(before.Path, merged), after, errors.Join(baseErr, otherErr)
}

// mergeKeepingAll returns what a merge has before anyone chooses between two versions.
func mergeKeepingAll(versions merge.Sides[[]byte], syntax page.Syntax) []byte {
	// Most merges were made by git, by lines.
	if text, ok := textdiff.Merge(string(versions.Base), string(versions.Mine), string(versions.Theirs)); ok {
		return []byte(text)
	}
	if result, isText := merge.File(versions, merge.Options{Syntax: syntax, Keep: merge.KeepBoth}); isText {
		return result.Data
	}
	return versions.Mine
}
