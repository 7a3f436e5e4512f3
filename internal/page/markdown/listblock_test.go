package markdown

import (
	"slices"
	"strings"
	"testing"

	"wikitool/internal/page"
)

func TestListBlocks(t *testing.T) {
	const (
		start = "<!-- wikitool-list --tag a -->\n"
		end   = "<!-- /wikitool-list -->\n"
	)
	for _, c := range []struct {
		name, text string
		// bodies are the texts between the comments, and problems the lines of the comments that are wrong.
		bodies    []string
		problems  []int
		otherLine int
	}{
		{name: "an empty one", text: start + end, bodies: []string{""}},
		{name: "a list", text: "# T\n\n" + start + "- [A](a.md)\n- [[b]]\n" + end + "After\n", bodies: []string{"- [A](a.md)\n- [[b]]\n"}},
		{name: "a table", text: start + "\n| a |\n|---|\n| b |\n" + end, bodies: []string{"\n| a |\n|---|\n| b |\n"}},
		{name: "flags on several lines", text: "<!-- wikitool-list\n  --tag a\n-->\n" + end, bodies: []string{""}},
		{name: "Windows line ends", text: strings.ReplaceAll(start+"- [[b]]\n"+end, "\n", "\r\n"), bodies: []string{"- [[b]]\r\n"}},
		{name: "a writer's words", text: start + "- [[a]]\n- [[b]], the best\n" + end, bodies: []string{"- [[a]]\n- [[b]], the best\n"}, otherLine: 3},
		{name: "an example in code", text: "```\n" + start + end + "```\n\n`" + strings.TrimSpace(start) + "`\n"},
		{name: "another word", text: "<!-- wikitool-lists -->\n"},
		{name: "no end", text: start + "Text\n", problems: []int{1}},
		{name: "no start", text: "Text\n\n" + end, problems: []int{3}},
		{name: "a lost end does not reach to the next", text: start + "\nText\n\n" + start + end, bodies: []string{""}, problems: []int{1}},
		{name: "in a quote", text: "> " + start + "> " + end, problems: []int{1, 2}},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := Parse("a.md", c.text, page.Options{})
			var bodies []string
			for _, b := range p.ListBlocks {
				bodies = append(bodies, c.text[b.Start:b.End])
				if b.Flags != "--tag a" || !strings.HasPrefix(c.text[b.FlagsStart:], b.Flags) || b.OtherLine != c.otherLine {
					t.Errorf("got %+v", b)
				}
			}
			var problems []int
			for _, problem := range p.Problems {
				problems = append(problems, problem.Line)
			}
			if !slices.Equal(bodies, c.bodies) || !slices.Equal(problems, c.problems) {
				t.Errorf("got the bodies %q and problems on %v", bodies, problems)
			}
		})
	}
}

func TestOnlyTheLinksInAListBlockAreMarked(t *testing.T) {
	p := Parse("a.md", "[[before]]\n\n<!-- wikitool-list -->\n- [[in]]\n<!-- /wikitool-list -->\n\n[[after]]\n", page.Options{})
	if len(p.Refs) != 3 {
		t.Fatalf("got %v", p.Refs)
	}
	for _, ref := range p.Refs {
		if ref.Has(page.InListBlock) != (ref.Target == "in") {
			t.Errorf("%s has the flags %b", ref, ref.Flags)
		}
	}
}
