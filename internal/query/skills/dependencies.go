package skills

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"wikitool/internal/text/jsonedit"
	"wikitool/internal/text/plain"
)

// Dependency is one component's mention of another.
type Dependency struct {
	From *Component
	// To is nil if the catalogue has nothing called Name.
	To       *Component
	Name     string
	Required bool
	// Evidence is the place and the line that say so.
	Evidence string
}

func (t Dependency) String() string {
	verb := " suggests "
	if t.Required {
		verb = " requires "
	}
	return t.From.Name + verb + t.Name + " (" + t.Evidence + ")"
}

// findMentioned returns the component that from means by "name" or "plugin:name": the nearest, and a skill before others.
func (c *Catalogue) findMentioned(from *Component, mention string) *Component {
	plugin, name, qualified := strings.Cut(mention, ":")
	if !qualified {
		plugin = from.Plugin
		name = mention
	}
	var best *Component
	bestRank := 0
	for _, to := range c.Components {
		if to.Name != name || qualified && to.Plugin != plugin && to.Source.Name != plugin && to.Source != from.Source || !qualified && to.Source != from.Source {
			continue
		}
		rank := 1
		for _, better := range [...]bool{to.Plugin == plugin, to.Source == from.Source, to.Kind == Skill} {
			rank *= 2
			if better {
				rank++
			}
		}
		if rank > bestRank {
			best = to
			bestRank = rank
		}
	}
	return best
}

// Dependencies returns what a component declares, and what its prose says, of others.
func (c *Catalogue) Dependencies(from *Component) []Dependency {
	var found []Dependency
	add := func(to *Component, name string, required bool, evidence string) {
		t := Dependency{From: from, To: to, Name: name[strings.IndexByte(name, ':')+1:], Required: required, Evidence: evidence}
		if i := slices.IndexFunc(found, func(old Dependency) bool { return old.Name == t.Name }); i < 0 && to != from {
			found = append(found, t)
		} else if i >= 0 && required && !found[i].Required {
			found[i] = t
		}
	}
	for _, raw := range from.Source.manifest(from.PluginDir).Dependencies {
		var declared struct{ Name string }
		if json.Unmarshal(raw, &declared.Name) != nil && json.Unmarshal(raw, &declared) != nil {
			continue
		}
		plugin, _, _ := strings.Cut(declared.Name, "@")
		evidence := path.Join(from.PluginDir, manifest) + ": dependencies"
		before := len(found)
		for _, to := range c.Components {
			if to.Plugin == plugin {
				add(to, to.Name, true, evidence)
			}
		}
		if len(found) == before {
			add(nil, plugin, true, evidence)
		}
	}
	if from.page == nil {
		return found
	}
	for _, v := range from.page.Fields.Get("skills").Scalars() {
		for name := range strings.FieldsFuncSeq(v.Text, func(r rune) bool { return r == ',' || r == ' ' }) {
			add(c.findMentioned(from, name), name, true, fmt.Sprintf("%s:%d: skills: %s", from.Path, v.Line, name))
		}
	}
	heading := ""
	n := 0
	fenced := false
	for line := range strings.Lines(from.Text) {
		line = strings.TrimSpace(line)
		n = n + 1
		lower := strings.ToLower(line)
		fenced = fenced != strings.HasPrefix(line, "```")
		if strings.HasPrefix(line, "#") || strings.HasSuffix(line, ":**") {
			heading = lower
		}
		listed := strings.Contains(heading, "skill") && strings.HasPrefix(line, "- ")
		required := strings.Contains(line, "REQUIRED") || strings.Contains(lower, "requires") && strings.Contains(lower, "skill") || listed && strings.Contains(heading, "required")
		if !required && (fenced || !listed && !strings.Contains(lower, "skill") && !strings.Contains(line, from.Plugin+":")) || strings.ContainsAny(line, "✅❌") {
			continue
		}
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != ':' }) {
			word = strings.Trim(word, ":-")
			qualified := strings.Contains(word, ":")
			// A bare word counts only if it is marked as a name, or could be nothing else.
			if !qualified && !strings.Contains(word, "-") && !strings.Contains(line, "`"+word+"`") && !strings.Contains(line, "**"+word+"**") {
				continue
			}
			if to := c.findMentioned(from, word); to != nil || qualified && required {
				add(to, word, required, fmt.Sprintf("%s:%d: %s", from.Path, n, plain.Clip(line, 200)))
			}
		}
	}
	return found
}

// Selection is some components with all that they require.
type Selection struct {
	Components []*Component
	// Why holds the dependency that brought in each one that was not asked for.
	Why                  map[*Component]Dependency
	Suggestions, Missing []Dependency
}

// Reason says why a component is in the selection.
func (selection *Selection) Reason(c *Component) string {
	if t, ok := selection.Why[c]; ok {
		return t.String()
	}
	return "asked for"
}

// WithDependencies returns the named components and all that they require. Cycles are fine.
func (c *Catalogue) WithDependencies(ids []string) (*Selection, error) {
	selection := &Selection{Why: map[*Component]Dependency{}}
	for _, id := range ids {
		component, err := c.Find(id)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(selection.Components, component) {
			selection.Components = append(selection.Components, component)
		}
	}
	for i := 0; i < len(selection.Components); i++ {
		for _, t := range c.Dependencies(selection.Components[i]) {
			switch {
			case t.To == nil:
				selection.Missing = append(selection.Missing, t)
			case !t.Required:
				if !slices.ContainsFunc(selection.Suggestions, func(old Dependency) bool { return old.To == t.To }) {
					selection.Suggestions = append(selection.Suggestions, t)
				}
			case !slices.Contains(selection.Components, t.To):
				selection.Components = append(selection.Components, t.To)
				selection.Why[t.To] = t
			}
		}
	}
	selection.Suggestions = slices.DeleteFunc(selection.Suggestions, func(t Dependency) bool { return slices.Contains(selection.Components, t.To) })
	return selection, nil
}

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
