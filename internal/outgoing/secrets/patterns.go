package secrets

import (
	"regexp"
	"sync"
)

// pattern is one form of credential. The text is searched for the cues, which
// is fast, and the expression runs only around one. Its first group is the secret.
//
// Users' settings hold fingerprints, which are made of the kind and that group. So a row keeps its
// kind and what it captures, and another form of the same credential gets a later row.
type pattern struct {
	kind    string
	cues    []string
	compile func() *regexp.Regexp
	// before is how far ahead of a cue a match may start, and longest how many bytes it may take up.
	before, longest int
	// midWord is true if a letter or a digit may stand right before the cue.
	midWord bool
	// accepts, if set, turns down what only has the right shape.
	accepts func(candidate) bool
}

func newPattern(kind, expr string, cues ...string) pattern {
	return pattern{
		kind:    kind,
		cues:    cues,
		longest: 1024,
		compile: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) }),
	}
}

// prefixed is a token that starts with one of its cues.
func prefixed(kind, expr string, cues ...string) pattern {
	return newPattern(kind, `^(`+expr+`)`, cues...)
}

// prefixedExactly is like prefixed, for a token that no letter or digit may follow.
func prefixedExactly(kind, expr string, cues ...string) pattern {
	return newPattern(kind, `^(`+expr+`)`+endOfToken, cues...)
}

// infixed is a token whose cue stands at most that many bytes from its start.
func infixed(kind, expr string, before int, cue string) pattern {
	p := newPattern(kind, expr, cue)
	p.before = before
	p.longest = before + 128
	return p.evenMidWord()
}

func (p pattern) evenMidWord() pattern {
	p.midWord = true
	return p
}

func (p pattern) upTo(longest int) pattern {
	p.longest = longest
	return p
}

func (p pattern) only(accepts func(candidate) bool) pattern {
	p.accepts = accepts
	return p
}

// The kinds that have rules of their own.
const (
	privateKey  = "private key"
	urlPassword = "password in a URL"
)

// Parts of expressions.
const (
	// endOfToken is not \b, since an underscore may close italics.
	endOfToken = `(?:[^A-Za-z0-9]|$)`
	base64Char = `[A-Za-z0-9+/]`
	keyHeader  = `^-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`
	// keyLineBreak is what comments, lists, tables, HTML and string literals put between the lines of a key.
	keyLineBreak = `(?:\\[rn]|//+ |-+ |\+\s|<[^<>\n]{1,20}>|&#\d+;|[\s>#;*|"',\\` + "`" + `])`
	// afterLabel is what stands between a label and its value: in settings, a prompt, a table or bold type.
	afterLabel = `(?: ?\[[^\]\n]{0,30}\])?(?:</?\w+>|[ \t"'*_:=|>\\` + "`" + `]){1,40}`
)

