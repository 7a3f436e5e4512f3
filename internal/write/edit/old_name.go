package edit

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"wikitool/internal/page"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

type nameKind uint8

const (
	attachmentName nameKind = iota
	// pageName may be written without its extension.
	pageName
	folderName
	anchorName
)

// oldName finds the places where a text names what has moved. The name may be an ordinary word,
// so it counts only where the signs around it make it a path, an id or a link.
type oldName struct {
	kind      nameKind
	path      relpath.Wiki
	spellings []string
	// remaining holds the files and folders that have the same name after the move, without a page's extension.
	remaining map[relpath.Wiki]bool
	// remainingIn holds the names of the folders in which those stand, folded.
	remainingIn map[string]bool
	// needsFolder is true if every path to it has its own folder's name, as in the subfolder of a site.
	needsFolder bool
}

// occurrence is a place that may name what has moved.
type occurrence struct {
	offset int
	// isLikely is true if it also has the extension, or the folder.
	isLikely bool
}

func oldAnchor(anchor string) *oldName {
	if anchor == "" {
		return &oldName{}
	}
	return &oldName{kind: anchorName, spellings: []string{anchor}}
}

// oldPath returns the name of a file or a folder, given the files that there are once it has moved.
func oldPath(path relpath.Wiki, kind nameKind, files []relpath.Wiki) *oldName {
	name := page.Name(path)
	// A site's URL has the name escaped, or in lower case with hyphens.
	spellings := []string{name, url.PathEscape(name), strings.ReplaceAll(name, " ", "-"), strings.ToLower(strings.ReplaceAll(name, " ", "-"))}
	slices.Sort(spellings)
	n := &oldName{kind: kind, path: path, spellings: slices.Compact(spellings), remaining: map[relpath.Wiki]bool{}, remainingIn: map[string]bool{}}
	for _, file := range files {
		if !strings.Contains(string(file), name) {
			continue
		}
		for at := page.TrimExt(file); at != "."; at = at.Dir() {
			if at.Base() == name {
				n.remaining[at] = true
				n.remainingIn[page.Fold(at.Dir().Base())] = true
			}
		}
	}
	return n
}

// find returns the occurrences of the name in the text of a file, in order.
func (n *oldName) find(file relpath.Wiki, text string) []occurrence {
	var found []occurrence
	for _, spelling := range n.spellings {
		for at := 0; ; at += len(spelling) {
			i := strings.Index(text[at:], spelling)
			if i < 0 {
				break
			}
			at += i
			before := text[:at]
			after := text[at+len(spelling):]
			if n.isNamedBetween(file, before, after) {
				isLikely := n.kind == attachmentName || leadingExtension(after) != "" || n.isOwnFolder(folderBefore(before))
				found = append(found, occurrence{offset: at, isLikely: isLikely})
			}
		}
	}
	slices.SortFunc(found, func(a, b occurrence) int { return a.offset - b.offset })
	return found
}

// folderBefore returns the name of the folder with which a text ends, folded, or "".
func folderBefore(text string) string {
	path, isInFolder := strings.CutSuffix(text, "/")
	if !isInFolder {
		return ""
	}
	return page.Fold(path[len(strings.TrimRightFunc(path, isNameCharacter)):])
}

// isOwnFolder reports whether a name is that of the folder which held it. A URL may have lost a number before it, and a path a word before a space.
func (n *oldName) isOwnFolder(name string) bool {
	own := page.Hyphenate(n.path.Dir().Base())
	name = page.Hyphenate(name)
	return name != "" && (own == name || strings.HasSuffix(own, "-"+name))
}

func isNameCharacter(r rune) bool {
	return r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

func (n *oldName) isNamedBetween(file relpath.Wiki, before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	ending := leadingExtension(after)
	next, _ := utf8.DecodeRuneInString(after)
	switch {
	case isNameCharacter(last), last == '.', isNameCharacter(next), strings.HasSuffix(before, "</"):
		return false
	case n.kind == anchorName:
		return last == '#'
	case ending != "":
		isPageEnding := ending == ".html" || page.SyntaxOf(ending) != page.NoSyntax
		return n.kind == pageName && isPageEnding && !n.meansAnother(file, before)
	}
	isFile := n.kind == attachmentName && n.path.Ext() != ""
	inside, _ := utf8.DecodeRuneInString(strings.TrimPrefix(after, "/"))
	if next == '/' && n.kind != folderName && isNameCharacter(inside) {
		return false // a folder of that name
	}
	isInPath := last == '/' || next == '/'
	isLink := n.kind == pageName && (last == '#' || strings.HasSuffix(before, "[[") || strings.HasSuffix(before, "]("))
	// In prose, quotes and lists hold ordinary words.
	isSetting := page.SyntaxOf(file) == page.NoSyntax && isWholeValue(before, after)
	return (isFile || isInPath || isLink || isSetting) && !n.meansAnother(file, before)
}

// leadingExtension returns the extension with which text starts, or "".
func leadingExtension(text string) string {
	rest, hasDot := strings.CutPrefix(text, ".")
	if length := len(rest) - len(strings.TrimLeftFunc(rest, isNameCharacter)); hasDot && length > 0 {
		return text[:length+1]
	}
	return ""
}

// isWholeValue reports whether what stands between two texts is all of a quoted string, or the last value on its line.
func isWholeValue(before, after string) bool {
	for _, quote := range [...]string{`"`, "'"} {
		if strings.HasSuffix(before, quote) && strings.HasPrefix(after, quote) {
			return true
		}
	}
	opening := strings.TrimRight(before, " \t")
	closing := strings.TrimLeft(after, " \t\r")
	opensValue := opening == "" || strings.ContainsAny(opening[len(opening)-1:], "\n:=-")
	return opensValue && (closing == "" || closing[0] == '\n')
}

// meansAnother reports whether the name, after that text in a file, fits a namesake better than what has moved.
func (n *oldName) meansAnother(file relpath.Wiki, before string) bool {
	if folder := folderBefore(before); folder != "" {
		return !n.isOwnFolder(folder) && (n.needsFolder || n.remainingIn[folder])
	}
	if len(n.remaining) == 0 {
		return false
	}
	hasItBeside := n.remaining[file.Dir().Join(page.Name(n.path))]
	return hasItBeside || !glob.Under(n.path, file.Dir()) && !file.IsOutside() && page.SyntaxOf(file) != page.NoSyntax
}
