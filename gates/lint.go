package gates

import (
	"fmt"

	"wikitool/internal/text/plain"
)

// Lint names the gate that holds new lint errors.
const Lint = "lint"

// checkLint objects to lint errors that the remote does not have yet.
func checkLint(c *Change, _ *Policy) []string {
	if len(c.Errors) == 0 {
		return nil
	}
	places := make([]string, len(c.Errors))
	for i, e := range c.Errors {
		places[i] = fmt.Sprintf("%s:%d (%s)", e.Path, e.Line, e.Rule)
	}
	return []string{plain.Count(len(places), "new error") + ": " + plain.List(places, mostNamed)}
}
