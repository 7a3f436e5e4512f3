package asciidoc

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

// The file awkward.want holds the level and the id of each section, as Asciidoctor 2.0 gives them.
func TestIdsAndLevelsAreAsciidoctors(t *testing.T) {
	files := func(name relpath.Wiki) (string, error) {
		data, err := os.ReadFile("testdata/" + string(name))
		if err != nil {
			return "", ErrMissing
		}
		return string(data), nil
	}
	text, _ := files("awkward.adoc")
	want, _ := files("awkward.want")
	for _, eol := range []string{"\n", "\r\n"} {
		book := Compose("awkward.adoc", strings.ReplaceAll(text, "\n", eol), files, page.Options{})
		var got strings.Builder
		for _, s := range book.Sections {
			fmt.Fprintf(&got, "%d #%s\n", s.Level, s.Anchor)
		}
		if got.String() != want || len(book.Files["awkward.adoc"].Problems) > 0 {
			t.Errorf("got\n%swant\n%s%+v", &got, want, book.Files["awkward.adoc"].Problems)
		}
	}
}

// Asciidoctor 2.0 makes a link to a file or to an id of these in the same way.
func TestACrossReferenceNamesAFileOrAnId(t *testing.T) {
	for _, c := range []struct{ written, file, id string }{
		{"xref:./build/versions.toml[x]", "./build/versions.toml", ""},
		{"xref:step-1.2[x]", "step-1.2", ""},
		{"xref:tides.adoc#step-1.2[x]", "tides.adoc", "step-1.2"},
		{"xref:#step-1.2[x]", "", "step-1.2"},
		{"xref:v1.0/step[x]", "", "v1.0/step"},
		{"<<step-1.2>>", "", "step-1.2"},
	} {
		refs := Compose("a.adoc", c.written+"\n", nil, page.Options{}).Files["a.adoc"].Refs
		if len(refs) != 1 || refs[0].Target != c.file || refs[0].Fragment != c.id {
			t.Errorf("%s: got %+v", c.written, refs)
		}
	}
}

func TestBombsAreRefused(t *testing.T) {
	for name, c := range map[string]struct {
		each  string
		depth int
		want  string
	}{
		"wide":      {"include::%[1]d.adoc[]\ninclude::%[1]d.adoc[]\n", 40, "limit of 64 MiB"},
		"64 deep":   {"include::%d.adoc[]\n", 64, ""},
		"65 deep":   {"include::%d.adoc[]\n", 65, "limit of 64"},
		"a doubler": {":a: {a}{a}{a}{a}\ninclude::%d.adoc[]\n", 60, ""},
	} {
		files := func(file relpath.Wiki) (string, error) {
			var n int
			if _, err := fmt.Sscan(strings.TrimSuffix(string(file), ".adoc"), &n); err != nil || n == c.depth {
				return "The end.\n", err
			}
			return fmt.Sprintf(c.each, n+1), nil
		}
		text, _ := files("0.adoc")
		problems := ""
		for _, f := range Compose("0.adoc", text, files, page.Options{}).Files {
			for _, p := range f.Problems {
				problems += p.Message
			}
		}
		if !strings.Contains(problems, c.want) || c.want == "" && problems != "" {
			t.Errorf("%s: %q", name, problems)
		}
	}
}

func TestConflictMarkersInAListingAreAnExample(t *testing.T) {
	const markers = "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n"
	for text, want := range map[string]bool{"----\n" + markers + "----\n": false, "Words.\n\n" + markers: true} {
		problems := Parse("a.adoc", text, page.Options{}).Problems
		if got := slices.ContainsFunc(problems, func(p page.Problem) bool { return p.Rule == "conflict-markers" }); got != want {
			t.Errorf("%q has the problems %+v", text, problems)
		}
	}
}
