package gates

import (
	"strings"

	"wikitool/internal/text/glob"
	"wikitool/internal/text/plain"
)

// PolicyFile names the gate that holds a change to the rules themselves.
const PolicyFile = "policy"

// steersGates reports whether a file decides what the gates see, or what an agent may do.
func steersGates(file string) bool {
	for strings.HasPrefix(file, "../") {
		file = file[len("../"):]
	}
	// In lower case, since many file systems take any case for the same name.
	return glob.Match([]string{
		"**/{.wikitool.yml,.wikitool-remotes.json,.gitattributes,.mcp.json}",
		"**/.claude/{settings.json,settings.local.json,hooks}",
		"**/{.cursor/mcp.json,.cursor/hooks.json,.vscode/mcp.json,.codex/config.toml,.gemini/settings.json}",
		"**/{.husky,.githooks,.lefthook}",
		"**/{lefthook,.lefthook}.{yml,yaml,toml,json}",
	}, strings.ToLower(file))
}

// checkPolicy objects to a change of the rules themselves, and to one whose rules could not be
// applied.
func checkPolicy(c *Change, p *Policy) []string {
	var changed, reasons []string
	for _, f := range c.Files {
		if steersGates(f.Path) || f.OldPath != "" && steersGates(f.OldPath) {
			changed = append(changed, f.Path)
		}
	}
	if len(changed) > 0 {
		reasons = append(reasons, "the change alters the rules for gates or agents: "+plain.List(changed, mostNamed))
	}
	if len(c.OtherWikis) > 0 {
		reasons = append(reasons, "the change touches a wiki whose own rules apply only when it is the root: "+plain.List(c.OtherWikis, mostNamed))
	}
	if p.Invalid != "" && len(c.Files) > 0 {
		reasons = append(reasons, "the remote's policy is invalid, so the defaults apply until it is repaired: "+p.Invalid)
	}
	return reasons
}
