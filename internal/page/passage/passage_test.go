package passage_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"wikitool/internal/page"
	"wikitool/internal/page/asciidoc"
	"wikitool/internal/page/markdown"
	"wikitool/internal/page/passage"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

func parse(name relpath.Wiki, text string) *page.Page {
	switch page.SyntaxOf(name) {
	case page.Markdown:
		return markdown.Parse(name, text, page.Options{})
	case page.AsciiDoc:
		return asciidoc.Parse(name, text, page.Options{})
	}
	return &page.Page{Path: name}
}

// split returns the passages of a file, and its text. A file that is not text has neither.
func split(name relpath.Wiki, data string) ([]passage.Passage, string) {
	file, _ := textfile.Decode([]byte(data))
	return passage.Split(parse(name, file.Text), file.Text), file.Text
}

// words returns that many bytes of text.
func words(size int) string { return strings.Repeat("word ", size/5)[:size-1] + "." }

// places words passages as "first-last", with "+line" for a header.
func places(passages []passage.Passage) string {
	var all []string
	for _, p := range passages {
		place := fmt.Sprintf("%d-%d", p.Line, p.LastLine())
		if p.Header.Text != "" {
			place += fmt.Sprint("+", p.Header.Line)
		}
		all = append(all, place)
	}
	return strings.Join(all, " ")
}

func TestWhereAPageIsCut(t *testing.T) {
	line := words(200) + "\n"
	row := "| a | " + words(200) + " |\n"
	for _, c := range []struct {
		name string
		file relpath.Wiki
		text string
		want string
	}{
		{"an empty page", "a.md", "\n \n", ""},
		{"small paragraphs are joined", "a.md", "One.\n\nTwo.\n\n\nThree.\n", "1-6"},
		{"up to the usual size", "a.md", strings.Repeat(line+"\n", 3), "1-3 5-5"},
		{"never across a heading", "a.md", "One.\n# Two\nThree.\n\n## Four\n\n## Five\n", "1-1 2-3 5-5 7-7"},
		{"the fields stand alone", "a.md", "---\na: b\n---\nOne.\n", "1-3 4-4"},
		{"a heading keeps its first paragraph", "a.md", "Two\n===\n\n" + words(900) + "\n\nEnd.\n", "1-4 6-6"},
		{"a wrapped paragraph stays whole", "a.md", strings.Repeat(line, 9) + "\nEnd.\n", "1-9 11-11"},
		{"unless it is huge", "a.log", strings.Repeat(line, 11), "1-2 3-4 5-6 7-8 9-10 11-11"},
		{"a list is cut between items", "a.md", strings.Repeat("- "+line+"  "+line, 3), "1-2 3-4 5-6"},
		{"also a numbered or a quoted one", "a.md", "1. " + line + line + "2) " + line + line + "\n> - " + line + "> " + line + "> - " + line, "1-2 3-4 6-7 8-8"},
		{"an item keeps its children", "a.md", "- One\n" + strings.Repeat("  - "+line, 3) + "\n  " + line + "- Two\n", "1-6 7-7"},
		{"unless they are many", "a.md", "- One\n" + strings.Repeat("  - "+line, 6), "1-3 4-5 6-7"},
		{"a listing stays whole", "a.md", "```\n" + strings.Repeat("- "+line+"\n", 4) + "```\n\nEnd.\n", "1-10 12-12"},
		{"and with the words that lead to it", "a.md", words(400) + "\n\nRun this:\n\n```\n" + strings.Repeat(line, 6) + "```\n", "1-1 3-12"},
		{"unless both are long", "a.md", strings.Repeat(line, 6) + "Run this:\n```\n" + strings.Repeat(line, 6) + "```\n", "1-7 8-15"},
		{"a long one is cut at its blank lines", "a.md", "```\n" + strings.Repeat(line+line+line+"\n", 4) + "```\n", "1-4 6-8 10-12 14-16 18-18"},
		{"rows get their header", "a.md", "| A | B |\n|---|---|\n" + strings.Repeat(row, 5) + "\nEnd.\n", "1-4 5-6+1 7-7+1 9-9"},
		{"each table its own", "a.md", strings.Repeat("| A | B |\n|---|---|\n"+strings.Repeat(row, 3)+"\n", 2), "1-4 5-5+1 7-10 11-11+7"},
		{"and so do those of a CSV file", "a.csv", "a,b\n" + strings.Repeat(line, 4), "1-3 4-5+1"},
		{"AsciiDoc rows on one line", "a.adoc", "|===\n| A | B\n\n" + strings.Repeat("| a | "+line, 4) + "|===\n", "1-5 6-8+1"},
		{"AsciiDoc rows over several", "a.adoc", "[%header]\n|===\n| A\n| B\n\n" + strings.Repeat("| "+line+"| "+line+"\n", 3) + "|===\n", "1-1 2-7 9-10+2 12-15+2"},
		{"AsciiDoc rows by the number of columns", "a.adoc", "[cols=\"1,2*\",options=header]\n|===\n|A\n|B\n|C\n" + strings.Repeat("|a \\| b\n|"+line+"|"+line, 3) + "|===\n", "1-1 2-8 9-11+2 12-15+2"},
		{"whatever blank lines they have", "a.adoc", "|===\n|A |B\n\n" + strings.Repeat("|"+line+"\n", 6) + "|===\n", "1-6 8-10+1 12-16+1"},
		{"an AsciiDoc table with no header", "a.adoc", "|===\n" + strings.Repeat("| a | "+line, 4) + "|===\n", "1-3 4-6"},
		{"an AsciiDoc item keeps its children", "a.adoc", "* One\n" + strings.Repeat("** "+line, 4) + "* Two\n", "1-5 6-6"},
		{"an AsciiDoc anchor goes with its heading", "a.adoc", "One.\n\n[#two]\n== Two\n\nThree.\n", "1-1 3-6"},
	} {
		if got, _ := split(c.file, c.text); places(got) != c.want {
			t.Errorf("%s: got %s, want %s", c.name, places(got), c.want)
		}
	}
}

