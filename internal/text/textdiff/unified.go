package textdiff

import (
	"fmt"
	"slices"
	"strings"
)

// Unified returns the difference in the form of `diff -u`, or "" if there is none.
func Unified(oldName, newName, old, new string) string {
	const context = 3
	a := slices.Collect(strings.Lines(old))
	b := slices.Collect(strings.Lines(new))
	var out strings.Builder
	write := func(mark string, lines []string) {
		for _, line := range lines {
			out.WriteString(mark + line)
			if !strings.HasSuffix(line, "\n") {
				out.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
	for _, group := range grouped(Compare(a, b), context) {
		if out.Len() == 0 {
			fmt.Fprintf(&out, "--- a/%s\n+++ b/%s\n", oldName, newName)
		}
		first := group[0]
		last := group[len(group)-1]
		before := min(first.B0, context)
		after := min(len(b)-last.B1, context)
		fmt.Fprintf(&out, "@@ -%d,%d +%d,%d @@\n", min(first.A0-before+1, len(a)), last.A1-first.A0+before+after,
			min(first.B0-before+1, len(b)), last.B1-first.B0+before+after)
		at := first.B0 - before
		for _, block := range group {
			write(" ", b[at:block.B0])
			write("-", a[block.A0:block.A1])
			write("+", b[block.B0:block.B1])
			at = block.B1
		}
		write(" ", b[at:at+after])
	}
	return out.String()
}

// grouped joins the blocks whose context would touch.
func grouped(blocks []Block, context int) [][]Block {
	var groups [][]Block
	for i, block := range blocks {
		if i == 0 || block.B0-blocks[i-1].B1 > 2*context {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], block)
	}
	return groups
}
