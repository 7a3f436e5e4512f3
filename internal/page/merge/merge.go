// Package merge combines two people's versions of a file, where git has called them a conflict.
//
// [File] merges a page as prose: its frontmatter by key and its lists by item, then its lines, then the
// words of a line that both have changed. What it cannot merge it returns as places, which [Options.Keep]
// can settle. It writes no word that neither side wrote, and drops none unless it is told to.
package merge

import (
	"bytes"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/textfile"
)

// Sides holds something once for each of the three versions in a merge.
type Sides[T any] struct {
	// Base is the version that both sides started from.
	Base   T
	Mine   T
	Theirs T
}

// each returns what f makes of each version.
func each[T, U any](s Sides[T], f func(T) U) Sides[U] {
	return Sides[U]{Base: f(s.Base), Mine: f(s.Mine), Theirs: f(s.Theirs)}
}

// pick returns the value of the side that has changed it. If both have, in different ways, it returns theirs and false.
func pick[T comparable](s Sides[T]) (value T, ok bool) {
	if s.Theirs == s.Base {
		return s.Mine, true
	}
	return s.Theirs, s.Mine == s.Base || s.Mine == s.Theirs
}

// Keep says whose version of a place in conflict stays.
type Keep string

// The choices. The zero value settles nothing.
const (
	KeepMine   Keep = "mine"
	KeepTheirs Keep = "theirs"
	KeepBoth   Keep = "both"
)

// Options say how to merge.
type Options struct {
	// Syntax is the page's. With page.NoSyntax, the file is merged only as git would, by lines that do not touch.
	Syntax page.Syntax
	Keep   Keep
}

// Place is a passage that the two sides have changed in different ways. It holds whole lines, with Unix line ends.
type Place struct {
	Sides[string]
	// Line is where it starts in my version.
	Line int
}

// Result is the outcome of a merge.
type Result struct {
	// Data is the merged file. It is nil if there are places and no choice to settle them.
	Data   []byte
	Places []Place
}

// File merges three versions of a file. The base is nil if both sides have created it, which is always a conflict.
// It reports false if they are not text, are too long, or if the result cannot be stored in their encoding.
func File(versions Sides[[]byte], o Options) (Result, bool) {
	files := each(versions, decode)
	if files.Base == nil || files.Mine == nil || files.Theirs == nil {
		return Result{}, false
	}
	texts := each(files, func(f *textfile.File) string { return f.Text })
	normal, restoreLineEnds := normalise(texts)

	var merged pieces
	switch {
	case versions.Base == nil:
		merged = twoNewFiles(normal, o.Syntax)
	case o.Syntax == page.NoSyntax:
		merged = asGitWould(normal)
	default:
		merged = asProse(normal, o.Syntax)
	}
	result := Result{Places: merged.places()}
	if len(result.Places) > 0 && o.Keep == "" {
		return result, true
	}
	storedAs := files.Theirs
	if files.Mine.Encoding != files.Base.Encoding {
		storedAs = files.Mine
	}
	data, err := storedAs.Encode(restoreLineEnds(merged.text(o.Keep)))
	result.Data = append([]byte{}, data...)
	return result, err == nil
}

// maxLines bounds the memory of a merge, in which each line takes far more room than its text.
const maxLines = 500_000

// decode returns nil for what is not text, is too long, or could not be written back byte for byte.
func decode(data []byte) *textfile.File {
	file, err := textfile.Decode(data)
	// A pointer to a file in Git LFS is text, but not the file's.
	if err != nil || strings.HasPrefix(file.Text, "version https://git-lfs") || strings.Count(file.Text, "\n") > maxLines {
		return nil
	}
	again, err := file.Encode(file.Text)
	if err != nil || !bytes.Equal(again, data) {
		return nil
	}
	return &file
}

// normalise gives every line a Unix line end, the last one too, so that an editor's habits are no conflict.
// The function that it returns gives a merged text the line ends that the sides agree on.
func normalise(texts Sides[string]) (normal Sides[string], restore func(string) string) {
	usesCRLF, _ := pick(each(texts, func(text string) bool { return textfile.EOL(text) == "\r\n" }))
	isOpen := func(text string) bool { return text != "" && !strings.HasSuffix(text, "\n") }
	endsOpen, _ := pick(each(texts, isOpen))
	normal = each(texts, func(text string) string {
		if isOpen(text) {
			text += "\n"
		}
		return textfile.LF(text)
	})
	return normal, func(text string) string {
		if endsOpen {
			text = strings.TrimSuffix(text, "\n")
		}
		if usesCRLF {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		return text
	}
}

// asProse merges a page. If the result is not one that both writers could have meant, it falls back on git's rule.
func asProse(texts Sides[string], syntax page.Syntax) pieces {
	docs := each(texts, func(text string) *document { return parse(text, syntax) })
	merged, byKey := mergeFrontmatter(docs)
	body := each(docs, func(d *document) lines { return d.linesFrom(0) })
	if byKey {
		body = each(docs, func(d *document) lines { return d.linesFrom(d.Body) })
	}
	merged = append(merged, mergeLines(body)...)
	if !isSound(merged, docs, syntax) {
		return asGitWould(texts)
	}
	return merged
}

// twoNewFiles makes one place of two files that have only their name in common.
func twoNewFiles(texts Sides[string], syntax page.Syntax) pieces {
	if texts.Mine == texts.Theirs {
		return pieces{{text: texts.Mine}}
	}
	docs := each(texts, func(text string) *document { return parse(text, syntax) })
	frontmatter, byKey := mergeFrontmatter(docs)
	bodies := each(docs, func(d *document) string { return d.text[d.Body:] })
	if !byKey {
		// Frontmatter counts only at the very start, so the page that has some comes first.
		bodies = texts
		if docs.Mine.Body > 0 {
			bodies = Sides[string]{Mine: texts.Theirs, Theirs: texts.Mine}
		}
	}
	// Two pages of one name mostly open with the same title, which is needed once.
	shared := commonOpening(bodies.Mine, bodies.Theirs)
	rest := joinBlocks(bodies.Theirs[len(shared):], bodies.Mine[len(shared):])
	return pieces{{place: &Place{Sides: texts, Line: 1}, text: frontmatter.text(KeepBoth) + shared + rest}}
}

// commonOpening returns the whole paragraphs with which two texts both start.
func commonOpening(a, b string) string {
	size := 0
	for paragraph := range strings.SplitAfterSeq(a, "\n\n") {
		if !strings.HasPrefix(b[size:], paragraph) {
			break
		}
		size += len(paragraph)
	}
	return a[:size]
}
