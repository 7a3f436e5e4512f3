package gates

import "testing"

func TestLint(t *testing.T) {
	var errors []Finding
	for _, path := range numbered("%d.md", 7) {
		errors = append(errors, Finding{Rule: "schema", Path: path, Line: 2})
	}
	testGate(t, Lint, true, []gateCase{
		{name: "no new error", change: changeOf(added("a.md", 1))},
		{name: "one error", change: Change{Errors: errors[:1]}, reason: "1 new error: 1.md:2 (schema)"},
		{
			name: "more than are named", change: Change{Errors: errors},
			reason: "7 new errors: 1.md:2 (schema), 2.md:2 (schema), 3.md:2 (schema), 4.md:2 (schema), 5.md:2 (schema) and 2 more",
		},
	})
}
