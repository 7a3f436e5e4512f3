package review

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"

	"wikitool/gates"
	"wikitool/internal/outgoing/digest"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textdiff"
)

// reviewWith returns a review of that many files, in which everything that an author controls comes from text.
func reviewWith(files int, text func() string) *Review {
	spans := func() []textdiff.Span {
		return []textdiff.Span{{Op: textdiff.Same, Text: text()}, {Op: textdiff.Removed, Text: text()}, {Op: textdiff.Added, Text: text()}}
	}
	r := &Review{Status: Held, Report: &report.Report{Since: text(), Digest: &digest.Digest{}}}
	r.Gates = []gates.Trip{{Gate: gates.Protected, Reason: text()}}
	for range files {
		path := text()
		r.Report.Change.Files = append(r.Report.Change.Files, gates.File{Path: path})
		r.Changes = append(r.Changes, report.FileChange{Path: path, Status: gates.Renamed, From: text()})
		hunks := []textdiff.Hunk{{Line: 1, Spans: spans()}}
		r.Diffs = append(r.Diffs, digest.Diff{Note: text(), Hunks: hunks, OwnHunks: hunks, Earlier: []digest.EarlierText{{Note: text(), Hunks: hunks}}})
		r.Report.Digest.Attention = append(r.Report.Digest.Attention, digest.Item{Path: path, Kind: "lost", Message: text()})
		r.Groups = append(r.Groups, digest.Group{Paths: []string{path}, Example: spans()})
		r.Moves = append(r.Moves, &textdiff.Move{From: textdiff.Place{Path: path}, Spans: spans(), Edits: []textdiff.Edit{{}}})
		r.New = append(r.New, lint.Finding{Path: relpath.Wiki(path), Severity: lint.Error, Message: text()})
		r.Commits = append(r.Commits, report.Commit{Subject: text(), Author: text()})
	}
	return r
}

func hostileText(random *rand.Rand, pieces int) func() string {
	signs := []string{
		"`", "``", "```", "\n```\n", "~~~", "\n", "\n\n", "\r", " ", "    ", "\t", "\\", "</code>", "<img src=EVIL>", "<!--", "[EVIL](x)",
		"# EVIL", " @EVIL", "\n::error::EVIL", "##[EVIL]", "\n/close EVIL", "|", "\xff\x80", "EVIL",
	}
	return func() string {
		var b strings.Builder
		for range 1 + random.IntN(pieces) {
			b.WriteString(signs[random.IntN(len(signs))])
		}
		return b.String()
	}
}

func TestMarkdownKeepsAnAuthorsTextInCode(t *testing.T) {
	code := regexp.MustCompile(`(?s)<code[^>]*>.*?</code>`)
	command := regexp.MustCompile(`(?m)^\s*(::|/)|##\[|\W@EVIL`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		markdown := reviewWith(2, hostileText(random, 8)).Markdown()
		source := []byte(markdown)
		var rendered strings.Builder
		if err := html.New(html.WithUnsafe()).Render(&rendered, source, parser.New().Parse(source)); err != nil {
			t.Fatal(err)
		}
		outside := code.ReplaceAllString(rendered.String(), "")
		if !strings.Contains(rendered.String(), "EVIL") || strings.Contains(outside, "EVIL") || !strings.Contains(outside, "<h3>Files</h3>") {
			t.Fatalf("outside code:\n%s\nfrom:\n%s", outside, markdown)
		}
		if found := command.FindString(markdown); found != "" {
			t.Fatalf("%q in:\n%s", found, markdown)
		}
	}
}

func TestMarkdownFitsACommentAndSaysWhatItLeavesOut(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for name, r := range map[string]*Review{
		"many files":    reviewWith(2000, hostileText(random, 8)),
		"long texts":    reviewWith(30, hostileText(random, 2000)),
		"one long line": reviewWith(1, func() string { return strings.Repeat("`", 100_000) }),
	} {
		markdown := r.Markdown()
		if len(markdown) > 60_000 || !strings.Contains(markdown, "not shown") || !strings.Contains(markdown, "**protected**") {
			t.Errorf("%s: %d bytes:\n%.2000s", name, len(markdown), markdown)
		}
	}
}

func TestMarkdownLeavesAnAddressAsItIs(t *testing.T) {
	if got, want := inert("Ask @ann, or ann@example.org"), "Ask ＠ann, or ann@example.org"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
