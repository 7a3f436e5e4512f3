package digest

import (
	"iter"
	"strings"

	"wikitool/internal/text/textdiff"
)

// figureLine is a line that an edit removes or adds, and that has a number, a date or a URL.
type figureLine struct {
	path string
	line int
	text string
}

// lineForm is what two lines share if they differ only in their figures.
type lineForm struct {
	words string
	// path is set for a short line, since another file may have the same by chance.
	path string
}

// figuresInMovedLines finds the lines that go in one place and come up in another with other figures,
// as a table's row does when it is sorted anew. Those are too short to count as a move, or have joined
// a paragraph. It leaves out what is among the known items.
func figuresInMovedLines(files []*file, known []Item) []Item {
	removed := map[lineForm][]figureLine{}
	for form, line := range figureLines(files, func(e textdiff.Edit) (string, int) { return e.Removed, e.OldLine }) {
		removed[form] = append(removed[form], line)
	}
	if len(removed) == 0 {
		return nil
	}
	added := map[lineForm][]figureLine{}
	var forms []lineForm
	for form, line := range figureLines(files, func(e textdiff.Edit) (string, int) { return e.Added, e.Line }) {
		if len(removed[form]) == 1 {
			added[form] = append(added[form], line)
			forms = append(forms, form)
		}
	}
	type place struct {
		path string
		line int
		kind Kind
	}
	isKnown := map[place]bool{}
	for _, item := range known {
		isKnown[place{path: item.Path, line: item.Line, kind: item.Kind}] = true
	}
	var items []Item
	for _, form := range forms {
		// Among several lines of one form, any pairing would be a guess.
		if len(added[form]) > 1 {
			continue
		}
		to := added[form][0]
		for _, item := range replacedFigures(removed[form][0].text, to.text, false) {
			item.Path = to.path
			item.Line = to.line
			item.Message += ", in: " + excerpt(to.text)
			if !isKnown[place{path: to.path, line: to.line, kind: item.Kind}] {
				items = append(items, item)
			}
		}
	}
	return items
}

// figureLines yields the lines with figures on one side of the edits. Side returns that text, and its first line's number.
func figureLines(files []*file, side func(textdiff.Edit) (text string, line int)) iter.Seq2[lineForm, figureLine] {
	return func(yield func(lineForm, figureLine) bool) {
		for _, f := range files {
			if !f.isWeighed() || f.isImage() {
				continue
			}
			for _, e := range f.revision.Edits {
				text, number := side(e)
				if e.Move != nil || !strings.Contains(text, "\n") {
					continue
				}
				for line := range strings.Lines(text) {
					line = withoutListNumber(strings.TrimSpace(line))
					form, hasFigure := formOf(f.Path, line)
					if hasFigure && !yield(form, figureLine{path: f.Path, line: number, text: line}) {
						return
					}
					number++
				}
			}
		}
	}
}

func withoutListNumber(line string) string {
	rest := strings.TrimLeft(line, "0123456789")
	if strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ") {
		return rest[len(". "):]
	}
	return line
}

// formOf reports false unless a line has both a figure and a word.
func formOf(path, line string) (lineForm, bool) {
	// A longer line is a paragraph, and is found as a move.
	const longest = 1024
	mayHaveFigure := strings.ContainsAny(line, "0123456789") || strings.Contains(line, "://")
	if len(line) > longest || !mayHaveFigure {
		return lineForm{}, false
	}
	var words strings.Builder
	for token := range textdiff.Tokens(line) {
		if figureKind(token) != "" {
			token = "\x00"
		}
		words.WriteString(token)
	}
	form := lineForm{words: words.String()}
	const shortestSentence = 5
	count := textdiff.WordCount(strings.ReplaceAll(form.words, "\x00", " "))
	if count < shortestSentence {
		form.path = path
	}
	return form, count > 0
}
