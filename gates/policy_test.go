package gates

import "testing"

func TestPolicy(t *testing.T) {
	const alters = "the change alters the rules for gates or agents: "
	invalid := Policy{Invalid: "line 2 is wrong"}
	cases := []gateCase{
		{name: "a page", change: changeOf(added("wikitool.yml.md", 1))},
		{name: "a page about an agent", change: changeOf(added("concepts/agents.md", 1), added("models/Claude.md", 1), added("models/Qwen.md", 1))},
		{name: "a page about CI", change: changeOf(added("github/workflows/ci.md", 1), added("codeowners.md", 1))},
		{name: "an issue template", change: changeOf(added(".github/ISSUE_TEMPLATE/bug.md", 1))},
		{name: "the configuration is moved away", change: changeOf(renamed(".wikitool.yml", "old.yml")), reason: alters + "old.yml"},
		{
			name: "another wiki", change: Change{OtherWikis: []string{"handbook/"}},
			reason: "the change touches a wiki whose own rules apply only when it is the root: handbook/",
		},
		{name: "an invalid policy, and nothing to send", policy: invalid},
		{
			name: "an invalid policy", change: changeOf(added("a.md", 1)), policy: invalid,
			reason: "the remote's policy is invalid, so the defaults apply until it is repaired: line 2 is wrong",
		},
	}
	for _, path := range []string{
		".wikitool.yml", ".WikiTool.YML", "team/.wikitool.yml", ".wikitool-remotes.json", ".gitattributes", ".mcp.json",
		".claude/settings.json", ".claude/hooks/check.sh", "../../.husky/pre-push", "../lefthook.yml", ".claude/skills/a/SKILL.md",
		"AGENTS.md", "agents.md", "team/AGENTS.md", "../CLAUDE.md", "CLAUDE.local.md", ".claude/claude.md", "GEMINI.md", ".cursor/rules/a.mdc",
		".codex/hooks.json", ".codex/rules/a.rules", ".gemini/policies/a.toml", ".github/hooks/a.json", "opencode.json", ".opencode/plugins/a.js",
		"QWEN.md", ".kiro/steering/a.md", ".roo/rules/a.md", ".junie/guidelines.md", ".aider.conf.yml", ".vscode/tasks.json",
		".github/copilot-instructions.md", "../.github/workflows/wiki.yml", ".gitea/workflows/wiki.yml", ".gitlab-ci.yml", "CODEOWNERS", ".github/CODEOWNERS",
	} {
		cases = append(cases, gateCase{name: path, change: changeOf(added(path, 1)), reason: alters + path})
	}
	testGate(t, PolicyFile, true, cases)
}
