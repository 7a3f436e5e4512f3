package edit

import (
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// editFor returns the edit that puts a request's text in the place of a range of a file.
func editFor(file relpath.Wiki, text string, at page.Edit, req Request) page.Edit {
	if req.Action == Append {
		if edit, continues := continuation(file, text, at.Start, req.Text); continues {
			return edit
		}
	}
	at.Text = textToInsert(text, at, req)
	return at
}

// continuation returns the edit that adds rows or items to the table or the list that comes last before an offset.
// A blank line before them would end the table, and spread the list out.
func continuation(file relpath.Wiki, text string, offset int, added string) (edit page.Edit, continues bool) {
	const asciiDocTable = "|==="
	added = textfile.LF(added)
	before := strings.TrimRight(text[:offset], " \t\r\n")
	lastLine := strings.LastIndexByte(before, '\n') + 1
	at := offset
	if end := strings.IndexByte(text[len(before):offset], '\n'); end >= 0 {
		at = len(before) + end + 1
	}
	switch {
	case !strings.HasPrefix(added, "|"):
		continues = continuesList(before, added)
	case page.SyntaxOf(file) == page.AsciiDoc:
		continues = before[lastLine:] == asciiDocTable && !strings.HasPrefix(added, asciiDocTable)
		at = lastLine
	default:
		_, hasHeader := tableHeader.First(added)
		continues = strings.HasPrefix(before[lastLine:], "|") && !hasHeader
	}
	if !continues {
		return edit, false
	}
	added = strings.TrimRight(added, "\n") + "\n"
	if text[at-1] != '\n' {
		added = "\n" + added
	}
	return page.Edit{Start: at, End: at, Text: strings.ReplaceAll(added, "\n", textfile.EOL(text))}, true
}

var (
	// tableHeader matches a text that starts a table of its own.
	tableHeader = page.NewPattern("-", `\A.*\n[|: ]*-[-|: ]*(?:\n|\z)`)
	// listMark matches the start of an item. Its sign, in group 1 or 2, is the same for all the items of one list.
	listMark = page.NewPattern("", `\A *(?:\d*([.)])|([-+*]))[.*]* `)
)

// kindOfItem returns the sign that starts an item, or "" for another line.
func kindOfItem(line string) string {
	m, isItem := listMark.First(line)
	if !isItem || strings.Trim(line, "-* \r") == "" {
		return ""
	}
	return m.Text(1) + m.Text(2)
}

// continuesList reports whether a text starts with an item for the list with which another ends, and which has no blank lines.
func continuesList(before, added string) bool {
	first, _, _ := strings.Cut(added, "\n")
	kind := kindOfItem(first)
	if kind == "" {
		return false
	}
	isNested := strings.HasPrefix(first, " ")
	for rest := before; rest != ""; {
		start := strings.LastIndexByte(rest, '\n') + 1
		line := rest[start:]
		rest = rest[:max(start-1, 0)]
		isIndented := strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t")
		switch {
		case isBlank(line):
			return false
		case kindOfItem(line) != "" && isNested:
			return true
		case isIndented:
		default:
			return kindOfItem(line) == kind && !endsWithItemAndGap(rest, kind)
		}
	}
	return false
}

// endsWithItemAndGap reports whether the item after a text is one of a list that has blank lines between its items.
func endsWithItemAndGap(text, kind string) bool {
	if !isBlank(text[strings.LastIndexByte(text, '\n')+1:]) {
		return false
	}
	text = strings.TrimRight(text, " \t\r\n")
	return kindOfItem(text[strings.LastIndexByte(text, '\n')+1:]) == kind
}
