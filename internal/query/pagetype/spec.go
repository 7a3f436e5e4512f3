// Package pagetype owns type specs: the pages that say what a page of some type must have.
//
// [Find] returns a snapshot's specs, and [Spec.Check] holds a page to one, for lint. [Infer] writes a
// first spec from pages that exist.
package pagetype

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/page/fields"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/near"
)

// Spec describes one type of page.
type Spec struct {
	Name        string
	Description string
	// Folder is where new pages go.
	Folder string
	// Sections are the headings that a page must have.
	Sections []string
	Schema   fields.Value
	// Page is the number of the spec's own page, whose body is guidance.
	Page int

	compile func() (*jsonschema.Schema, error)
}

// Specs are a wiki's specs, by folded name.
type Specs map[string]*Spec

// IsSpec reports whether p is a type spec.
func IsSpec(cfg *config.Config, p *page.Page) bool {
	return p.Path.Dir() == cfg.Types && p.Fields.Get("schema").Kind != fields.Null
}

// Find returns the specs of a wiki.
func Find(snapshot *corpus.Snapshot) Specs {
	specs := Specs{}
	for i := range snapshot.Len() {
		if !glob.Under(snapshot.Path(i), snapshot.Config.Types) || !IsSpec(&snapshot.Config, snapshot.Page(i)) {
			continue
		}
		p := snapshot.Page(i)
		s := &Spec{
			Name: page.Name(p.Path), Description: p.Summary, Page: i, Schema: p.Fields.Get("schema"),
			Folder: p.Fields.Get("folder").Text, Sections: p.Fields.Get("sections").Strings(),
		}
		s.compile = sync.OnceValues(s.compileSchema)
		specs[page.Fold(s.Name)] = s
	}
	return specs
}

// Get returns the spec of a type, in any case, or nil.
func (specs Specs) Get(name string) *Spec { return specs[page.Fold(name)] }

// Names returns the names of the specs, sorted.
func (specs Specs) Names() []string {
	var names []string
	for _, s := range specs {
		names = append(names, s.Name)
	}
	slices.Sort(names)
	return names
}

// noLoader keeps a schema from reaching the network or the disk.
type noLoader struct{}

func (noLoader) Load(string) (any, error) {
	return nil, errors.New("a schema may refer only to its own parts, as in #/$defs/name")
}

func (s *Spec) compileSchema() (*jsonschema.Schema, error) {
	const location = "wikitool:///schema"
	c := jsonschema.NewCompiler()
	c.UseLoader(noLoader{})
	c.AssertFormat()
	if err := c.AddResource(location, s.Schema.Data()); err != nil {
		return nil, err
	}
	return c.Compile(location)
}

// Violation is one way in which a page, or a spec, is wrong.
type Violation struct {
	Line    int
	Message string
	// Key stays the same when the page's lines move.
	Key string
}

// SchemaError reports what is wrong with the spec itself.
func (s *Spec) SchemaError() (Violation, bool) {
	_, err := s.compile()
	if err == nil {
		return Violation{}, false
	}
	v := Violation{Line: s.Schema.Line, Message: err.Error(), Key: "schema"}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if found := violations(invalid.Err, s.Schema); len(found) > 0 {
			v = found[0]
		}
	}
	v.Message = "this is not a usable JSON Schema: " + strings.Join(strings.Fields(v.Message), " ")
	return v, true
}

// Check reports how p falls short of the spec.
func (s *Spec) Check(p *page.Page) []Violation {
	var found []Violation
	typeLine := max(p.Fields.Get("type").Line, 1)
	if schema, err := s.compile(); err == nil {
		top := p.Fields
		top.Line = typeLine
		// "type" chose the spec, so a spec need not list it to allow it.
		if s.Schema.Get("properties").Get("type").Kind == fields.Null && !slices.Contains(s.Required(), "type") {
			top.Items = slices.DeleteFunc(slices.Clone(top.Items), func(v fields.Value) bool { return v.Key == "type" })
		}
		found = violations(schema.Validate(top.Data()), top)
	}
	for _, title := range s.Sections {
		if !slices.ContainsFunc(p.Sections, func(sec page.Section) bool { return page.Fold(sec.Title) == page.Fold(title) }) {
			found = append(found, Violation{
				Line:    typeLine,
				Message: fmt.Sprintf("the section %q is missing; add that heading", title),
				Key:     "#" + title,
			})
		}
	}
	return found
}

// Required returns the fields that a page must have.
func (s *Spec) Required() []string { return s.Schema.Get("required").Strings() }

// violations flattens a validation error into one message for each fault.
func violations(err error, top fields.Value) []Violation {
	invalid, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return nil
	}
	var found []Violation
	_, anyOf := invalid.ErrorKind.(*kind.AnyOf)
	_, oneOf := invalid.ErrorKind.(*kind.OneOf)
	if len(invalid.Causes) > 0 && !anyOf && !oneOf {
		for _, cause := range invalid.Causes {
			found = append(found, violations(cause, top)...)
		}
		return found
	}
	value := valueAt(top, invalid.InstanceLocation)
	where := strings.Join(invalid.InstanceLocation, ".")
	member := func(name string) string { return strings.TrimPrefix(where+"."+name, ".") }
	text := invalid.ErrorKind.LocalizedString(message.NewPrinter(language.English))
	switch k := invalid.ErrorKind.(type) {
	case *kind.Required:
		for _, name := range k.Missing {
			found = append(found, Violation{
				Line:    value.Line,
				Message: fmt.Sprintf("the field %q is required; add it", member(name)),
				Key:     member(name),
			})
		}
		return found
	case *kind.AdditionalProperties:
		for _, name := range k.Properties {
			found = append(found, Violation{
				Line:    value.Get(name).Line,
				Message: fmt.Sprintf("the field %q is not allowed; remove it", member(name)),
				Key:     member(name),
			})
		}
		return found
	case *kind.Enum:
		var choices []string
		for _, choice := range k.Want {
			choices = append(choices, fmt.Sprint(choice))
		}
		text += near.Hint(value.Text, choices)
	case *kind.Type:
		if slices.Contains(k.Want, "string") && value.Text != "" {
			text += "; put quotes around the value"
		}
	case *kind.AnyOf, *kind.OneOf:
		text = "the value fits none, or more than one, of the allowed forms"
	}
	if value.Kind == fields.Null {
		text = "it is empty; fill it in"
	}
	if where != "" {
		text = fmt.Sprintf("the field %q: %s", where, text)
	}
	return []Violation{{Line: value.Line, Message: text, Key: where}}
}

func valueAt(v fields.Value, location []string) fields.Value {
	for _, step := range location {
		if i, err := strconv.Atoi(step); err == nil && v.Kind == fields.List && i < len(v.Items) {
			v = v.Items[i]
		} else if i := slices.IndexFunc(v.Items, func(item fields.Value) bool { return item.Key == step }); i >= 0 {
			v = v.Items[i]
		}
	}
	return v
}
