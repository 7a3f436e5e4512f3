// Package glob matches slash-separated paths against folders and patterns.
//
// [Match] is how every list of globs in the configuration is applied, so that a pattern means the same
// for pages, lint and the gates.
package glob

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Under reports whether file is folder or lies inside it.
func Under[P ~string](file, folder P) bool {
	return folder == "." || strings.HasPrefix(string(file), string(folder)) && (len(file) == len(folder) || file[len(folder)] == '/')
}

// Match reports whether one of globs matches file or a folder that holds it.
func Match[P ~string](globs []string, file P) bool {
	for _, glob := range globs {
		if Under(file, P(glob)) {
			return true
		}
		for name := string(file); name != "." && name != "/"; name = path.Dir(name) {
			if doublestar.MatchUnvalidated(glob, name) {
				return true
			}
		}
	}
	return false
}
