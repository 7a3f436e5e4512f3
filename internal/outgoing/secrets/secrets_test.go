package secrets

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

// The samples are put together here, so that no file of this project holds what looks like a key.
func random(n int) string { return strings.Repeat("q7Rz3M5tLw2Xk4Vb", 20)[:n] }

func capitals(n int) string { return strings.ToUpper(random(n)) }

func hexDigits(n int) string { return strings.Repeat("3fa9", 20)[:n] }

const beginKey = "-----BEGIN RSA " + "PRIVATE KEY-----"

// keyWith returns a private key that has something other than a plain line end between its lines.
func keyWith(lineEnd string) string {
	return strings.Join([]string{beginKey, random(64), random(64), random(12) + "==", "-----END RSA " + "PRIVATE KEY-----"}, lineEnd)
}

// listedKey returns a private key as a listing or a log has it. The format takes a line's number and its text.
func listedKey(format string) string {
	var b strings.Builder
	for n, line := range strings.Split(keyWith("\n"), "\n") {
		fmt.Fprintf(&b, format+"\n", n+8, line)
	}
	return b.String()
}

func listedKeys() []string {
	return []string{
		listedKey("%6d\t%s"), listedKey("%d:%s"), listedKey("%6d→%s"), listedKey("keys/id.pem-%d-%s"), listedKey("%4d +%s"),
		listedKey("2030-01-02T10:00:%02dZ INFO key=%s"), listedKey(`{"n":%d,"log":"%s\n","stream":"stdout"}`),
	}
}

// samples has each kind of credential in every form that its vendor gives it.
func samples() map[string][]string {
	botID := base64.RawStdEncoding.EncodeToString([]byte("1187654321987654321"))
	samples := map[string][]string{
		"private key":    {keyWith("\n"), keyWith(`\n`), keyWith("\n> "), keyWith("\n# "), keyWith("\n// "), keyWith("<br>\n"), keyWith("<br/>"), keyWith("\\n\" +\n  \"")},
		"age key":        {"AGE-SECRET-KEY-1" + capitals(58)},
		"AWS access key": {"AKIA" + capitals(16), "ASIA" + capitals(16)},
		"AWS secret key": {
			"aws_secret_access_key = " + random(40), "AWS Secret Access Key [None]: " + random(40), "**Secret access key:** `" + random(40) + "`",
			"| Secret access key | " + random(40) + " |", `secret_key = "` + random(40) + `"`, "aws configure set aws_secret_access_key " + random(40),
		},
		"AWS Bedrock key":       {"ABSK" + random(127) + "=", "bedrock-api-key-" + random(300)},
		"Google API key":        {"AIza" + random(35), "AQ." + random(50)},
		"Google access token":   {"ya29." + random(200), "ya29.c." + random(200)},
		"Google OAuth secret":   {"GOCSPX-" + random(28)},
		"Azure storage key":     {"AccountKey=" + random(86) + "=="},
		"Azure client secret":   {random(3) + "8Q~" + random(34), random(3) + "7Q~" + random(31)},
		"Azure SAS token":       {"https://a.blob.core.windows.net/c?sv=2024-11-04&sp=r&sig=" + random(20) + "%2B" + random(22) + "%3D"},
		"Azure DevOps token":    {random(76) + "AZDO" + random(4), random(75) + "AZDO" + random(5)},
		"DigitalOcean token":    {"dop_v1_" + hexDigits(64)},
		"Databricks token":      {"dapi" + hexDigits(32)},
		"Docker token":          {"dckr_pat_" + random(27), "dckr_oat_" + random(32)},
		"Grafana token":         {"glsa_" + random(32) + "_" + hexDigits(8), "glc_" + random(120), "eyJrIjoi" + random(80)},
		"Vault token":           {"hvs." + random(24), "hvs." + random(91), "hvb." + random(140)},
		"Terraform Cloud token": {random(14) + ".atlasv1." + random(67)},
		"1Password token":       {"ops_eyJ" + random(300)},
		"1Password secret key":  {"A3-" + capitals(6) + "-" + capitals(6) + strings.Repeat("-"+capitals(5), 4)},
		"GitHub token":          {"ghp_" + random(36), "github_pat_" + random(22) + "_" + random(59), "ghs_123456_eyJ" + random(33) + "." + random(300) + "." + random(86)},
		"Atlassian token":       {"ATATT3" + random(120)},
		"Linear token":          {"lin_api_" + random(40), "lin_oauth_" + hexDigits(64)},
		"Notion token":          {"ntn_" + random(46), "secret_" + random(43)},
		"npm token":             {"npm_" + random(36)},
		"PyPI token":            {"pypi-AgEIcHlwaS5vcmc" + random(60)},
		"Slack token":           {"xoxb-" + "1234567890-987654321-" + random(24)},
		"Slack webhook": {
			"https://hooks.slack.com/services/T1234567/B1234567/" + random(24), "https://hooks.slack.com/triggers/T1234567/1234567890123/" + hexDigits(32),
		},
		"Discord webhook":       {"https://discord.com/api/webhooks/123456789012345678/" + random(68)},
		"Discord bot token":     {botID + "." + random(6) + "." + random(38)},
		"Telegram bot token":    {"987654321:AA" + random(33)},
		"Anthropic key":         {"sk-ant-api03-" + random(93)},
		"OpenAI key":            {"sk-proj-" + random(80), "sk-" + random(48)},
		"OpenRouter key":        {"sk-or-v1-" + hexDigits(64)},
		"Hugging Face token":    {"hf_" + random(34)},
		"Stripe key":            {"sk_live_" + random(24)},
		"Stripe webhook secret": {"whsec_" + random(32), "whsec_" + hexDigits(64)},
		"SendGrid key":          {"SG." + random(22) + "." + random(43)},
		"password in a URL": {
			"postgres://ann:" + random(12) + "@db.example.org/x", "https://ann:1234#" + random(12) + "@example.org",
			"ftp://ann:" + random(12) + "@10.0.0.1", "jdbc:sqlserver://db:1433;password=" + random(12) + "@1",
		},
	}
	samples[privateKey] = append(samples[privateKey], listedKeys()...)
	for _, prefix := range strings.Fields("pat dt rt rtr ptt cbt agent oas soat ft imt ffct wt") {
		samples["GitLab token"] = append(samples["GitLab token"], "gl"+prefix+"-"+random(20))
	}
	return samples
}

