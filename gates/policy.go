package gates

import (
	"path"
	"slices"
	"strings"
	"sync"

	"wikitool/internal/text/plain"
)

// PolicyFile names the gate that holds a change to the rules themselves.
const PolicyFile = "policy"

// AltersRules reports whether the policy gate objects to any change of the file.
func (f *File) AltersRules() bool {
	return steersGates(f.Path) || f.OldPath != "" && steersGates(f.OldPath)
}

// steersGates reports whether a file decides what the gates see, what an agent does, or who checks a change.
func steersGates(file string) bool {
	for strings.HasPrefix(file, "../") {
		file = file[len("../"):]
	}
	// In lower case, since many file systems take any case for the same name.
	lower := strings.ToLower(file)
	if isInstructions(path.Base(lower)) {
		// In a folder of pages, "agents.md" or "Claude.md" is a page about its subject.
		stem, _, _ := strings.Cut(path.Base(file), ".")
		isAtTop := path.Dir(file) == "."
		if isAtTop || strings.HasPrefix(path.Base(path.Dir(file)), ".") || stem == strings.ToUpper(stem) {
			return true
		}
	}
	steps := strings.Split(lower, "/")
	for i, step := range steps {
		withNext := path.Join(steps[i:min(i+2, len(steps))]...)
		if slices.Contains(ruleFiles(), step) || slices.Contains(ruleFiles(), withNext) {
			return true
		}
	}
	return false
}

func isInstructions(name string) bool {
	return slices.Contains([]string{"agents.md", "agents.override.md", "claude.md", "claude.local.md", "gemini.md", "qwen.md"}, name)
}

// ruleFiles lists files, and folders with all that is in them, at any depth.
var ruleFiles = sync.OnceValue(func() []string {
	return strings.Fields(`
		.wikitool.yml .wikitool-remotes.json .gitattributes .lfsconfig

		.mcp.json .vscode/mcp.json .agents .codex .gemini .opencode opencode.json opencode.jsonc
		.claude/settings.json .claude/settings.local.json .claude/hooks .claude/rules .claude/agents .claude/commands .claude/skills
		.cursor/mcp.json .cursor/hooks.json .cursor/hooks .cursor/rules .cursor/commands .cursor/skills .cursorrules
		.windsurf .windsurfrules .clinerules .roo .roomodes .roorules .qwen .junie .aider.conf.yml
		.kiro/steering .kiro/hooks .kiro/settings .vscode/tasks.json
		.github/copilot-instructions.md .github/instructions .github/agents .github/prompts .github/skills .github/hooks

		.husky .githooks .lefthook .pre-commit-config.yaml
		lefthook.yml lefthook.yaml lefthook.toml lefthook.json .lefthook.yml .lefthook.yaml .lefthook.toml .lefthook.json

		codeowners .github/workflows .github/actions .gitea/workflows .forgejo/workflows .gitlab-ci.yml .gitlab/ci .circleci .buildkite
		.woodpecker .woodpecker.yml .woodpecker.yaml .drone.yml .travis.yml azure-pipelines.yml bitbucket-pipelines.yml jenkinsfile`)
})

// checkPolicy objects to a change of the rules themselves, and to one whose rules could not be
// applied.
func checkPolicy(c *Change, p *Policy) []string {
	var changed, reasons []string
	for _, f := range c.Files {
		if f.AltersRules() {
			changed = append(changed, f.Path)
		}
	}
	if len(changed) > 0 {
		reasons = append(reasons, "the change alters the rules for gates or agents: "+plain.List(changed, mostNamed))
	}
	if len(c.OtherWikis) > 0 {
		reasons = append(reasons, "the change touches a wiki whose own rules apply only when it is the root: "+plain.List(c.OtherWikis, mostNamed))
	}
	if p.Signatures && c.ReplacesDefault {
		reasons = append(reasons, "the push would change which branch is the default one, and so whose rules apply")
	}
	if p.Invalid != "" && len(c.Files) > 0 {
		reasons = append(reasons, "the remote's policy is invalid, so the defaults apply until it is repaired: "+p.Invalid)
	}
	return reasons
}
