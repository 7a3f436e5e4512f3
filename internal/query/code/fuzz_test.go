package code

import (
	"maps"
	"slices"
	"testing"

	"wikitool/internal/text/relpath"

	"google.golang.org/protobuf/encoding/protowire"
)

func field(number protowire.Number, parts ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), slices.Concat(parts...))
}

func FuzzIndexAndLock(f *testing.F) {
	symbol := field(occurrenceSymbol, []byte("x y z 1 `a.ts`/f()."))
	f.Add(slices.Concat(field(indexMetadata), field(indexDocuments, field(documentPath, []byte("a.ts")),
		field(documentOccurrences, field(occurrenceRange, []byte{0, 0, 1}), symbol, field(occurrenceRoles, []byte{1})),
		field(documentOccurrences, field(occurrenceRange, []byte{1, 0, 1}), symbol))), "f() {\nf() }\n")
	f.Add(Lock{{Page: "a b.md", File: "../c.go", Fragment: "D.E"}: "0123"}.Bytes(), "package a\nconst (A = iota; B)\nfunc (t *T[K]) M() {")
	f.Fuzz(func(t *testing.T, data []byte, source string) {
		goSymbols(Source{Path: "a.go", Text: []byte(source)})
		if ix, err := ReadSCIP(data, func(string) relpath.Repo { return "." }, func(relpath.Repo) ([]byte, error) { return []byte(source), nil }); err == nil {
			for _, c := range ix.Calls {
				if min(c.From, c.To) < 0 || max(c.From, c.To) >= len(ix.Symbols) {
					t.Errorf("%+v is out of range", c)
				}
			}
		}
		if lock, err := ParseLock(data); err == nil {
			if again, err := ParseLock(lock.Bytes()); err != nil || !maps.Equal(lock, again) {
				t.Errorf("%q reads back as %q: %v", lock, again, err)
			}
		}
	})
}
