package page_test

import (
	"strings"
	"testing"

	"wikitool/internal/page"
	"wikitool/internal/page/markdown"
)

func parse(text string) *page.Page {
	return markdown.Parse("file.md", text, page.Options{})
}

func withFields(fields string) string { return "---\n" + fields + "\n---\n" }

func TestHowAPageSaysThatItIsOutOfDate(t *testing.T) {
	for _, c := range []struct {
		text       string
		status     page.Status
		successors string
	}{
		{withFields("status: Superseded"), page.Superseded, ""},
		{withFields("state: archived"), page.Archived, ""},
		{withFields("status: [deprecated]"), page.Deprecated, ""},
		{withFields("status: \"[[Archived]]\""), page.Archived, ""},
		{withFields("status: deprecated since 2.0"), page.Deprecated, ""},
		{withFields("deprecated: true"), page.Deprecated, ""},
		{withFields("tags: [plans, archived]"), page.Archived, ""},
		{withFields("status: superseded by [[New plan]]"), page.Superseded, "New plan"},
		{withFields("superseded_by: \"[[New plan|the new one]]\""), page.Superseded, "New plan"},
		{withFields("superseded_by: [[New plan]]"), page.Superseded, "New plan"},
		{withFields("superseded-by: a/b.md, c.md"), page.Superseded, "a/b.md+c.md"},
		{withFields("status: deprecated\nreplaced_by: \"[New](new%20plan.md)\""), page.Deprecated, "new plan.md"},
		{"# 1. Oars\n\n## Status\n\nSuperseded by [2. Sails](0002.md)\n\nReplaces [0](0000.md)\n", page.Superseded, "0002.md"},
		{"# Oars\n\n* Status: deprecated\n* Date: 2030\n", page.Deprecated, ""},
		{"# Oars\n\n**Status:** Superseded by [[Sails]]\n", page.Superseded, "Sails"},
		{withFields("archived: 2030-01-02"), page.Archived, ""},

		{"# Log\n\n## One\n\n**Status:** superseded\n", page.Current, ""},
		{withFields("deprecated: [oars, paddles]"), page.Current, ""},
		{withFields("status: active\nsuperseded_by:"), page.Current, ""},
		{withFields("superseded_by: none"), page.Current, ""},
		{withFields("superseded_by: \"{{page}}\""), page.Current, ""},
		{withFields("archived: false"), page.Current, ""},
		{withFields("status: not deprecated"), page.Current, ""},
		{withFields("tags: [deprecated-calls]"), page.Current, ""},
		{"One call is #deprecated.\n", page.Current, ""},
		{"## Status\n\nDeprecated calls are listed below.\n", page.Current, ""},
		{"## Status\n\nAccepted\n\nSupersedes [1](0001.md)\n", page.Current, ""},
		{"## One\n\n### Status\n\nSuperseded\n", page.Current, ""},
		{"# One\n\n## Status\n\nSuperseded\n\n# Two\n\n## Status\n\nAccepted\n", page.Current, ""},
	} {
		p := parse(c.text)
		var successors []string
		for _, ref := range p.Successors() {
			successors = append(successors, ref.Target)
		}
		if p.Status != c.status || strings.Join(successors, "+") != c.successors {
			t.Errorf("%q is %q, with the successors %q", c.text, p.Status, successors)
		}
	}
}
