package passage

import (
	"strconv"
	"strings"
)

// markAsciiDocTable marks a table between delimiters. Its first row is the header if an option says
// so, or if it stands on one line before a blank one.
func (l *layout) markAsciiDocTable(from, to int) {
	settings := ""
	if from > 0 && strings.HasPrefix(l.textOf(from-1, from), "[") {
		settings = l.textOf(from-1, from)
	}
	startsRow := l.findAsciiDocRows(from, to, columnsIn(settings))
	t := table{from: from, rows: from, to: to}
	implied := from+2 < to && !l.lines[from+1].blank && l.lines[from+2].blank
	if (implied || strings.Contains(settings, "header")) && !strings.Contains(settings, "noheader") {
		firstRow, _ := l.trim(from+1, to)
		t.rows = min(firstRow+1, to)
		for t.rows < to && !startsRow[t.rows-from] {
			t.rows++
		}
	}
	l.markTable(t)
	for line := t.rows + 1; line < to; line++ {
		if !startsRow[line-from] {
			l.join(line, betweenLines)
		}
	}
}

// findAsciiDocRows reports, for each line of a table, whether a row starts there. A row is so many
// cells, however they are spread over lines. Where that count cannot be told, the layout is the clue.
func (l *layout) findAsciiDocRows(from, to, columns int) []bool {
	cellsOn := func(line int) int {
		text := l.textOf(line, line+1)
		return strings.Count(text, "|") - strings.Count(text, `\|`)
	}
	firstRow, _ := l.trim(from+1, to)
	if columns == 0 && firstRow < to && cellsOn(firstRow) > 1 {
		columns = cellsOn(firstRow)
	}
	body := l.textOf(from, to)
	hasSpans := strings.Contains(body, "+|") || strings.Contains(body, "*|")
	startsRow := make([]bool, to-from)
	cells := 0
	// The last line is the delimiter.
	for line := firstRow; line < to-1; line++ {
		more := cellsOn(line)
		if columns > 0 && !hasSpans {
			startsRow[line-from] = more > 0 && cells%columns == 0
		} else {
			startsRow[line-from] = more > 1 || more > 0 && l.lines[line-1].blank
		}
		cells += more
	}
	return startsRow
}

// columnsIn returns the number of columns that settings such as cols="1,2*" or cols=3 give, or 0.
func columnsIn(settings string) int {
	_, value, found := strings.Cut(settings, "cols=")
	if !found {
		return 0
	}
	if quoted, isQuoted := strings.CutPrefix(value, `"`); isQuoted {
		value, _, _ = strings.Cut(quoted, `"`)
	} else {
		value, _, _ = strings.Cut(strings.TrimSuffix(value, "]"), ",")
	}
	if count, err := strconv.Atoi(value); err == nil {
		return max(count, 0)
	}
	columns := 0
	for spec := range strings.SplitSeq(strings.ReplaceAll(value, ";", ","), ",") {
		times, _, isRepeated := strings.Cut(strings.TrimSpace(spec), "*")
		if count, err := strconv.Atoi(times); isRepeated && err == nil {
			columns += count
		} else {
			columns++
		}
	}
	return max(columns, 0)
}
