package glob

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// IgnoreRules are the patterns of .gitignore files. Git applies those only to a work tree, and a commit needs them too.
type IgnoreRules []ignoreRule

type ignoreRule struct {
	// folder is that of the rule's file, and glob starts there.
	folder, glob           string
	isNegated, foldersOnly bool
}

// With returns the rules followed by those of the file in a folder. The files of outer folders must come first.
func (rules IgnoreRules) With(folder, text string) IgnoreRules {
	// Braces mean nothing to git, and its "a/**" does not match "a" itself.
	translate := strings.NewReplacer("{", `\{`, "}", `\}`)
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if !strings.HasSuffix(line, `\ `) {
			line = strings.TrimRight(line, " ")
		}
		if line == "" || line[0] == '#' {
			continue
		}
		rule := ignoreRule{folder: folder}
		line, rule.isNegated = strings.CutPrefix(line, "!")
		line, rule.foldersOnly = strings.CutSuffix(line, "/")
		if !strings.Contains(line, "/") {
			line = "**/" + line
		} else if strings.HasSuffix(line, "/**") {
			line += "/*"
		}
		rule.glob = translate.Replace(strings.TrimPrefix(line, "/"))
		if doublestar.ValidatePattern(rule.glob) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// Ignores reports whether git would ignore a clean path, or a folder that holds it.
func (rules IgnoreRules) Ignores(name string, isFolder bool) bool {
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if rules.excludes(name, isFolder) {
			return true
		}
		isFolder = true
	}
	return false
}

// excludes lets the last rule that matches decide.
func (rules IgnoreRules) excludes(name string, isFolder bool) bool {
	for _, rule := range slices.Backward(rules) {
		if rule.foldersOnly && !isFolder || name == rule.folder || !Under(name, rule.folder) {
			continue
		}
		if doublestar.MatchUnvalidated(rule.glob, strings.TrimPrefix(name, rule.folder+"/")) {
			return !rule.isNegated
		}
	}
	return false
}
