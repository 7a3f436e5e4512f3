package asciidoc

import (
	"strings"
	"testing"

	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

func FuzzBook(f *testing.F) {
	f.Add("= T\n:a: b\n\n[[x]]\n== {a}\n<<x>> xref:p.adoc#y[]\n\ninclude::p.adoc[leveloffset=+1]\n\nifdef::a[]\n|===\n|a |b\n|===\nendif::[]\n", "= P\n\n* a\n+\n----\nb\n----")
	f.Add("T\n==\n\ninclude::p.adoc[tags=a;!b]\ninclude::p.adoc[lines=1..2;4..]\nimage::i.png[]\n", "// tag::a[]\n== A\ninclude::a.adoc[]\n// end::a[]\n")
	f.Fuzz(func(t *testing.T, entry, part string) {
		files := map[string]string{"a.adoc": strings.ToValidUTF8(entry, "?"), "p.adoc": strings.ToValidUTF8(part, "?")}
		b := Compose("a.adoc", files["a.adoc"], func(name relpath.Wiki) (string, error) {
			if text, ok := files[string(name)]; ok {
				return text, nil
			}
			return "", ErrMissing
		}, page.Options{})
		done := 0
		for _, s := range b.Sections {
			if s.Start < done || s.Body <= s.Start || s.Body > len(b.Text) {
				t.Fatalf("the section %+v is out of order or out of range", s)
			}
			done = s.Body
		}
		for name, file := range b.Files {
			for _, ref := range file.Refs {
				if ref.Start > ref.End || ref.End > len(files[string(name)]) {
					t.Errorf("%#v lies outside %s", ref, name)
				}
			}
			if own := b.Refine(Parse(name, files[string(name)], page.Options{})); file.Whole && b.View(own).Size != file.To-file.From {
				t.Errorf("the view of %s is not its part of the book", name)
			}
		}
	})
}