func wide(text string, order byteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		var pair [2]byte
		pair[order] = byte(unit)
		pair[1-order] = byte(unit >> 8)
		data = append(data, pair[:]...)
	}
	return string(data)
}

// contexts has the ways in which a credential stands in a file.
func contexts() map[string]func(string) string {
	between := func(before, after string) func(string) string {
		return func(secret string) string { return before + secret + after }
	}
	replacing := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	// splitBy puts something into the random part.
	splitBy := func(mark string) func(string) string {
		return replacing("Rz", "R"+mark+"z", "RZ", "R"+mark+"Z", "fa", "f"+mark+"a")
	}
	return map[string]func(string) string{
		"alone":                        between("", ""),
		"in a sentence":                between("It is ", ", you see."),
		"in Chinese":                   between("密钥为", "上面"),
		"after a colour code":          between("token\x1b[01;32m", "\x1b[0m"),
		"after grep's colour":          between("KEY=\x1b[m\x1b[K", ""),
		"after a colour code in JSON":  between(`"\u001b[32m`, `"`),
		"after a pasted colour code":   between("[0;32m", "[0m"),
		"after %3D":                    between("?next=token%3D", "&x"),
		"after %20":                    between("Bearer%20", ""),
		"after %253D":                  between("token%253D", ""),
		"after an escaped line end":    between(`line\n`, `\n`),
		"after a Unicode escape":       between(`key\u003d`, ""),
		"in mail":                      between("key=3D", ""),
		"in italics":                   between("_", "_"),
		"in bold":                      between("**", "**"),
		"in code":                      between("`", "`"),
		"in a table":                   between("|", "|"),
		"in HTML":                      between("<td>key</td><td>", "</td>"),
		"escaped for Markdown":         replacing("_", `\_`, "-", `\-`, ".", `\.`, "~", `\~`),
		"escaped for JSON":             replacing("/", `\/`, "=", `\u003d`),
		"with entities":                replacing("_", "&#95;", "-", "&#x2d;", "&", "&amp;"),
		"in a query":                   func(secret string) string { return "?q=" + url.PathEscape(strings.ReplaceAll(secret, "%2B", "+")) },
		"split by a colour":            splitBy("\x1b[1m"),
		"split by a tag":               splitBy("<wbr>"),
		"split by a zero-width space":  splitBy("\u200b"),
		"in UTF-16LE":                  func(secret string) string { return wide("密钥为"+secret+"上面", littleEndian) },
		"in UTF-16BE":                  func(secret string) string { return wide("密钥为"+secret+"上面", bigEndian) },
		"in UTF-16, after a colour":    func(secret string) string { return wide("\x1b[32m"+secret, littleEndian) },
		"in UTF-16, appended to UTF-8": func(secret string) string { return "odd" + wide(" "+secret+"\r\n", littleEndian) },
		"appended to UTF-16":           between("\xff\xfe"+wide("notes\n", littleEndian), "\n"),
		"in a binary file":             between("\x00\x01\xfe", "\x00\xff"),
	}
}

