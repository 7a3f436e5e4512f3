package jsonedit

import (
	"slices"
	"strings"
	"testing"
)

func parse(t *testing.T, text string) *Document {
	t.Helper()
	doc, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestAnItemComesAndGoesAndNoCommentMoves(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"a comment after the last item": {
			before: "{\"l\": [\n  \"a\" // why a\n]}",
			after:  "{\"l\": [\n  \"a\", // why a\n  \"new\"\n]}",
		},
		"the same with a trailing comma": {
			before: "{\"l\": [\n  \"a\", // why a, really\n]}",
			after:  "{\"l\": [\n  \"a\", // why a, really\n  \"new\",\n]}",
		},
		"an item that is commented out": {
			before: "{\"l\": [\n  \"a\"\n  // \"b\",\n]}",
			after:  "{\"l\": [\n  \"a\",\n  \"new\"\n  // \"b\",\n]}",
		},
		"a block comment over two lines": {
			before: "{\"l\": [\n  \"a\" /* why,\n  a */\n]}",
			after:  "{\"l\": [\n  \"a\", /* why,\n  a */\n  \"new\"\n]}",
		},
		"one line":               {before: `{"l": ["a"]}`, after: `{"l": ["a", "new"]}`},
		"one line and a comment": {before: `{"l": ["a" /* why */]}`, after: `{"l": ["a" /* why */, "new"]}`},
		"a comment that ends the first line": {
			before: "{\"l\": [\"a\" // why\n]}",
			after:  "{\"l\": [\"a\", // why\n  \"new\"\n]}",
		},
		"only a comment": {
			before: "{\"l\": [ // none yet\n]}",
			after:  "{\"l\": [ // none yet\n  \"new\"\n]}",
		},
		"nothing": {before: `{"l": []}`, after: "{\"l\": [\n  \"new\"\n]}"},
		"CRLF": {
			before: "{\"l\": [\r\n\t\"a\" // why\r\n]}",
			after:  "{\"l\": [\r\n\t\"a\", // why\r\n\t\"new\"\r\n]}",
		},
	} {
		doc := parse(t, c.before)
		if _, err := doc.Append(String("new"), "l"); err != nil || string(doc.Bytes()) != c.after {
			t.Errorf("%s: after adding: %q, %v", name, doc.Bytes(), err)
		}
		if err := doc.DeleteItem(String("new"), "l"); err != nil || string(doc.Bytes()) != c.before {
			t.Errorf("%s: after removing: %q, %v", name, doc.Bytes(), err)
		}
	}
}

func TestRemovingAValueKeepsTheCommentsAroundAndInIt(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"the first, above a commented one": {
			before: "{\n  \"x\": 1,\n  // why b\n  \"b\": 2\n}",
			after:  "{\n  // why b\n  \"b\": 2\n}",
		},
		"one that has its own comment": {
			before: "{\n  \"a\": 1, // why a\n  \"x\": 2 // why x\n}",
			after:  "{\n  \"a\": 1 // why a\n  // why x\n}",
		},
		"the only one":          {before: "{ /* keep */ \"x\": 1 }", after: "{ /* keep */ }"},
		"the first on one line": {before: `{"x": 1, "b": 2}`, after: `{"b": 2}`},
		"a comment inside": {
			before: "{\n  \"x\": {\n    \"url\": \"a//b\" // mine\n  }\n}",
			after:  "{\n  // mine\n  \n}",
		},
	} {
		doc := parse(t, c.before)
		if err := doc.Delete("x"); err != nil || string(doc.Bytes()) != c.after {
			t.Errorf("%s: %q, %v", name, doc.Bytes(), err)
		}
	}
}

// commentsOf finds the comments by what blank takes out, and so not as the edits do.
func commentsOf(doc *Document) []string {
	erased := []byte(doc.text)
	for i := range erased {
		if doc.bare[i] != ' ' || erased[i] == ',' {
			erased[i] = ' '
		}
	}
	return slices.Collect(strings.FieldsSeq(string(erased)))
}

func FuzzNoEditLosesAComment(f *testing.F) {
	f.Add("{\n  // one\n  \"a\": [1, /* two */ 2,], // three\n  \"b\": {\"c\": null /* four */}\n}\n", "a")
	f.Add("{\"a\" /* one */ : 1 // two\n , \"b\": 2 // three\n ,}", "b")
	f.Fuzz(func(t *testing.T, text, key string) {
		doc, err := Parse([]byte(text))
		if err != nil || strings.ToValidUTF8(key, "") != key {
			return
		}
		want := strings.Join(commentsOf(doc), "")
		for _, edit := range []func() error{
			func() error { return doc.Set([]byte("true"), key) },
			func() error { return doc.Set([]byte("true"), key+"2") },
			func() error { return doc.Delete(key) },
			func() error { return doc.Delete(key + "2") },
		} {
			if err := edit(); err != nil || strings.Join(commentsOf(doc), "") != want {
				t.Fatalf("%q became %q: %v", text, doc.Bytes(), err)
			}
		}
	})
}