var patterns = sync.OnceValue(func() []pattern {
	return []pattern{
		newPattern(privateKey,
			keyHeader+`(?:\s*[A-Za-z-]+: [^\n]*\n)*((?:[\s>]|\\[rn])*[A-Za-z0-9+/=]{20,}(?:[A-Za-z0-9+/=\s>]|\\[rn])*)`,
			"-----BEGIN ").upTo(Window),
		newPattern(privateKey,
			keyHeader+`(?:`+keyLineBreak+`*[A-Za-z-]+: [^\n]*\n)*`+keyLineBreak+`*`+
				`([A-Za-z0-9+/=]{40,}(?:`+keyLineBreak+`+[A-Za-z0-9+/=]{20,})*(?:`+keyLineBreak+`+[A-Za-z0-9+/=]+)?)`,
			"-----BEGIN ").upTo(Window).only(looksRandom),
		prefixed("age key", `AGE-SECRET-KEY-1[A-Z0-9]{58}`, "AGE-SECRET-KEY-1"),

		prefixedExactly("AWS access key", `A[KS]IA[A-Z0-9]{16}`, "AKIA", "ASIA"),
		newPattern("AWS secret key", `(?i)^secret_?access_?key["']?\s*[:=]\s*["']?([A-Za-z0-9+/]{40})(?:[^A-Za-z0-9+/=]|$)`,
			"secret_access_key", "SECRET_ACCESS_KEY", "SecretAccessKey", "secretAccessKey"),
		newPattern("AWS secret key", `^(?i:secret[_ -]?(?:access[_ -]?)?key)`+afterLabel+`(`+base64Char+`{40})(?:[^A-Za-z0-9+/=]|$)`,
			"secret", "Secret", "SECRET").evenMidWord().upTo(256).only(hasBothCases),
		prefixed("AWS Bedrock key", `(?:ABSK|bedrock-api-key-)`+base64Char+`{100,}={0,2}`, "ABSK", "bedrock-api-key-").upTo(4096),

		prefixed("Google API key", `AIza[\w-]{35}`, "AIza"),
		prefixed("Google API key", `AQ\.[\w-]{40,}`, "AQ.").only(looksRandom),
		prefixed("Google access token", `ya29\.(?:[a-z]\.)?[\w-]{40,}`, "ya29.").upTo(4096),
		prefixed("Google OAuth secret", `GOCSPX-[\w-]{28}`, "GOCSPX-"),

		newPattern("Azure storage key", `^AccountKey=([A-Za-z0-9+/]{86}==)`, "AccountKey="),
		infixed("Azure client secret", `^([\w~.-]{3}[78]Q~[\w~.-]{31,34})`, 4, "Q~"),
		newPattern("Azure SAS token", `^sig=((?:[\w+/-]|%2[BFbf]){43})`, "sig=").only(isSharedAccessSignature),
		infixed("Azure DevOps token", `([A-Za-z0-9]{76}AZDO[A-Za-z0-9]{4}|[A-Za-z0-9]{75}AZDO[A-Za-z0-9]{5})`+endOfToken, 76, "AZDO"),

		prefixed("DigitalOcean token", `do[opr]_v1_[a-f0-9]{64}`, "dop_v1_", "doo_v1_", "dor_v1_"),
		prefixedExactly("Databricks token", `dapi[a-f0-9]{32}`, "dapi"),
		prefixed("Docker token", `dckr_[op]at_[\w-]{27,}`, "dckr_"),
		prefixed("Grafana token", `glsa_[A-Za-z0-9]{32}_[A-Fa-f0-9]{8}|(?:glc_|eyJrIjoi)`+base64Char+`{32,}={0,2}`, "glsa_", "glc_", "eyJrIjoi"),
		prefixed("Vault token", `hv[sbr]\.[\w-]{24,}`, "hvs.", "hvb.", "hvr.").only(looksRandom),
		infixed("Terraform Cloud token", `^([A-Za-z0-9]{14}\.atlasv1\.[\w=-]{60,})`, 14, ".atlasv1."),
		prefixed("1Password token", `ops_eyJ[\w+/-]{100,}={0,2}`, "ops_eyJ").upTo(4096),
		prefixedExactly("1Password secret key", `A3-[A-Z0-9]{6}-[A-Z0-9]{6}-?[A-Z0-9]{5}(?:-[A-Z0-9]{5}){3}`, "A3-"),

		prefixed("GitHub token", `gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\w{60,255}`, "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
		prefixed("GitHub token", `ghs_[A-Za-z0-9]+_[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}`, "ghs_").upTo(4096),
		prefixed("GitLab token", `gl(?:pat|dt|rt|ptt)-[\w-]{20,}`, "glpat-", "gldt-", "glrt-", "glptt-"),
		prefixed("GitLab token", `gl(?:cbt|agent|oas|soat|ft|imt|ffct|wt|rtr)-[\w-]{20,}`,
			"glcbt-", "glagent-", "gloas-", "glsoat-", "glft-", "glimt-", "glffct-", "glwt-", "glrtr-").only(looksRandom),
		prefixed("Atlassian token", `ATATT3[\w=-]{100,}`, "ATATT3"),
		prefixed("Linear token", `lin_(?:api|oauth)_[A-Za-z0-9]{40,}`, "lin_api_", "lin_oauth_"),
		prefixedExactly("Notion token", `ntn_[A-Za-z0-9]{40,}|secret_[A-Za-z0-9]{43}`, "ntn_", "secret_").only(looksRandom),
		prefixedExactly("npm token", `npm_[A-Za-z0-9]{36}`, "npm_"),
		prefixed("PyPI token", `pypi-AgEIcHlwaS5vcmc[\w-]{50,}`, "pypi-AgE"),

		prefixed("Slack token", `(?:xox[abeprs]|xapp-\d)-[A-Z0-9]*\d[A-Z0-9]*-[A-Za-z0-9-]{16,}`, "xox", "xapp-"),
		newPattern("Slack webhook", `^hooks\.slack\.com/services/T[A-Z0-9]{6,}/B[A-Z0-9]{6,}/([A-Za-z0-9]{23,})`, "hooks.slack.com/"),
		newPattern("Slack webhook", `^hooks\.slack\.com/(?:triggers|workflows)/(?:[A-Z0-9]{6,}/){2,3}([A-Za-z0-9]{23,})`, "hooks.slack.com/"),
		newPattern("Discord webhook", `^/api/webhooks/\d{17,20}/([\w-]{60,})`, "/api/webhooks/"),
		// The cues are the ways in which base64 can begin a row of digits.
		prefixed("Discord bot token", `\w{23,27}\.[\w-]{6}\.[\w-]{27,}`, "MT", "Mj", "Mz", "ND", "NT", "Nj", "Nz", "OD", "OT").upTo(128).only(looksRandom),
		infixed("Telegram bot token", `(\d{8,10}:AA[\w-]{33})`, 10, ":AA").upTo(64),

		prefixed("Anthropic key", `sk-ant-[a-z]+\d\d-[\w-]{32,}`, "sk-ant-"),
		prefixed("OpenAI key", `sk-(?:proj|svcacct|admin)-[\w-]{40,}`, "sk-"),
		prefixedExactly("OpenAI key", `sk-[A-Za-z0-9]{48}`, "sk-"),
		prefixed("OpenRouter key", `sk-or-v1-[a-f0-9]{64}`, "sk-or-v1-"),
		prefixedExactly("Hugging Face token", `hf_[A-Za-z0-9]{34}`, "hf_"),

		prefixed("Stripe key", `[sr]k_live_[A-Za-z0-9]{24,}`, "sk_live_", "rk_live_"),
		prefixed("Stripe webhook secret", `whsec_`+base64Char+`{32,}`, "whsec_").only(looksRandom),
		prefixed("SendGrid key", `SG\.[\w-]{22}\.[\w-]{43}`, "SG."),
		newPattern(urlPassword, `^://[\w.%+~-]*:([^\s/@"'<>`+"`"+`]{3,})@[\w\[][\w.:\[\]-]*`, "://").only(isRealPassword),
	}
})
