package jsonedit

import (
	"testing"
	"unicode/utf8"
)

func FuzzAnEditKeepsEveryOtherValue(f *testing.F) {
	f.Add("{\n  // why\n  \"a\": [1, 2,], /* and */ \"b\": {\"c\": null},\n}\n", "b", "d")
	f.Add("\xef\xbb\xbf{\"a\":\"//\"}", "x", "y")
	f.Fuzz(func(t *testing.T, text, outer, inner string) {
		before, err := Parse([]byte(text))
		if err != nil || !utf8.ValidString(outer) || !utf8.ValidString(inner) {
			return
		}
		doc, _ := Parse([]byte(text))
		if doc.Set([]byte("[true]"), outer, inner) != nil {
			if old := before.Get(outer); old == nil || old[0] == '{' {
				t.Fatalf("the edit failed, and left %q", doc.Bytes())
			}
			return
		}
		if !Equal(doc.Get(outer, inner), []byte("[true]")) {
			t.Errorf("the value is not in %q", doc.Bytes())
		}
		if err := doc.Delete(outer, inner); err != nil {
			t.Fatalf("%v: %q", err, doc.Bytes())
		}
		for _, key := range before.Keys() {
			if key != outer && !Equal(before.Get(key), doc.Get(key)) {
				t.Errorf("%s has changed in %q", key, doc.Bytes())
			}
		}
	})
}
