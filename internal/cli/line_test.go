package cli

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"
)

// A flag that was taken for an argument could turn a dry run into a real one.
func FuzzArgumentOrder(f *testing.F) {
	f.Add("publish\na.md\n-m\ntext\n--confirm\n0123456789ab", uint8(2))
	f.Add("--root\nx\nskills\ninstall\na\n--target=b\n--\n--force", uint8(4))
	f.Add("search\n-word\n--limit\n3\n--json", uint8(1))
	f.Fuzz(func(t *testing.T, joined string, at uint8) {
		words := strings.Split(joined, "\n")
		if l, err := parseLine(commands(), words); err == nil && !l.wantsHelp {
			ordered := slices.Concat(strings.Fields(l.name())[1:], l.flags, []string{"--"}, l.args)
			again, err := parseLine(commands(), ordered)
			if err != nil || !slices.Equal(again.flags, l.flags) || !slices.Equal(again.args, l.args) {
				t.Errorf("%q and %q differ: %v", words, ordered, err)
			}
		}
		end := slices.Index(append(slices.Clone(words), "--"), "--")
		words = slices.Insert(words, int(at)%(end+1), "--dry-run")
		if l, err := parseLine(commands(), words); err == nil && !l.wantsHelp && !slices.Contains(l.flags, "--dry-run") {
			t.Errorf("%q lost its --dry-run", words)
		}
	})
}

func TestTheHelpFitsAScreenAndShowsExamples(t *testing.T) {
	lines := strings.Split(strings.TrimSpace(helpFor(nil)), "\n")
	if len(lines) > 23 || slices.ContainsFunc(lines, func(line string) bool { return len(line) > 80 }) {
		t.Errorf("the overview is larger than 80 by 24, with the prompt:\n%s", helpFor(nil))
	}
	walk(func(l *commandLine) {
		c := l.command()
		if len(l.path) == 1 && !slices.Contains(strings.FieldsFunc(helpFor(nil), func(r rune) bool { return r < 'a' }), c.name) {
			t.Errorf("the overview lacks %s", c.name)
		}
		if len(c.subs) == 0 && !strings.Contains(c.example, l.name()) {
			t.Errorf("%s has no example", l.name())
		}
		for line := range strings.Lines(c.example) {
			_, call, _ := strings.Cut(line, "wikitool ")
			call, _, _ = strings.Cut(call, " <")
			call, _, _ = strings.Cut(call, " >")
			words, err := shell.Fields(call, func(string) string { return "" })
			if err == nil {
				_, err = parseLine(commands(), words)
			}
			if err != nil {
				t.Errorf("the example %q: %v", line, err)
			}
		}
	})
}

// In roff, a line that starts with a dot or a quote is a request, and a hyphen is no minus.
func TestTheManPageHasEveryCommandAndKeepsItsTextAsText(t *testing.T) {
	page := ManPage("1.0", "2026-01-02")
	walk(func(l *commandLine) {
		if len(l.command().subs) == 0 && !strings.Contains(page, `.SS \&`+l.name()) {
			t.Errorf("it lacks %s", l.name())
		}
	})
	request := regexp.MustCompile(`^\.(TH|SH|SS|TP|PP|br|nh|ad)\b`)
	for line := range strings.Lines(page) {
		if strings.ContainsAny(line[:1], ".'") && !request.MatchString(line) || strings.Contains(line, "--") {
			t.Errorf("roff would misread %q", line)
		}
	}
}
