package skills

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"wikitool/internal/text/jsonedit"
)

// Leaf is one value of a component's settings, or one item of a list in them.
type Leaf struct {
	Path  []string        `json:"path"`
	Value json.RawMessage `json:"value"`
	Item  bool            `json:"item,omitempty"`
}

// Leaves takes settings apart, for a deep merge. A server is one value, since half of two would be neither.
func Leaves(settings json.RawMessage) []Leaf {
	doc, err := jsonedit.Parse(settings)
	if err != nil {
		return nil
	}
	var leaves []Leaf
	var walk func(at ...string)
	walk = func(at ...string) {
		keys := doc.Keys(at...)
		items := doc.Items(at...)
		if len(at) == 2 && at[0] == "mcpServers" || len(at) > 0 && len(keys)+len(items) == 0 {
			if value := doc.Get(at...); !slices.Contains([]string{"{}", "[]"}, string(value)) {
				leaves = append(leaves, Leaf{Path: at, Value: value})
			}
			return
		}
		for _, key := range keys {
			walk(append(slices.Clone(at), key)...)
		}
		for _, item := range items {
			leaves = append(leaves, Leaf{Path: at, Value: item, Item: true})
		}
	}
	walk()
	return leaves
}

// Conflict is two components that cannot both be installed.
type Conflict struct {
	IDs    []string `json:"ids"`
	Reason string   `json:"reason"`
}

// Conflicts finds the clashes of names and of settings among components.
func Conflicts(components []*Component) []Conflict {
	conflicts := []Conflict{}
	for i, a := range components {
		for _, b := range components[:i] {
			reason := ""
			if a.Settings == nil && a.Kind == b.Kind && a.Name == b.Name && a.Text != b.Text {
				reason = "both are the " + a.Kind + " " + a.Name
			}
			for _, x := range Leaves(a.Settings) {
				for _, y := range Leaves(b.Settings) {
					if !x.Item && slices.Equal(x.Path, y.Path) && !jsonedit.Equal(x.Value, y.Value) {
						reason = cmp.Or(reason, "they give "+strings.Join(x.Path, ".")+" different values")
					}
				}
			}
			if reason != "" {
				conflicts = append(conflicts, Conflict{IDs: []string{b.ID, a.ID}, Reason: reason})
			}
		}
	}
	return conflicts
}