func TestEveryPatternHasASample(t *testing.T) {
	all := samples()
	for n, p := range patterns() {
		matches := func(sample string) bool {
			return slices.ContainsFunc(findIn([]byte(sample)), func(m Match) bool { return m.rank == n })
		}
		if !slices.ContainsFunc(all[p.kind], matches) {
			t.Errorf("no sample fits row %d, %s", n, p.kind)
		}
	}
}

func TestEveryFormIsFoundAndMaskedInEveryContext(t *testing.T) {
	for kind, forms := range samples() {
		for n, form := range forms {
			for context, place := range contexts() {
				name := fmt.Sprintf("%s %d, %s", kind, n, context)
				text := place(form)
				if found := Find([]byte(text)); len(found) != 1 || found[0].Kind != kind {
					t.Errorf("%s: found %+v in %q", name, found, text)
					continue
				}
				masked := strings.ReplaceAll(Mask(text), "\x00", "")
				shows := func(part string) bool { return strings.Contains(masked, part) }
				if !shows("****") || slices.ContainsFunc([]string{"3M5tLw", "3M5TLW", "a93fa9"}, shows) {
					t.Errorf("%s: masked as %q", name, masked)
				}
			}
		}
	}
}

func TestWhatIsNoCredentialPassesInEveryContext(t *testing.T) {
	for _, text := range []string{
		"AKIAIOSFODNN7" + "EXAMPLE", "ghp_" + strings.Repeat("x", 36), "glsa_iNValIdinValiDinvalidinvalidinva_" + "5b582697",
		"https://user:password@host/", "redis://:${PASSWORD}@cache", "postgres://postgres:postgres@localhost:5432",
		"https://example.org:8080/a@b", "docker://alpine:3.19@sha256:" + hexDigits(64), "http://localhost:8080?email=ann@corp.io",
		"jdbc:sqlserver://db:1433;user=ann@corp.io", "http://localhost:8080，联系ann@corp.io", "http://localhost:8080|ann@corp.io",
		"http://localhost:8080#me@x.io", "http://host:8080,ann@corp.io", "**http://host:8080**(ann@corp.io)", "npm://pkg:latest@1.2.3 ",
		"task-" + random(48), beginKey + "\n...\n", beginKey + `\n" + theBodyOfTheKey + "`,
		beginKey + "\nIts digest: " + hexDigits(64), beginKey + "\nIts other half: ssh-ed25519 " + random(68),
		beginKey + "\n...\n-----BEGIN CERTIFICATE-----\n" + random(64),
		"hvs.read_the_secret_from_the_store", "glagent-setup-guide-for-the-new-cluster", "secret key: " + hexDigits(40),
		"https://example.org/?sig=" + random(43), "NOTES_ON_THE_SPRING_SOWING.backup.from_the_old_greenhouse_laptop",
	} {
		for context, place := range contexts() {
			// Escaping a sample's own signs makes it some other text.
			if !strings.Contains(strings.ReplaceAll(place(text), "\x00", ""), text) {
				continue
			}
			if found := Find([]byte(place(text))); len(found) > 0 {
				t.Errorf("%s, %s: found %+v", text, context, found)
			}
		}
	}
}

// The fingerprints are those that the first release prints. Users' settings hold such.
func TestFingerprintsStayAsReleased(t *testing.T) {
	for text, want := range map[string]string{
		"AKIA" + capitals(16):                                "69e5f1f56ee58548",
		"aws_secret_access_key = " + random(40):              "13be5b40a5c4cf6b",
		"sk-" + random(48):                                   "1a600a428a1c18c0",
		"postgres://ann:" + random(12) + "%21@db.corp.io/x":  "4e1d291c98db091e",
		keyWith("\n"):                                        "954966457d12b2b8",
		beginKey + "\n" + random(64) + "<br>\n" + random(64): "c3a47c7b5bc8c657",
	} {
		if found := Find([]byte(text)); len(found) != 1 || found[0].Fingerprint != want {
			t.Errorf("%q: found %+v, want %s", text, found, want)
		}
	}
}

func FuzzMask(f *testing.F) {
	for _, place := range contexts() {
		f.Add(place("ghp_" + random(36)))
	}
	f.Add(keyWith("<br>\n"))
	f.Add(listedKey("%d:%s"))
	f.Fuzz(func(t *testing.T, text string) {
		if masked := Mask(text); strings.Count(masked, "\n") != strings.Count(text, "\n") {
			t.Errorf("the lines of %q moved: %q", text, masked)
		}
	})
}
