package textdiff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// marked writes spans as a terminal without colour shows them.
func marked(spans []Span) string {
	var b strings.Builder
	for _, span := range spans {
		switch {
		case span.Moved != nil:
			fmt.Fprintf(&b, "<%s %s:%d>", span.Op, span.Moved.Path, span.Moved.Line)
		case span.Op == Removed:
			b.WriteString("[-" + span.Text + "-]")
		case span.Op == Added:
			b.WriteString("{+" + span.Text + "+}")
		default:
			b.WriteString(span.Text)
		}
	}
	return b.String()
}

func shown(hunks []Hunk) string {
	var b strings.Builder
	for _, hunk := range hunks {
		fmt.Fprintf(&b, "@%d %s", hunk.Line, marked(hunk.Spans))
	}
	return b.String()
}

const (
	kale  = "Kale stands through the winter and is sweeter after a frost.\n"
	leeks = "Leeks go into deep holes in June, and need no earthing up.\n"
	beans = "Broad beans that are sown in autumn escape most blackfly.\n"
)

func TestWords(t *testing.T) {
	for name, c := range map[string]struct{ old, new, want string }{
		"a hunk has the number of its change": {"a\n\nb\nc\nd\ne\n", "a\n\nb\nC\nd\ne\n", "@4 b\n[-c-]{+C+}\nd\n"},
		"a number keeps its sign":             {"It was -40 outside.\n", "It was 40 outside.\n", "@1 It was [--40-]{+40+} outside.\n"},
		"a date is one piece":                 {"Due 2030-01-02.\n", "Due 2030-02-02.\n", "@1 Due [-2030-01-02-]{+2030-02-02+}.\n"},
		"a URL is one piece":                  {"See https://a.org/x.\n", "See https://b.org/x.\n", "@1 See [-https://a.org/x-]{+https://b.org/x+}.\n"},
		"the same edit twice":                 {"ox, ox\n", "yak, yak\n", "@1 [-ox-]{+yak+}, [-ox-]{+yak+}\n"},
		"a rewrapped paragraph":               {"one two\nthree four\n", "one\ntwo three\nfour\n", ""},
		"a rewrapped list item":               {"- one two\n  three\n- four\n", "- one\n  two three\n- four\n", ""},
		"a rewrapped quotation":               {"> one two\n> three\n", "> one two three\n", ""},
		"rewrapped Chinese":                   {"春天种豆，\n秋天收豆。\n", "春天种\n豆，秋天收豆。\n", ""},
		"rewrapped and edited":                {"one two\nthree four five\n", "one\ntwo 3 four\nfive\n", "@2 one\ntwo [-three-]{+3+} four\nfive\n"},
		"joined lines of code":                {"```\nrm a\nb\n```\n", "```\nrm a b\n```\n", "@2 ```\nrm a[-\n-]{+ +}b\n```\n"},
		"joined lines of frontmatter":         {"---\na: b\nc: d\n---\n", "---\na: b c: d\n---\n", "@2 ---\na: b[-\n-]{+ +}c: d\n---\n"},
		"joined lines in HTML":                {"<pre>\na\nb\n</pre>\n", "<pre>\na b\n</pre>\n", "@2 <pre>\na[-\n-]{+ +}b\n</pre>\n"},
		"a heading takes in its text":         {"# A\nb\n", "# A b\n", "@1 # A[-\n-]{+ +}b\n"},
		"one more blank line":                 {"a\n\nb\n", "a\n\n\nb\n", "@3 \n{+\n+}b\n"},
		"a split paragraph": {
			strings.TrimSpace(kale) + " " + leeks, kale + "\n" + leeks,
			"@1 " + strings.TrimSpace(kale) + "[- -]{+\n\n+}" + leeks,
		},
		"a rewritten paragraph": {
			kale, "The pigeons eat the kale and a net is the only cure.\n",
			"@1 [-" + kale + "-]{+The pigeons eat the kale and a net is the only cure.\n+}",
		},
		"a paragraph goes, and the next is edited": {
			kale + "\n" + leeks, strings.Replace(leeks, "June", "May", 1),
			"@1 [-" + kale + "\n-]Leeks go into deep holes in [-June-]{+May+}, and need no earthing up.\n",
		},
	} {
		if got := shown(Words(c.old, c.new)); got != c.want {
			t.Errorf("%s:\ngot  %q\nwant %q", name, got, c.want)
		}
	}
}

