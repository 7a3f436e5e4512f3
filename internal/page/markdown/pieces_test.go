package markdown

import (
	"reflect"
	"strings"
	"testing"

	"wikitool/internal/page"
)

func TestALongPageHasTheFactsOfItsParts(t *testing.T) {
	const entry = "## Entry\n\nSee [[a]], [b][ref] and this[^note]. ^id\n\n```\n# not a heading\n\n[[not a link]]\n```\n\n"
	n := 3 * pieceSize / len(entry)
	text := strings.Repeat(entry, n) + "```\n" + strings.Repeat("# code\n", pieceSize/4) + "```\n# Last\n\n[ref]: b.md\n[^note]: Here\n"
	p := Parse("log.md", text, page.Options{})
	if got, want := []int{len(p.Sections), len(p.Refs), len(p.IDs), len(p.Blocks), len(p.Problems)}, []int{n + 1, n + 1, n, n + 1, 0}; !reflect.DeepEqual(got, want) {
		t.Fatalf("sections, links, ids, blocks and problems: got %v, want %v", got, want)
	}
	for i, ref := range p.Refs[:n] {
		if text[ref.Start:ref.End] != "a" || ref.Line != 10*i+3 || p.Sections[i].Start != i*len(entry) {
			t.Fatalf("entry %d is misplaced: %#v, %+v", i, ref, p.Sections[i])
		}
	}
}
