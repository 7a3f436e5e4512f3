package edit

import (
	"strings"

	"wikitool/gates"
	"wikitool/internal/config"
	"wikitool/internal/fault"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textdiff"
)

// checkProtected refuses to replace one text of a file with another if the protected gate would object.
func (e *editor) checkProtected(file relpath.Wiki, before, after string) error {
	if before == after {
		return nil
	}
	policy := e.cfg.Policy()
	edited := gates.File{Path: string(file), Status: gates.Modified}
	if policy.Protects(edited) {
		return immutableError(file)
	}
	edited.LosesLines = true
	// A batch may add to a long log many times, and a diff of it for each would be slow.
	onlyAppends := strings.HasSuffix(before, "\n") && strings.HasPrefix(after, before)
	if policy.Protects(edited) && !onlyAppends && !textdiff.KeepsLines(textdiff.LinesOf(before), textdiff.LinesOf(after)) {
		return fault.Failed(fault.CodeProtected, "%s is append-only, and this would change or remove a line", file).
			Then("Add a new entry instead.")
	}
	return nil
}

// protects reports whether the protected gate would object to a change of that kind which loses no line.
func (e *editor) protects(file relpath.Wiki, status gates.Status) bool {
	policy := e.cfg.Policy()
	return policy.Protects(gates.File{Path: string(file), Status: status})
}

func immutableError(file relpath.Wiki) error {
	return fault.Failed(fault.CodeProtected, "%s is immutable", file).
		Then("Write a new page instead, or change publish.immutable in %s.", config.FileName)
}
