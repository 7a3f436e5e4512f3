package secrets

import (
	"strings"
	"testing"
)

// The samples are put together here, so that no file of this project holds what looks like a key.
func random(n int) string { return strings.Repeat("q7Rz3M5tLw2Xk4Vb", 10)[:n] }

func TestEveryKindIsFoundAndMasked(t *testing.T) {
	hex := strings.Repeat("3fa9", 16)
	samples := map[string]string{
		"private key": "-----BEGIN RSA " + "PRIVATE KEY-----\n" + random(64) + "\n", "age key": "AGE-SECRET-KEY-1" + strings.ToUpper(random(58)),
		"AWS access key": "AKIA" + strings.ToUpper(random(16)), "AWS secret key": "aws_secret_access_key = " + random(40),
		"Google API key": "AIza" + random(35), "Google OAuth secret": "GOCSPX-" + random(28), "Azure storage key": "AccountKey=" + random(86) + "==",
		"DigitalOcean token": "dop_v1_" + hex, "GitHub token": "ghp_" + random(36), "GitLab token": "glpat-" + random(20),
		"Atlassian token": "ATATT3" + random(120), "npm token": "npm_" + random(36), "PyPI token": "pypi-AgEIcHlwaS5vcmc" + random(60),
		"Slack token": "xoxb-" + "1234567890-987654321-" + random(24), "Slack webhook": "https://hooks.slack.com/services/T1234567/B1234567/" + random(24),
		"Discord webhook": "https://discord.com/api/webhooks/123456789012345678/" + random(68), "Telegram bot token": "987654321:AA" + random(33),
		"Anthropic key": "sk-ant-api03-" + random(93), "OpenAI key": "sk-proj-" + random(80), "OpenRouter key": "sk-or-v1-" + hex,
		"Hugging Face token": "hf_" + random(34), "Stripe key": "sk_live_" + random(24), "SendGrid key": "SG." + random(22) + "." + random(43),
		"password in a URL": "postgres://ann:" + random(12) + "@db.example.org/x",
	}
	for _, p := range patterns() {
		text := "It is " + samples[p.kind] + ", you see."
		if found := Find([]byte(text)); len(found) != 1 || found[0].Kind != p.kind {
			t.Errorf("%s: found %+v", p.kind, found)
		}
		if masked := Mask(text); len(Find([]byte(masked))) > 0 || !strings.Contains(masked, "****") || strings.Contains(masked, random(8)) {
			t.Errorf("%s: masked as %s", p.kind, masked)
		}
	}
}

func TestExamplesPass(t *testing.T) {
	for _, text := range []string{
		"AKIAIOSFODNN7" + "EXAMPLE", "ghp_" + strings.Repeat("x", 36), "https://user:password@host/", "redis://:${PASSWORD}@cache",
		"postgres://postgres:postgres@localhost:5432", "https://example.org:8080/a@b", "task-" + random(48), "-----BEGIN " + "PRIVATE KEY-----\n...\n",
	} {
		if found := Find([]byte(text)); len(found) > 0 {
			t.Errorf("%s: found %+v", text, found)
		}
	}
}
