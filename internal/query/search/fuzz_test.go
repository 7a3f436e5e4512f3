package search

import (
	"slices"
	"testing"
	"unicode/utf8"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page/terms"
	"wikitool/internal/text/relpath"
)

func FuzzQuery(f *testing.F) {
	s, err := corpus.InMemory(f.Context(), config.Default(), map[relpath.Wiki][]byte{
		"a.md": []byte("---\nsown: 2030-01-02\nn: [1, {m: x}]\n---\n# Late blight\n\ndry-dock parseTideTable C++ 3.8.12 Café 東京都\n"), "b.md": []byte("blight"),
	})
	if err != nil {
		f.Fatal(err)
	}
	f.Add(`"late blight" -tomato dry* c++ 東京 cafe`, "sown>=2030-01", false)
	f.Add(`bl(i|a)ght`, "!n.m", true)
	f.Fuzz(func(t *testing.T, text, where string, regex bool) {
		res, err := Run(t.Context(), s, Request{Text: text, Regex: regex})
		if err != nil {
			if !fault.From(err).Usage || !regex && len(text) <= MaxQuery {
				t.Fatalf("plain words gave an error, or a pattern gave the wrong kind: %v", err)
			}
			return
		}
		excerpts, err := res.Excerpts(t.Context(), res.Hits)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range excerpts {
			if !utf8.ValidString(e.Snippet) || e.Line < 1 {
				t.Errorf("the excerpt is %+v", e)
			}
		}
		if narrow, err := Run(t.Context(), s, Request{Text: text, Regex: regex, Filter: Filter{Where: []string{where}}}); err == nil && len(narrow.Hits) > len(res.Hits) {
			t.Error("a filter widened the search")
		} else if err != nil && !fault.From(err).Usage {
			t.Errorf("a bad filter gave: %v", err)
		}
	})
}

func FuzzNoWordIsEmpty(f *testing.F) {
	f.Add("0.\u06dc v1.2 's \u0301a\u0301_\u0301 日本")
	f.Fuzz(func(t *testing.T, text string) {
		for _, token := range terms.Tokens(text) {
			if words := terms.Words(token); slices.Contains(words, "") {
				t.Errorf("%q has the words %q", token, words)
			}
		}
	})
}
