package secrets

import (
	"regexp"
	"sync"
)

// pattern is one kind of credential. The text is searched for the cues, which
// is fast, and the expression runs only around one. Its first group is the secret.
type pattern struct {
	kind string
	cues []string
	// before is how far ahead of a cue a match may start.
	before  int
	compile func() *regexp.Regexp
}

func newPattern(kind, expr string, before int, cues ...string) pattern {
	return pattern{
		kind:    kind,
		cues:    cues,
		before:  before,
		compile: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) }),
	}
}

// prefixed is a token that starts with one of its cues.
func prefixed(kind, expr string, cues ...string) pattern {
	return newPattern(kind, `^(`+expr+`)`, 0, cues...)
}

const privateKey = "private key"

var patterns = sync.OnceValue(func() []pattern {
	return []pattern{
		newPattern(privateKey,
			`^-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?:\s*[A-Za-z-]+: [^\n]*\n)*((?:[\s>]|\\[rn])*[A-Za-z0-9+/=]{20,}(?:[A-Za-z0-9+/=\s>]|\\[rn])*)`,
			0, "-----BEGIN "),
		prefixed("age key", `AGE-SECRET-KEY-1[A-Z0-9]{58}`, "AGE-SECRET-KEY-1"),
		prefixed("AWS access key", `A[KS]IA[A-Z0-9]{16}\b`, "AKIA", "ASIA"),
		newPattern("AWS secret key", `(?i)^secret_?access_?key["']?\s*[:=]\s*["']?([A-Za-z0-9+/]{40})(?:[^A-Za-z0-9+/=]|$)`,
			0, "secret_access_key", "SECRET_ACCESS_KEY", "SecretAccessKey", "secretAccessKey"),
		prefixed("Google API key", `AIza[\w-]{35}`, "AIza"),
		prefixed("Google OAuth secret", `GOCSPX-[\w-]{28}`, "GOCSPX-"),
		newPattern("Azure storage key", `^AccountKey=([A-Za-z0-9+/]{86}==)`, 0, "AccountKey="),
		prefixed("DigitalOcean token", `do[opr]_v1_[a-f0-9]{64}`, "dop_v1_", "doo_v1_", "dor_v1_"),
		prefixed("GitHub token", `gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\w{60,255}`, "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
		prefixed("GitLab token", `gl(?:pat|dt|rt|ptt)-[\w-]{20,}`, "glpat-", "gldt-", "glrt-", "glptt-"),
		prefixed("Atlassian token", `ATATT3[\w=-]{100,}`, "ATATT3"),
		prefixed("npm token", `npm_[A-Za-z0-9]{36}\b`, "npm_"),
		prefixed("PyPI token", `pypi-AgEIcHlwaS5vcmc[\w-]{50,}`, "pypi-AgE"),
		prefixed("Slack token", `(?:xox[abeprs]|xapp-\d)-[A-Z0-9]*\d[A-Z0-9]*-[A-Za-z0-9-]{16,}`, "xox", "xapp-"),
		newPattern("Slack webhook", `^hooks\.slack\.com/services/T[A-Z0-9]{6,}/B[A-Z0-9]{6,}/([A-Za-z0-9]{23,})`, 0, "hooks.slack.com/"),
		newPattern("Discord webhook", `^/api/webhooks/\d{17,20}/([\w-]{60,})`, 0, "/api/webhooks/"),
		newPattern("Telegram bot token", `(\d{8,10}:AA[\w-]{33})`, 10, ":AA"),
		prefixed("Anthropic key", `sk-ant-[a-z]+\d\d-[\w-]{32,}`, "sk-ant-"),
		prefixed("OpenAI key", `sk-(?:(?:proj|svcacct|admin)-[\w-]{40,}|[A-Za-z0-9]{48}\b)`, "sk-"),
		prefixed("OpenRouter key", `sk-or-v1-[a-f0-9]{64}`, "sk-or-v1-"),
		prefixed("Hugging Face token", `hf_[A-Za-z0-9]{34}\b`, "hf_"),
		prefixed("Stripe key", `[sr]k_live_[A-Za-z0-9]{24,}`, "sk_live_", "rk_live_"),
		prefixed("SendGrid key", `SG\.[\w-]{22}\.[\w-]{43}`, "SG."),
		newPattern(urlPassword, `^://[\w.%+~-]*:([^\s/@"'<>`+"`"+`]{3,})@[\w\[][\w.:\[\]-]*`, 0, "://"),
	}
})

const urlPassword = "password in a URL"
