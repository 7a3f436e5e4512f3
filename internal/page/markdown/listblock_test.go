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
		{name: "a list", text: "# T\n\n" + start + "- [A \\] b](a.md)\n" + end + "After\n", bodies: []string{"- [A \\] b](a.md)\n"}},
		{name: "a table", text: start + "\n| page | a |\n|---|---|\n| [B](b.md) | c |\n" + end, bodies: []string{"\n| page | a |\n|---|---|\n| [B](b.md) | c |\n"}},
		{name: "counts", text: start + "| value | pages |\n|---|---|\n| a | 2 |\n" + end, bodies: []string{"| value | pages |\n|---|---|\n| a | 2 |\n"}},
		{name: "flags on several lines", text: "<!-- wikitool-list\n  --tag a\n-->\n" + end, bodies: []string{""}},
		{name: "Windows line ends", text: strings.ReplaceAll(start+"- [B](b.md)\n"+end, "\n", "\r\n"), bodies: []string{"- [B](b.md)\r\n"}},
		{name: "a writer's words", text: start + "- [A](a.md)\n- [B](b.md), the best\n" + end, bodies: []string{"- [A](a.md)\n- [B](b.md), the best\n"}, otherLine: 3},
		{name: "a writer's URL", text: start + "- [A](https://example.org)\n" + end, bodies: []string{"- [A](https://example.org)\n"}, otherLine: 2},
		{name: "a writer's wikilink", text: start + "- [[Wanted]]\n" + end, bodies: []string{"- [[Wanted]]\n"}, otherLine: 2},
		{name: "a writer's table", text: start + "| My | 1 |\n" + end, bodies: []string{"| My | 1 |\n"}, otherLine: 2},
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
