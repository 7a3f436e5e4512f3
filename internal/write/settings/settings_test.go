package settings

import (
	"encoding/json"
	"strings"
	"testing"

	"wikitool/internal/text/jsonedit"
)

func value(path, content string) Setting {
	return Setting{Path: strings.Split(path, "."), Value: json.RawMessage(content)}
}

func item(path, content string) Setting {
	s := value(path, content)
	s.Item = true
	return s
}

func parse(t *testing.T, text string) *jsonedit.Document {
	t.Helper()
	doc, err := jsonedit.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func merge(t *testing.T, r *Record, doc *jsonedit.Document, others []Merged, wanted ...Setting) []Setting {
	t.Helper()
	overwritten, err := r.Merge(doc, wanted, others)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range wanted {
		if !jsonedit.Equal(present(doc, s), s.Value) {
			t.Fatalf("%s is not in %s", s.Name(), doc.Bytes())
		}
	}
	return overwritten
}

func undo(t *testing.T, r *Record, doc *jsonedit.Document, others []Merged) []Setting {
	t.Helper()
	changed, err := r.Undo(doc, others)
	if err != nil {
		t.Fatal(err)
	}
	return changed
}

func TestAnUndoGivesBackEveryByte(t *testing.T) {
	for name, c := range map[string]struct {
		file        string
		overwritten int
	}{
		"an empty object":    {file: "{}\n"},
		"comments":           {file: "{\n  // mine\n  \"permissions\": {\n    \"ask\": [\n      \"Bash(rm *)\" // careful\n    ] // asked\n  } // all\n}\n"},
		"an equal value":     {file: `{"permissions": {"ask": ["rule"]}, "env": {"A": "1"}}`},
		"a value of its own": {file: `{"env": {"A": "mine" /* why */}}`, overwritten: 1},
	} {
		doc := parse(t, c.file)
		var record Record
		wanted := []Setting{item("permissions.ask", `"rule"`), value("env.A", `"1"`)}
		if overwritten := merge(t, &record, doc, nil, wanted...); len(overwritten) != c.overwritten {
			t.Errorf("%s: overwritten: %v", name, overwritten)
		}
		merge(t, &record, doc, nil, wanted...)
		undo(t, &record, doc, nil)
		if string(doc.Bytes()) != c.file {
			t.Errorf("%s: %s", name, doc.Bytes())
		}
	}
}

func TestAnUndoLeavesWhatTheUserHasChanged(t *testing.T) {
	doc := parse(t, "{}")
	var record Record
	merge(t, &record, doc, nil, value("env.A", `"1"`), value("env.B", `"2"`))
	doc = parse(t, strings.Replace(string(doc.Bytes()), `"1"`, `"mine"`, 1))
	changed := undo(t, &record, doc, nil)
	if len(changed) != 1 || changed[0].Name() != "env.A" || !jsonedit.Equal(doc.Get(), []byte(`{"env": {"A": "mine"}}`)) {
		t.Errorf("changed: %v; left: %s", changed, doc.Bytes())
	}
}

func TestASharedValueStaysUntilItsLastOwnerUndoesIt(t *testing.T) {
	doc := parse(t, `{"ask": []}`)
	var first, second Record
	rule := item("ask", `"rule"`)
	merge(t, &first, doc, nil, rule)
	merge(t, &second, doc, first.Settings, rule)
	undo(t, &first, doc, second.Settings)
	if len(doc.Items("ask")) != 1 {
		t.Errorf("after the first: %s", doc.Bytes())
	}
	undo(t, &second, doc, nil)
	if len(doc.Items("ask")) != 0 {
		t.Errorf("after the second: %s", doc.Bytes())
	}
}

func TestAMergeDropsWhatAnEarlierOneAddedAndNobodyWants(t *testing.T) {
	doc := parse(t, "{}")
	var record Record
	merge(t, &record, doc, nil, value("old.A", `1`))
	merge(t, &record, doc, nil, value("new.B", `2`))
	if !jsonedit.Equal(doc.Get(), []byte(`{"new": {"B": 2}}`)) {
		t.Errorf("%s", doc.Bytes())
	}
}
