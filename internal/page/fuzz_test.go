package page

import (
	"strings"
	"testing"

	"wikitool/internal/page/fields"
	"wikitool/internal/text/textfile"
)

func FuzzFrontmatter(f *testing.F) {
	for _, seed := range []string{
		"---\ntitle: Ropes: a guide\nrelated: [[a]], [[b]]\n---\nText", "+++\ntitle = 'x'\n[a]\nb = [1, 2]\n+++\n",
		"---\r\na: &x [1]\r\nb: *x\r\n...\r\n", "---\nsources:\n  - \"[[raw/a|b]]\"\n  - {resource: x.md}\ntags: a, b\n---",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "?")
		p := &Page{Path: "a.md"}
		p.ReadFrontmatter(text, textfile.NewLines(text), Options{})
		if p.Body > len(text) {
			t.Fatalf("the body starts at %d of %d", p.Body, len(text))
		}
		for _, ref := range p.Refs {
			if ref.Start > ref.End || ref.End > p.Body {
				t.Errorf("%v lies outside the frontmatter", ref)
			}
		}
		if repaired, ok := fields.RepairYAML(text); ok {
			if _, err := fields.ParseYAML(repaired, 1); err != nil {
				t.Errorf("the repair %q is not valid: %v", repaired, err)
			}
		}
		// Whatever is written as a value must read back as itself.
		if v, err := fields.ParseYAML("key: "+fields.Scalar(text)+"\n", 1); len(text) < 4096 && (err != nil || v.Get("key").Text != text) {
			t.Errorf("%s reads back as %q, %v", fields.Scalar(text), v.Get("key").Text, err)
		}
	})
}
