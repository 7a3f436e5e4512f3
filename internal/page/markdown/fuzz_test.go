package markdown

import (
	"strings"
	"testing"

	"wikitool/internal/page"
)

// An edit splices text at these offsets, so one that is wrong would damage a page.
func FuzzWikilinksAndSections(f *testing.F) {
	for _, seed := range []string{
		"# A\n[[b#c|d]] ![[e.png]] `[[f]]` $[[g]]$ [h](<i j.md#k>) [^1]\n\nB\n=\n| [[a\\|b]] |\n|-|\n",
		"> [!tip] x\n> - [[a]] ^id\n\n[r]: x.md\n<a href='y.md' id=z>\n```\n<<<<<<< a\n```\n## C {#d}\r\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "?")
		p := Parse("a.md", text, page.Options{})
		done := p.Body
		for _, s := range p.Sections {
			if s.Start < done || s.Body <= s.Start || s.Body > len(text) {
				t.Fatalf("the section %+v is out of order or out of range", s)
			}
			done = s.Body
		}
		for _, ref := range p.Refs {
			if ref.Start > ref.End || ref.End > len(text) || ref.Line < 1 || ref.Column < 1 {
				t.Fatalf("%#v is out of range", ref)
			}
			if written := text[ref.Start:ref.End]; ref.Kind == page.Wikilink && written != "" && !ref.Has(page.InField) && !strings.Contains(written, ref.Target) {
				t.Errorf("%v is placed at %q", ref, written)
			}
		}
		for _, id := range append(p.IDs, "") {
			if _, err := Render(page.Standalone(p, text), id, page.Options{}); err != nil {
				t.Error(err)
			}
		}
	})
}
