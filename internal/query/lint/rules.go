package lint

import (
	"context"
	"slices"
	"strings"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/text/near"
)

// The severities.
const (
	Error   = "error"
	Warning = "warning"
	Off     = "off"
)

// Rule is one named check.
type Rule struct {
	// Name is how the configuration, --rule and a wikitool-ignore comment name it.
	Name string
	// Severity is the default, which the configuration may change.
	Severity    string
	Description string
	// Help says how to fix a finding.
	Help string

	// check looks at one page, and calls report for each finding. It is nil if
	// the parser finds all there is to find, as a page.Problem of this name.
	check func(*pageCheck)
	// checksListings is true if it also looks at the files that are no pages, but name some. Those have only references.
	checksListings bool
	// wholePage is true if its findings are about the page or its frontmatter. They
	// have no line that a comment could share, so a comment anywhere silences them.
	wholePage bool
	// local is true if an edit to the text of a page can change the rule's findings only in that page or,
	// if its anchors change, in pages that link to those. That lets the lint gate skip the others. False is always safe.
	local bool
}

// Rules returns the table of rules.
func Rules() []Rule {
	return []Rule{
		{
			Name: "broken-link", Severity: Error, check: brokenLink, checksListings: true, local: true,
			Description: "A link or an embed has no target.",
			Help:        "Correct the target, or write the missing page.",
		},
		{
			Name: "broken-anchor", Severity: Error, check: brokenAnchor, checksListings: true, local: true,
			Description: "A link names a heading or a block that its page lacks.",
			Help:        "Name a heading that the page has; `wikitool read PAGE --outline` lists them.",
		},
		{
			Name: "broken-include", Severity: Error, check: brokenInclude, local: true,
			Description: "An include is missing, circular, outside the root, or names an unknown tag.",
			Help:        "Correct the path or the tag, and keep the file inside the wiki.",
		},
		{
			Name: "unclosed-block", Severity: Error, local: true,
			Description: "A delimited block or a conditional of AsciiDoc is never closed.",
			Help:        "Add the closing delimiter, or the endif.",
		},
		{
			Name: "frontmatter", Severity: Error, wholePage: true, local: true,
			Description: "The frontmatter cannot be parsed, or is past a limit.",
			Help:        "Correct the line that is named; a value with a colon in it needs quotes.",
		},
		{
			Name: "schema", Severity: Error, check: schema, wholePage: true, local: true,
			Description: "A page does not meet the spec of its type.",
			Help:        "Correct the field or the section; `wikitool types NAME` shows the spec.",
		},
		{
			Name: "conflict-markers", Severity: Error, local: true,
			Description: "A merge conflict was left in the text.",
			Help:        "Keep the text that is right, and delete the markers.",
		},
		{
			Name: "missing-source", Severity: Error, check: missingSource, local: true,
			Description: "A file named under `sources` does not exist.",
			Help:        "Add the file, or correct its path.",
		},
		{
			Name: "skill", Severity: Error, check: skill, wholePage: true, local: true,
			Description: "A SKILL.md breaks the Agent Skills specification.",
			Help:        "Correct the frontmatter as the message says.",
		},
		{
			Name: "broken-code-link", Severity: Error, check: brokenCodeLink, local: true,
			Description: "A link cites a symbol, or lines, that the code lacks.",
			Help:        "Cite a symbol or lines that the file has now.",
		},
		{
			Name: "stale-code", Severity: Warning, check: staleCode, local: true,
			Description: "Cited code has changed since it was accepted.",
			Help:        "Read the page against the code, then run `wikitool code accept`.",
		},
		{
			Name: "ambiguous-link", Severity: Warning, check: ambiguousLink, local: true,
			Description: "A link fits more than one file.",
			Help:        "Put enough of the path into the link to name one file.",
		},
		{
			Name: "alias-link", Severity: Warning, check: aliasLink, local: true,
			Description: "A wikilink names an alias, which Obsidian does not follow.",
			Help:        "Link to the page's name, with the alias as the label.",
		},
		{
			Name: "orphan", Severity: Warning, check: orphan, wholePage: true,
			Description: "No page links here, apart from indexes and logs.",
			Help:        "Link to it from a related page, or delete it.",
		},
		{
			Name: "unknown-type", Severity: Warning, check: unknownType, wholePage: true, local: true,
			Description: "The wiki has type specs, but none for this type.",
			Help:        "Correct the type, or write a spec for it.",
		},
		{
			Name: "encoding", Severity: Warning, wholePage: true, local: true,
			Description: "The file is not UTF-8 or UTF-16 text, or cannot be read.",
			Help:        "Save it as UTF-8, and check its permissions.",
		},
		{
			Name: "footnote", Severity: Warning, local: true,
			Description: "A footnote is used but not defined.",
			Help:        "Define it, or delete the reference.",
		},
		{
			Name: "unindexed", Severity: Warning, check: unindexed, wholePage: true,
			Description: "The wiki has an index of its pages, which lacks this one.",
			Help:        "Add a link to it in the index.",
		},
		{
			Name: "stale", Severity: Warning, check: stale, wholePage: true, local: true,
			Description: "The page is past its `stale_after` date.",
			Help:        "Check the page, and give it a new date.",
		},
		{
			Name: "stale-source", Severity: Warning, check: staleSource,
			Description: "A cited source changed in git after the page last did.",
			Help:        "Read the page against the source, and update it.",
		},
		{
			Name: "stale-list", Severity: Warning, check: staleList,
			Description: "A wikitool-list block does not hold what its flags select.",
			Help:        "Run `wikitool lint --fix`, or correct the comment as the message says.",
		},
		{
			Name: "file-name", Severity: Warning, check: fileName, wholePage: true, local: true,
			Description: "Windows cannot have a file of this name, and git there refuses the whole checkout.",
			Help:        "Rename it with `wikitool mv`.",
		},
		{
			Name: "portability", Severity: Off, check: portability, local: true,
			Description: "A link works in Obsidian, but not on GitHub.",
			Help:        "Write a Markdown link, with the file's exact path.",
		},
	}
}

// CheckNames reports a name that is not a rule's.
func CheckNames(names []string) error {
	var known []string
	for _, rule := range Rules() {
		known = append(known, rule.Name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fault.Usage(fault.CodeUsage, "unknown lint rule %q%s", name, near.Hint(name, known)).
				Then("The rules are: %s", strings.Join(known, ", "))
		}
	}
	return nil
}

// Validate reports a setting that names no rule.
func Validate(cfg *config.Config) error {
	for _, setting := range cfg.Lint {
		if err := CheckNames([]string{setting.Rule}); err != nil {
			return config.ErrorAt(setting.Line, "%v", err)
		}
	}
	return nil
}

// LoadConfig reads the configuration of the wiki at root, and checks the names of rules in it too.
// If only such a name is wrong, it returns the configuration with the error.
func LoadConfig(root string) (config.Config, error) {
	cfg, err := config.Load(root)
	if err != nil {
		return cfg, err
	}
	return cfg, Validate(&cfg)
}

// ConfigAt is LoadConfig for the configuration in a commit, which may be "".
func ConfigAt(ctx context.Context, repo *git.Repo, commit git.ID) (config.Config, error) {
	cfg, err := corpus.ConfigAt(ctx, repo, commit)
	if err != nil {
		return cfg, err
	}
	return cfg, Validate(&cfg)
}
