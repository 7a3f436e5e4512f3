package merge

import (
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/textdiff"
	"wikitool/internal/text/textfile"
)

// isSound checks a merge as a whole. Two changes that are each harmless where they stand can still, together,
// leave a page that does not parse, define one footnote twice, put cells in the wrong column, or bring back what one side deleted.
func isSound(merged pieces, docs Sides[*document], syntax page.Syntax) bool {
	if bringsBackDeleted(merged.text(""), docs) {
		return false
	}
	result := parse(merged.text(KeepMine), syntax)
	keepsColumns := syntax != page.Markdown || raggedRows(result) <= raggedRows(docs.Mine)+raggedRows(docs.Theirs)
	return keepsColumns && parsesAsWell(result, docs) && !definesTwice(result, docs)
}

// bringsBackDeleted reports whether one side deleted a word that the other only moved, so that it is still there.
// Only a word that the base has once can show that.
func bringsBackDeleted(text string, docs Sides[*document]) bool {
	tallies := each(docs, func(d *document) textdiff.Tally { return textdiff.TallyOf(d.text) })
	for word := range textdiff.WordsOf(text) {
		if tallies.Base[word] == 1 && tallies.Mine[word]+tallies.Theirs[word] == 1 {
			return true
		}
	}
	return false
}

// parsesAsWell reports whether the result has no fault of syntax that both sides were free of.
func parsesAsWell(result *document, docs Sides[*document]) bool {
	for _, rule := range []string{"frontmatter", "unclosed-block", "conflict-markers"} {
		breaks := func(d *document) bool {
			return slices.ContainsFunc(d.Problems, func(p page.Problem) bool { return p.Rule == rule })
		}
		if breaks(result) && !breaks(docs.Mine) && !breaks(docs.Theirs) {
			return false
		}
	}
	// Lines that are added above frontmatter turn it into text.
	hasFrontmatter, _ := pick(each(docs, func(d *document) bool { return d.Body > 0 }))
	return hasFrontmatter == (result.Body > 0)
}

func definesTwice(result *document, docs Sides[*document]) bool {
	mine := docs.Mine.linesFrom(0).definedNames()
	theirs := docs.Theirs.linesFrom(0).definedNames()
	for name, times := range result.linesFrom(0).definedNames() {
		if times > max(mine[name], theirs[name]) {
			return true
		}
	}
	return false
}

// raggedRows counts the rows of tables that have more or fewer cells than their header,
// as one side's new row does when the other has added a column.
func raggedRows(d *document) int {
	text := textfile.NewLines(d.text)
	cells := func(line int) int {
		row := strings.ReplaceAll(strings.TrimLeft(text.Text(line), "> \t"), `\|`, "")
		return strings.Count(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(row), "|"), "|"), "|")
	}
	ragged := 0
	for _, block := range d.Blocks {
		for row := 1; row < block.Lines && block.Kind == page.TableBlock; row++ {
			if cells(block.Line+row) != cells(block.Line) {
				ragged++
			}
		}
	}
	return ragged
}
