package passage

import "strings"

// listState follows paragraphs and lists from line to line.
type listState struct {
	isAsciiDoc bool
	afterBlank bool
	inList     bool
	// top is the depth of the items at the top of the list.
	top int
}

// jointBefore returns the joint between a line and the one that was given before it.
func (s *listState) jointBefore(line string) joint {
	// The marks of a quotation count as its indent.
	text := strings.TrimLeft(line, " \t>")
	if strings.TrimSpace(line) == "" {
		s.afterBlank = true
		return noJoint
	}
	afterBlank := s.afterBlank
	s.afterBlank = false
	indent := line[:len(line)-len(text)]
	depth := len(indent) + 3*strings.Count(indent, "\t")
	marker := listMarker(text)
	if s.isAsciiDoc && marker != "" {
		// AsciiDoc nests a list by repeating its marker, and not by indenting it.
		depth = max(strings.Count(marker, "*"), strings.Count(marker, "."))
	}
	isNested := s.inList && depth > s.top
	switch {
	case marker == "" && !afterBlank:
		return betweenLines
	case isNested:
		return inItem + joint(min(depth-s.top, maxDepth))
	}
	s.inList = marker != ""
	s.top = depth
	return betweenBlocks
}

// listMarker returns the bullet or the number with which text starts, or "".
func listMarker(text string) string {
	const longest = 10
	end := strings.IndexAny(text[:min(len(text), longest+1)], " \t")
	if end <= 0 {
		return ""
	}
	marker := text[:end]
	afterDigits := strings.TrimLeft(marker, "0123456789")
	isBullet := marker == "-" || marker == "+" || strings.Trim(marker, "*") == "" || strings.Trim(marker, ".") == ""
	isNumber := afterDigits != marker && (afterDigits == "." || afterDigits == ")")
	if isBullet || isNumber {
		return marker
	}
	return ""
}
