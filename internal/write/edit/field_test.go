package edit

import (
	"testing"

	"wikitool/internal/dev/sandbox"
	"wikitool/internal/fault"
)

func TestFieldEdits(t *testing.T) {
	yaml := func(lines string) string { return "---\n" + lines + "---\n# Body\n" }
	toml := func(lines string) string { return "+++\n" + lines + "+++\n# Body\n" }
	set := func(key, value string) Field { return Field{Action: Set, Key: key, Value: value} }
	unset := func(key string) Field { return Field{Action: Unset, Key: key} }
	add := func(key, value string) Field { return Field{Action: Add, Key: key, Value: value} }
	remove := func(key, value string) Field { return Field{Action: Remove, Key: key, Value: value} }
	for _, c := range []struct {
		name, file, before string
		field              Field
		after              string
	}{
		{"the order stays", "a.md", yaml("b: 1\na: 2\n"), set("b", "3"), yaml("b: 3\na: 2\n")},
		{"comments stay", "a.md", yaml("# why\na: 1  # unit\n"), set("a", "2"), yaml("# why\na: 2  # unit\n")},
		{"double quotes stay", "a.md", yaml("a: \"x # y\"\n"), set("a", "z"), yaml("a: \"z\"\n")},
		{"single quotes stay", "a.md", yaml("a: 'x'\n"), set("a", "it's"), yaml("a: 'it''s'\n")},
		{"text is quoted where it must be", "a.md", yaml("a: x\n"), set("a", "Note: this"), yaml("a: \"Note: this\"\n")},
		{"a list replaces a block list", "a.md", yaml("tags:\n  - x\n  - y\nb: 1\n"), set("tags", "[p, q]"), yaml("tags: [p, q]\nb: 1\n")},
		{"a nested key of that name stays", "a.md", yaml("m:\n  a: 1\na: 2\n"), set("a", "3"), yaml("m:\n  a: 1\na: 3\n")},
		{"a new field goes last", "a.md", yaml("a: 1\n"), set("b", "true"), yaml("a: 1\nb: true\n")},
		{"a page gets frontmatter", "a.md", "# Body\n", set("a", "x"), yaml("a: x\n")},
		{"unset takes the whole value", "a.md", yaml("a: |\n  x\n\n  y\n# about b\nb: 1\n"), unset("a"), yaml("# about b\nb: 1\n")},
		{"unset of nothing", "a.md", yaml("a: 1\n"), unset("b"), yaml("a: 1\n")},
		{"Windows line ends", "a.md", "---\r\na: 1\r\n---\r\n", set("b", "2"), "---\r\na: 1\r\nb: 2\r\n---\r\n"},

		{"text that looks like a number", "a.md", yaml("a: 1\n"), Field{Action: Set, Key: "a", Value: "007", IsText: true}, yaml("a: \"007\"\n")},

		{"add to a block list", "a.md", yaml("l:\n- 'x' # why\n# next\nb: 1\n"), add("l", "y"), yaml("l:\n- 'x' # why\n- 'y'\n# next\nb: 1\n")},
		{"add between brackets", "a.md", yaml("l: [x, 'a, b'] # why\n"), add("l", "it's"), yaml("l: [x, 'a, b', 'it''s'] # why\n")},
		{"add what needs quotes there", "a.md", yaml("l: [x]\n"), add("l", "a, b"), yaml("l: [x, \"a, b\"]\n")},
		{"add a wikilink", "a.md", yaml("l: []\n"), add("l", "[[Kale]]"), yaml("l: [\"[[Kale]]\"]\n")},
		{"add several", "a.md", yaml("l: [1]\n"), add("l", "[1, 2, b]"), yaml("l: [1, 2, b]\n")},
		{"add what is there", "a.md", yaml("Tags: [Pest]\n"), add("tags", "#pest"), yaml("Tags: [Pest]\n")},
		{"add to nothing", "a.md", yaml("l:\nb: 1\n"), add("l", "x"), yaml("l: [x]\nb: 1\n")},
		{"add to no field", "a.md", "# Body\n", add("tags", "x, y"), yaml("tags: [x, y]\n")},
		{"add to one value", "a.md", yaml("by: Ann, jr.\n"), add("by", "Bo"), yaml("by: [\"Ann, jr.\", Bo]\n")},
		{"add to tags with spaces between", "a.md", yaml("tags: x y\n"), add("tags", "z"), yaml("tags: x y z\n")},
		{"add one that has a space to those", "a.md", yaml("tags: x y\n"), add("tags", "a b"), yaml("tags: [x, y, a b]\n")},
		{"remove from a block list", "a.md", yaml("l:\n  - x\n  # about y\n  - y\n"), remove("l", "X"), yaml("l:\n  # about y\n  - y\n")},
		{"remove the only item", "a.md", yaml("l:\n  - x # why\nb: 1\n"), remove("l", "x"), yaml("l: []\n  # why\nb: 1\n")},
		{"a comment between brackets stays", "a.md", toml("l = [\n  'x', # why\n  'y',\n]\n"), remove("l", "x"), toml("l = [\n  # why\n  'y',\n]\n")},
		{"remove between brackets", "a.md", yaml("l: [x, \"]\", x]\n"), remove("l", "x"), yaml("l: [\"]\"]\n")},
		{"remove from tags with commas between", "a.md", yaml("tags: x, y, z\n"), remove("tags", "y"), yaml("tags: x, z\n")},
		{"remove from no field", "a.md", yaml("a: 1\n"), remove("l", "x"), yaml("a: 1\n")},
		{"add on a line of its own", "a.md", toml("l = [\n  \"x\", # why\n]\n"), add("l", "y"), toml("l = [\n  \"x\", # why\n  \"y\",\n]\n")},
		{"remove a line of its own", "a.md", toml("l = [\n  'x',\n  'y'\n]\n"), remove("l", "x"), toml("l = [\n  'y'\n]\n")},
		{"add to an attribute", "a.adoc", "= T\n:keywords: x\n", add("keywords", "y"), "= T\n:keywords: x, y\n"},

		{"TOML text", "a.md", toml("a = \"x\"\n"), set("a", "y z"), toml("a = \"y z\"\n")},
		{"a TOML number", "a.md", toml("a = 1\n"), set("a", "2"), toml("a = 2\n")},
		{"a new TOML key goes before the tables", "a.md", toml("a = 1\n[t]\nb = 2\n"), set("c", "x"), toml("a = 1\nc = \"x\"\n[t]\nb = 2\n")},

		{"an attribute", "a.adoc", "= T\n:a: 1\n:b: 2\n\nText\n", set("a", "x y"), "= T\n:a: x y\n:b: 2\n\nText\n"},
		{"a new attribute ends the header", "a.adoc", "= T\n:a: 1\n\nText\n", set("b", "2"), "= T\n:a: 1\n:b: 2\n\nText\n"},
		{"a continued attribute is replaced whole", "a.adoc", "= T\n:a: one \\\ntwo\n:b: 2\n", set("a", "x"), "= T\n:a: x\n:b: 2\n"},
		{"and removed whole", "a.adoc", "= T\n:a: one \\\ntwo\n:b: 2\n", unset("a"), "= T\n:b: 2\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := sandbox.New(t, sandbox.Files{c.file: c.before})
			_, err := Edit(t.Context(), Options{Root: d.Path}, Request{Address: c.file, Fields: []Field{c.field}})
			d.Must(err)
			if got := d.Read(c.file); got != c.after {
				t.Errorf("got  %q\nwant %q", got, c.after)
			}
		})
	}
}

func TestARefusedFieldEditWritesNothing(t *testing.T) {
	for _, c := range []struct {
		name, text, etag string
		want             fault.Code
	}{
		{"frontmatter that cannot be read", "---\na: [1\n---\n", "", fault.CodeFrontmatter},
		{"two fields on one line", "---\n{a: 1, b: 2}\n---\n", "", fault.CodeHarmfulEdit},
		{"an old etag", "---\na: 1\n---\n", "0123456789ab", fault.CodeStale},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := sandbox.New(t, sandbox.Files{"a.md": c.text})
			_, err := Edit(t.Context(), Options{Root: d.Path}, Request{Address: "a.md", Etag: c.etag, Fields: []Field{{Action: Set, Key: "a", Value: "2"}}})
			if !fault.Is(err, c.want) || d.Read("a.md") != c.text {
				t.Errorf("got %v, want the code %s; the page is now %q", err, c.want, d.Read("a.md"))
			}
		})
	}
}
