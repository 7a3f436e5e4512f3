package links

import (
	"testing"

	"wikitool/internal/config"
	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

func TestRelative(t *testing.T) {
	for _, c := range []struct {
		from, to relpath.Wiki
		want     string
	}{
		{"a.md", "b.md", "b.md"},
		{"a.md", "x/b.md", "x/b.md"},
		{"x/a.md", "x/b.md", "b.md"},
		{"x/y/a.md", "x/z/b.md", "../z/b.md"},
		{"x/a.md", "xy/b.md", "../xy/b.md"},
		{"x/a.md", "x", "."},
		{"x/a.md", "../src/main.go", "../../src/main.go"},
	} {
		if got := Relative(c.from, c.to); got != c.want {
			t.Errorf("from %s to %s: got %q, want %q", c.from, c.to, got, c.want)
		}
	}
}

func applied(text string, edit page.Edit) string {
	return text[:edit.Start] + edit.Text + text[edit.End:]
}

func TestALinkIsRespelledInItsOwnStyle(t *testing.T) {
	const from = "notes/today.md"
	const namesake = "recipes/Soup.md"
	for _, c := range []struct {
		// written leads to crops/Kale.md, which moves to another path.
		written string
		movedTo relpath.Wiki
		// want is "" if the notation cannot spell the new path.
		want string
	}{
		{"[[Kale]]", "greens/Cole.md", "[[Cole]]"},
		{"[[Kale#Sowing|it]]", "greens/Cole.md", "[[Cole#Sowing|it]]"},
		{"![[Kale.md]]", "greens/Cole.md", "![[Cole.md]]"},
		{"[[crops/Kale]]", "greens/Cole.md", "[[greens/Cole]]"},
		{"[[../crops/Kale]]", "notes/Cole.md", "[[./Cole]]"},
		{"[[Kale]]", "greens/Soup.md", "[[greens/Soup]]"},
		{"[[Borecole]]", "greens/Cole.md", "[[Cole|Borecole]]"},
		{"# About [[Kale]]", "greens/Cole.md", "# About [[Cole|Kale]]"},
		{"[[Kale]]", "greens/C#.md", ""},

		{"[x](../crops/Kale.md#sowing \"Title\")", "greens/Cole.md", "[x](../greens/Cole.md#sowing \"Title\")"},
		{"[x](../crops/Kale)", "greens/Cole.md", "[x](../greens/Cole)"},
		{"[x](../crops/Kale.html)", "greens/Cole.md", "[x](../greens/Cole.html)"},
		{"[x](../crops/Kale/)", "greens/Cole.md", "[x](../greens/Cole/)"},
		{"[x](/crops/Kale.md)", "greens/Cole.md", "[x](/greens/Cole.md)"},
		{"[x](/docs/crops/Kale.md)", "greens/Cole.md", "[x](/docs/greens/Cole.md)"},
		{"[x](../crops/Kale.md)", "notes/Red (C#).md", "[x](Red%20%28C%23%29.md)"},
		{"[x](<../crops/Kale.md>)", "notes/Red kale.md", "[x](<Red kale.md>)"},
		{"[x](../crops/Kale.md)", "notes/re:kale.md", "[x](./re:kale.md)"},
		{"<a href=\"../crops/Kale.md\">x</a>", "notes/Cole.md", "<a href=\"Cole.md\">x</a>"},

		{"---\nsee: '[[Kale]]'\n---\n", "crops/Cook's kale.md", "---\nsee: '[[Cook''s kale]]'\n---\n"},
		{sourcesField("crops/Kale.md"), "crops/Kale, red.md", sourcesField(`"crops/Kale, red.md"`)},
	} {
		ref := onlyRef(t, from, c.written)
		old := resolverFor(config.Default(), from, namesake, "crops/Kale.md").Resolve(from, ref)
		if old.File != "crops/Kale.md" {
			t.Fatalf("%q leads to %+v", c.written, old)
		}
		after := resolverFor(config.Default(), from, namesake, c.movedTo)
		got := ""
		if target, ok := after.Spell(from, ref, Target{Match: old.Match, File: c.movedTo}); ok {
			got = applied(c.written, after.Retarget(from, c.written, ref, old.Match, target))
		}
		if got != c.want {
			t.Errorf("%q, after a move to %s: got %q, want %q", c.written, c.movedTo, got, c.want)
		}
	}
}

func TestRefragment(t *testing.T) {
	for _, c := range []struct{ written, fragment, want string }{
		{"[[Kale#Old|it]]", "New words", "[[Kale#New words|it]]"},
		{"[x](Kale.md#old)", "new words", "[x](Kale.md#new%20words)"},
		{"[x](#old)", "new", "[x](#new)"},
		{"---\nsee: \"[[Kale#Old]]\"\n---\n", `The "new"`, "---\nsee: \"[[Kale#The \\\"new\\\"]]\"\n---\n"},
	} {
		if got := applied(c.written, Refragment(c.written, onlyRef(t, "a.md", c.written), c.fragment)); got != c.want {
			t.Errorf("%q: got %q, want %q", c.written, got, c.want)
		}
	}
}