func TestMoves(t *testing.T) {
	for name, c := range map[string]struct {
		// a and b are each an old and a new text.
		a, b [2]string
		want []string
	}{
		"within a page": {
			a:    [2]string{kale + "\n" + leeks + "\n" + beans, leeks + "\n" + beans + "\n" + kale},
			want: []string{"a:1 a:5 " + kale},
		},
		"a section, to another page": {
			a: [2]string{beans + "\n## Kale\n\n" + kale, beans}, b: [2]string{leeks, leeks + "\n## Kale\n\n" + kale},
			want: []string{"a:3 b:3 ## Kale\n\n" + kale},
		},
		"edited on the way": {
			a: [2]string{leeks, ""}, b: [2]string{"", strings.Replace(leeks, "June", "May", 1)},
			want: []string{"a:1 b:1 Leeks go into deep holes in [-June-]{+May+}, and need no earthing up.\n"},
		},
		"a line of a paragraph":   {a: [2]string{kale + leeks + beans, leeks + beans + kale}, want: []string{"a:1 a:3 " + kale}},
		"a few words are no move": {a: [2]string{"status: done\n", ""}, b: [2]string{"", "status: done\n"}},
		"a copy is no move":       {a: [2]string{kale, kale}, b: [2]string{"", kale}},
	} {
		_, moves, err := Revise(t.Context(), []Versions{
			{OldPath: "a", Path: "a", Old: c.a[0], New: c.a[1], Prose: true}, {OldPath: "b", Path: "b", Old: c.b[0], New: c.b[1], Prose: true},
		})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, m := range moves {
			got = append(got, fmt.Sprintf("%s:%d %s:%d %s", m.From.Path, m.From.Line, m.To.Path, m.To.Line, marked(m.Spans)))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s:\ngot  %q\nwant %q", name, got, c.want)
		}
	}
}

// checkEditsAreComplete takes the edits back. That must give the old text, apart from its wrapping.
func checkEditsAreComplete(t *testing.T, old, new string, prose bool) {
	r := ReviseOne(Versions{Old: old, New: new, Prose: prose})
	var restored strings.Builder
	for _, span := range r.new.spans(0, len(r.new.text), r.Edits) {
		if span.Op != Added {
			restored.WriteString(span.Text)
		}
	}
	unwrapped := strings.NewReplacer()
	if prose {
		unwrapped = strings.NewReplacer(" ", "", "\t", "", "\n", "", ">", "")
	}
	if unwrapped.Replace(restored.String()) != unwrapped.Replace(r.old.text) {
		t.Fatalf("from %q to %q, the edits lead back to %q", old, new, restored.String())
	}
	hidden := len(r.Edits) > 0 && len(r.Hunks()) == 0
	if hidden {
		t.Fatalf("from %q to %q, there are edits and no hunks", old, new)
	}
}

func TestNoChangeIsHidden(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	pieces := []string{kale, leeks, beans, "\n", "\n", "# A\n", "- b\n", "> c ", "```\n", "sweeter ", "in June", "豆", "  "}
	for range 3000 {
		old := make([]string, random.IntN([]int{10, 300}[random.IntN(20)/19]))
		for i := range old {
			old[i] = pieces[random.IntN(len(pieces))]
		}
		new := slices.Clone(old)
		for range random.IntN(len(old) + 2) {
			at := random.IntN(len(new) + 1)
			new = slices.Replace(new, at, min(at+random.IntN(3), len(new)), pieces[random.IntN(len(pieces))])
		}
		checkEditsAreComplete(t, strings.Join(old, ""), strings.Join(new, ""), random.IntN(2) == 0)
	}
}

func FuzzRevise(f *testing.F) {
	f.Add(kale+"\n"+leeks, "- "+leeks+"\n> "+kale, true)
	f.Add("-40 https://a.org\n豆\n", "40\n", false)
	f.Fuzz(checkEditsAreComplete)
}
