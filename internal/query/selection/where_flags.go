package selection

import (
	"context"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/page/fields"
	"wikitool/internal/query/search"
)

// A flag can also be written as a test among Where, such as "links-to=Kale". That is how MCP reaches
// it without a parameter that every conversation would pay for.

// flagTest is such a test.
type flagTest struct {
	// key is as it was written, and flag is the flag's name.
	key, flag string
	op, value string
	isNegated bool
}

const (
	fieldsFlag  = "fields"
	countByFlag = "count-by"
)

func parseFlagTest(text string) (flagTest, bool) {
	const operators = "=!<>~"
	var t flagTest
	text, t.isNegated = strings.CutPrefix(strings.TrimSpace(text), "!")
	// Explore names the flag as it is typed, with a space before its value.
	if name, value, hasSpace := strings.Cut(text, " "); hasSpace && strings.HasPrefix(name, "--") && !strings.ContainsAny(name+value[:1], operators) {
		text = name + "=" + value
	}
	t.key = text
	if start := strings.IndexAny(text, operators); start >= 0 {
		t.key = strings.TrimSpace(text[:start])
		t.value = strings.TrimLeft(text[start:], operators)
		t.op = text[start : len(text)-len(t.value)]
	}
	t.value = search.Unquote(strings.TrimSpace(t.value))
	t.flag = strings.ReplaceAll(strings.TrimPrefix(t.key, "--"), "_", "-")
	_, isRelation := relationNamed(t.flag)
	// A bare "similar" asks whether a field is set.
	isBare := t.op == "" && t.flag != unlinked.flag() && !strings.HasPrefix(t.key, "--")
	return t, !isBare && (isRelation || t.flag == fieldsFlag || t.flag == countByFlag)
}

// takeFlagTests moves those out of Where, and returns all of the query's relations.
// A wiki may have a field of such a name, which then wins unless the test has the flag's dashes.
func (q *Query) takeFlagTests(ctx context.Context, s *corpus.Snapshot) ([]relation, error) {
	relations := q.relations()
	where := q.Where
	q.Where = nil
	for _, text := range where {
		t, isFlag := parseFlagTest(text)
		if isFlag && !strings.HasPrefix(t.key, "--") {
			pages, err := s.Heads(ctx)
			if err != nil {
				return nil, err
			}
			isFlag = !slices.ContainsFunc(pages, func(p *page.Page) bool { return p.Fields.Get(t.key).Kind != fields.Null })
		}
		if !isFlag {
			q.Where = append(q.Where, text)
			continue
		}
		if err := t.check(); err != nil {
			return nil, err
		}
		switch t.flag {
		case fieldsFlag:
			q.Fields = append(slices.Clone(q.Fields), t.value)
		case countByFlag:
			q.CountBy = t.value
		default:
			relations = append(relations, t.relation())
		}
	}
	return relations, nil
}

func (t flagTest) check() error {
	isEquals := t.op == "=" || t.op == "=="
	switch {
	case t.flag == unlinked.flag():
		if t.op != "" && (!isEquals || t.value != "true" && t.value != "false") {
			return invalidFilter("unlinked takes no value").Then("Write unlinked, or !unlinked.")
		}
	case t.flag == fieldsFlag, t.flag == countByFlag:
		if !isEquals || t.isNegated || t.value == "" {
			return invalidFilter("%s needs a field", t.flag).Then("Write %s=FIELD.", t.flag)
		}
	case !isEquals && t.op != "!=", t.value == "":
		return invalidFilter("%s needs a page", t.flag).Then("Write %s=PAGE, or %s!=PAGE.", t.flag, t.flag)
	}
	return nil
}

func (t flagTest) relation() relation {
	kind, _ := relationNamed(t.flag)
	saysNo := t.op == "!=" || kind == unlinked && t.value == "false"
	return relation{kind: kind, subject: t.value, isNegated: t.isNegated != saysNo}
}

func invalidFilter(format string, args ...any) *fault.Error {
	return fault.Usage(fault.CodeFilter, "the filter is not valid: "+format, args...)
}
