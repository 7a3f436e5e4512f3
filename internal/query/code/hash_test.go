package code

import (
	"testing"

	"wikitool/internal/text/relpath"
)

func TestAHashFollowsMeaningAndNotLayout(t *testing.T) {
	for _, c := range []struct {
		name string
		file relpath.Repo
		a    string
		b    string
		same bool
	}{
		{"a dedent in Python", "a.py", "if x:\n  f()\n  g()\n", "if x:\n  f()\ng()\n", false},
		{"a dedent in YAML", "a.yml", "a:\n  b: 1\n  c: 2\n", "a:\n  b: 1\nc: 2\n", false},
		{"a dedent after a bracket in a comment", "a.py", "if x: # :(\n  f()\n  g()\n", "if x: # :(\n  f()\ng()\n", false},
		{"a space in a string", "a.ts", `f("a b")`, `f("ab")`, false},
		{"one argument or two", "a.ts", `f(a, -b)`, `f(a -b)`, false},
		{"wider indents", "a.py", "if x:\n  f()\ng()\n", "if x:\r\n    f()\r\n\r\ng()\r\n", true},
		{"wrapped arguments", "a.py", "f(a, 'b')\n", "f(\n    a,\n    \"b\",\n)\n", true},
		{"semicolons and indents", "a.ts", "if (x) { f(); }", "if (x) {\n\tf()\n}\n", true},
	} {
		if same := textHash(c.file, c.a) == textHash(c.file, c.b); same != c.same {
			t.Errorf("%s: the hashes are equal: %v, want %v", c.name, same, c.same)
		}
	}
}

func TestAConstantChangesWithItsPlaceOnlyUnderIota(t *testing.T) {
	hash := func(block string) string {
		symbols, _ := goSymbols(Source{Path: "a.go", Text: []byte("package a\nconst (" + block + ")")})
		return symbols[Named(symbols, "B", func(Symbol) bool { return true })[0]].Hash
	}
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"A = iota; B", "Z = iota; A; B", false},
		{"A = iota; B", "A = 1 << iota; B", false},
		{"A = 1; B = iota", "B = iota", false},
		{"A = iota; B", "Z = iota; B; C", true},
		{"A = 1; B = 2", "B = 2", true},
	} {
		if same := hash(c.a) == hash(c.b); same != c.same {
			t.Errorf("%q and %q: the hashes are equal: %v, want %v", c.a, c.b, same, c.same)
		}
	}
}
