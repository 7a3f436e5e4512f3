package cache

import (
	"reflect"
	"strconv"
	"testing"

	"wikitool/internal/page"
	"wikitool/internal/page/terms"
)

// fill gives every field a value of its own.
func fill(v reflect.Value, next *int, depth int) {
	*next++
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			// A page's books depend on other files, and are never stored.
			if v.Type().Field(i).Name != "Books" {
				fill(v.Field(i), next, depth)
			}
		}
	case reflect.Slice:
		if depth < 2 {
			v.Set(reflect.MakeSlice(v.Type(), 2, 2))
			fill(v.Index(0), next, depth+1)
			fill(v.Index(1), next, depth+1)
		}
	case reflect.String:
		v.SetString(strconv.Itoa(*next))
	case reflect.Int:
		v.SetInt(int64(*next))
	case reflect.Bool:
		v.SetBool(true)
	default:
		v.SetUint(uint64(*next%250 + 1))
	}
}

func sample() (*page.Page, []byte) {
	var p page.Page
	fill(reflect.ValueOf(&p).Elem(), new(0), 0)
	b := NewBuilder(nil)
	b.Add(Entry{Path: p.Path}, &p, []terms.Term{{Key: "rope", Count: 3, Regions: []int32{1, 4}}})
	return &p, b.Finish("signature")
}

func TestEveryFactSurvives(t *testing.T) {
	want, data := sample()
	if got := FromBytes(data).Page(0); !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}

func readAll(data []byte) (sound bool) {
	ix := FromBytes(data)
	if ix == nil {
		return false
	}
	for i := range ix.Entries {
		ix.Page(i)
	}
	ix.Scan("", func(_ string, p Postings) { p.Each(func(int, int, []int32) {}) })
	return !ix.Corrupt()
}

func TestAnyDamageIsNoticed(t *testing.T) {
	_, data := sample()
	for i := range data {
		data[i] ^= 0x10
		if readAll(data) || readAll(data[:i]) {
			t.Fatalf("damage at byte %d went unnoticed", i)
		}
		data[i] ^= 0x10
	}
	if !readAll(data) {
		t.Error("a sound index counts as damaged")
	}
}

// The decoder gets past the checksums here, which random bytes never would.
func FuzzRecords(f *testing.F) {
	p, data := sample()
	var e encoder
	e.page(p)
	f.Add(e.buf)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		readAll(data)
		Postings{data: string(data), entries: 1}.Each(func(entry, _ int, _ []int32) {
			if entry != 0 {
				t.Fatalf("entry %d is out of range", entry)
			}
		})
		(&decoder{rest: string(data)}).page("")
	})
}
