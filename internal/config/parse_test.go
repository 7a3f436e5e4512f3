package config

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"wikitool/internal/fault"
	"wikitool/internal/text/relpath"
)

func TestSettings(t *testing.T) {
	for _, c := range []struct {
		text string
		// want turns the defaults into what the text must give.
		want func(*Config)
	}{
		{"", func(*Config) {}},
		{"# only a comment\nlinks:\npages:\n", func(*Config) {}},
		{"pages: docs", func(c *Config) { c.Pages = []relpath.Wiki{"docs"} }},
		{`pages: [/docs/, 'a\b', ./c]`, func(c *Config) { c.Pages = []relpath.Wiki{"docs", "a/b", "c"} }},
		{"sources: []", func(c *Config) { c.Sources = []relpath.Wiki{} }},
		{"exclude: ['/**/*.tmp.md']", func(c *Config) { c.Exclude = []string{"**/*.tmp.md"} }},
		{"languages: [DE, en]", func(c *Config) { c.Languages = []string{"de", "en"} }},
		{"wanted_pages: yes", func(c *Config) { c.WantedPages = true }},
		{"\ufeffwanted_pages: true\r\ntypes: kinds\r\n", func(c *Config) {
			c.WantedPages = true
			c.Types = "kinds"
		}},
		{"links: {label_first: on, site_root: content, site_prefix: manual/}", func(c *Config) {
			c.Links = Links{LabelFirst: true, HasLabelOrder: true, SiteRoot: "content", SitePrefix: "/manual"}
		}},
		{"lint:\n  orphan: off\n  drafts/**:\n    broken-link: Warning\n", func(c *Config) {
			c.Lint = []LintSetting{{Rule: "orphan", Severity: "off", Line: 2}, {Glob: "drafts/**", Rule: "broken-link", Severity: "warning", Line: 4}}
		}},
		{"publish: {confirm_at: {lines: 50}}", func(c *Config) { c.Publish.ConfirmAt.Lines = 50 }},
		{"publish: {append_only: log.md}", func(c *Config) { c.Publish.AppendOnly = []string{"log.md"} }},
		{"publish: {network_timeout: 5m}", func(c *Config) { c.Publish.NetworkTimeout = 5 * time.Minute }},
	} {
		want := Default()
		c.want(&want)
		if got, err := Parse([]byte(c.text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %v\ngot  %+v\nwant %+v", c.text, err, got, want)
		}
	}
}

// An invalid file must give the defaults, whole, so that half of it can never loosen a gate.
func TestAnInvalidSettingIsNamedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"page: docs":                          `unknown key "page" (did you mean "pages"?)`,
		"publish: {confirm_at: {file: 5}}":    `unknown key "file"`,
		"publish: {confirm_at: {files: 0}}":   `"0" is not a whole number of 1 or more`,
		"publish: {confirm_at: {files: ten}}": `"ten" is not a whole number`,
		"publish: {network_timeout: 60}":      `"60" is not a time`,
		"publish: {immutable: ['[a']}":        `"[a" is not a valid glob`,
		"publish: strict":                     `publish must hold lines of "key: value"`,
		"pages: [../other]":                   "outside the wiki's root",
		"types: [a, b]":                       "types needs a single value",
		"languages: [xx]":                     `"xx" is not one of`,
		"links: {label_first: maybe}":         "neither true nor false",
		"publish: {approvers: [ada]}":         "approvers: this is not an SSH public key",
		"publish: {approvers: [{ada: x}]}":    "as a key and a value",
		"publish: {approvers: [" + exampleKey + " A, " + exampleKey + " B]}": `listed already, for "A"`,
		"lint: {orphan: fatal}": "not one of error, warning, off",
	} {
		got, err := Parse([]byte("wanted_pages: true\n" + text))
		if !fault.Is(err, fault.CodeConfig) || !strings.HasPrefix(err.Error(), FileName+":2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q on line 2", text, err, want)
		}
		if !reflect.DeepEqual(got, Default()) {
			t.Errorf("%q did not give the defaults", text)
		}
	}
}

const exampleKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIJlGLI+pBuQHIJ66r6XB0p00A68KGukV/ogF9v2rMqCQ"

func TestApproversAsPeopleWriteThem(t *testing.T) {
	for _, text := range []string{
		"publish:\n  approvers:\n    - " + exampleKey + " Example Name\n",
		"\ufeffpublish:\r\n  approvers:\r\n    - " + exampleKey + "\tExample Name  \r\n",
		"publish:\n  approvers: " + exampleKey + " Example Name\n",
		"publish:\n  approvers:\n    - " + exampleKey + "\n      Example Name\n",
		"publish:\n  approvers: |\n    # from the forge\n\n    " + exampleKey + " Example Name\n",
	} {
		got, err := Parse([]byte(text))
		if names := got.Publish.Approvers.Names(); err != nil || len(names) != 1 || names[0] != "Example Name" || !got.Policy().Signatures {
			t.Errorf("%q: %q, %v", text, names, err)
		}
	}
}