func TestALongLineIsCutAfterSentences(t *testing.T) {
	line := strings.Repeat(words(120)+" ", 30) + "End."
	passages, text := split("a.md", "Start.\n\n"+line+"\n")
	for _, p := range passages {
		if !strings.HasSuffix(p.Text, ".") || len(p.Text) > 500 {
			t.Errorf("a passage is %q", p.Text)
		}
	}
	if got, _ := passage.Around(parse("a.md", text), text, 3); got.Text != line {
		t.Errorf("the passage around it has %d bytes of %d", len(got.Text), len(line))
	}
}

// check holds passages to what makes them safe to quote.
func check(t *testing.T, name relpath.Wiki, source string) {
	t.Helper()
	passages, saved := split(name, source)
	text := textfile.LF(saved)
	end := 0
	for _, p := range passages {
		isVerbatim := p.Start >= end && strings.HasPrefix(text[p.Start:], p.Text) && p.Line == 1+strings.Count(text[:p.Start], "\n")
		if !isVerbatim || len(p.Text) > passage.MaxSize || !utf8.ValidString(p.Text) || strings.TrimSpace(text[end:p.Start]) != "" {
			t.Fatalf("in %q, after offset %d comes %+v", text, end, p)
		}
		end = p.Start + len(p.Text)
	}
	if strings.TrimSpace(text[end:]) != "" {
		t.Fatalf("in %q, no passage has %q", text, text[end:])
	}
}

func TestPassagesHoldAllTheTextOnceHoweverItWasSaved(t *testing.T) {
	pieces := []string{
		"\n", "\n", "# A\n", "== B\n", "C\n---\n", "```\n", "----\n", "|===\n", "| a | b |\n|---|---|\n", "| " + words(300) + " | c |\n",
		"- " + words(150) + "\n", "    * " + words(400) + "\n", words(100) + "\n", words(2500) + "\n", strings.Repeat("港", 900) + "\n",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		text := []string{"", "---\na: b\n---\n"}[random.IntN(2)]
		for range random.IntN(30) {
			text += pieces[random.IntN(len(pieces))]
		}
		name := []relpath.Wiki{"a.md", "a.adoc", "a.csv"}[random.IntN(3)]
		check(t, name, text)
		clean, _ := split(name, text)
		if windows, _ := split(name, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")); !reflect.DeepEqual(windows, clean) {
			t.Fatalf("%s is cut at %s as Windows saves it, and else at %s:\n%s", name, places(windows), places(clean), text)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("---\na: b\n---\n# A\n\n- b\n  - c\n\n| a | b |\n|---|---|\n| c | d |\n```\nx\n```\n")
	f.Add("= A\n\n[%header]\n|===\n| a\n\n| b\n|===\n\n----\nx\n----\n")
	f.Fuzz(func(t *testing.T, text string) {
		check(t, "a.md", text)
		check(t, "a.adoc", text)
	})
}
