package outgoing

import (
	"fmt"
	"slices"
	"testing"

	"wikitool/gates"
	"wikitool/internal/corpus"
	"wikitool/internal/dev/sandbox"
	"wikitool/internal/git"
	"wikitool/internal/git/draft"
)

func TestMain(m *testing.M) { sandbox.Main(m, nil) }

// measurePush measures a push of HEAD to main, from the wiki in a folder of a clone.
func measurePush(t *testing.T, wiki sandbox.Dir) gates.Change {
	ctx := t.Context()
	loader, err := corpus.OpenInGit(ctx, wiki.Path, corpus.Options{ReadOnly: true})
	wiki.Must(err)
	remote, err := LastFetched(ctx, loader.Repo(), "origin")
	wiki.Must(err)
	scratch, err := draft.New(loader.Repo())
	wiki.Must(err)
	defer scratch.Close()
	update := Update{Ref: git.BranchRef("main"), Old: remote.DefaultTip(), New: git.ID(wiki.Git("rev-parse", "HEAD"))}
	measured, err := Measurer{Draft: scratch, Loader: loader}.Measure(ctx, Request{Remote: remote, Updates: []Update{update}})
	wiki.Must(err)
	return measured.Change
}

// facts writes a change as one line for each thing that a gate would weigh.
func facts(c gates.Change) []string {
	var lines []string
	for _, f := range c.Files {
		line := fmt.Sprintf("%s %s +%d -%d", f.Status, f.Path, f.Added, f.Removed)
		if f.OldPath != "" {
			line += ", from " + f.OldPath
		}
		if f.LosesLines {
			line += ", loses lines"
		}
		if f.Source {
			line += ", source"
		}
		lines = append(lines, line)
	}
	for _, e := range c.Errors {
		lines = append(lines, fmt.Sprintf("%s at %s:%d", e.Rule, e.Path, e.Line))
	}
	for _, s := range c.Secrets {
		lines = append(lines, fmt.Sprintf("secret at %s:%d", s.Path, s.Line))
	}
	for _, root := range c.OtherWikis {
		lines = append(lines, "other wiki "+root)
	}
	if discarded := c.Refs[0].Discarded; len(discarded) > 0 {
		lines = append(lines, fmt.Sprint("discards ", len(discarded)))
	}
	return lines
}

func TestMeasure(t *testing.T) {
	// In two parts, so that this file does not hold a credential.
	const key = "AKIA" + "Q7R2M4XW9TB3KD6N"
	for _, c := range []struct {
		name string
		// script runs in the wiki, which is the folder docs. Its function "commit" commits everything.
		script string
		want   []string
	}{
		{"nothing", "", nil},
		{"a new page", `printf 'a\nb\n' > new.md; commit`, []string{"added new.md +2 -0"}},
		{"a line added", "echo four >> list.md; commit", []string{"modified list.md +1 -0"}},
		{"a line changed", `printf 'one\n2\nthree\n' > list.md; commit`, []string{"modified list.md +1 -1, loses lines"}},
		{"lines in another order", `printf 'two\nthree\none\n' > list.md; commit`, []string{"modified list.md +1 -1, loses lines"}},
		{"a deleted page", "rm list.md; commit", []string{"deleted list.md +0 -3, loses lines"}},
		{"a renamed page", "mv list.md items.md; commit", []string{"renamed items.md +0 -0, from list.md"}},
		{"a source", "mkdir raw; echo a > raw/a.md; commit", []string{"added raw/a.md +1 -0, source"}},
		{"a file outside the wiki", "echo more >> ../main.go; commit", []string{"modified ../main.go +0 -0"}},
		{"a move out of the wiki", "mv list.md ..; commit", []string{"deleted list.md +0 -3, loses lines", "added ../list.md +0 -0"}},
		{"attributes hide nothing", "echo '*.md -diff' > ../.git/info/attributes; echo four >> list.md; commit", []string{"modified list.md +1 -0"}},

		{"two commits count as one change", "echo four >> list.md; commit; echo five >> list.md; commit", []string{"modified list.md +2 -0"}},
		{"a line that only the history has", "echo a > new.md; commit; echo b > new.md; commit", []string{"added new.md +2 -0"}},
		{"a file that only the history has", "echo a > new.md; commit; rm new.md; commit", []string{"transient new.md +1 -0"}},
		{
			"a colleague's commit is not ours",
			"echo theirs > theirs.md; commit; git push -q; echo ours > ours.md; commit",
			[]string{"added ours.md +1 -0"},
		},
		{
			"a rewrite is measured against its merge base, and counts what it discards",
			"echo theirs > theirs.md; commit; git push -q; git reset -q --hard HEAD^; echo ours > ours.md; commit",
			[]string{"added ours.md +1 -0", "discards 1"},
		},

		{"a new broken link", "echo '[[nowhere]]' >> list.md; commit", []string{"modified list.md +1 -0", "broken-link at list.md:4"}},
		{"an old broken link that shifts", `printf 'Top\n[[missing]]\n' > old.md; commit`, []string{"modified old.md +1 -0"}},
		{"a heading that another page needs", "echo '# Other' > guide.md; commit", []string{"modified guide.md +1 -1, loses lines", "broken-anchor at index.md:1"}},

		{"a credential", "echo " + key + " >> list.md; commit", []string{"modified list.md +1 -0", "secret at list.md:4"}},
		{"a credential that was taken out", "echo " + key + " > new.md; commit; rm new.md; commit", []string{"transient new.md +1 -0", "secret at new.md:1"}},
		{"a credential in a message", "git commit -q --allow-empty -m " + key, []string{"secret at :1"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			wiki := sandbox.Repo(t, sandbox.Files{
				"main.go":       "package main\n",
				"docs/list.md":  "one\ntwo\nthree\n",
				"docs/old.md":   "[[missing]]\n",
				"docs/guide.md": "# Steps\n",
				"docs/index.md": "[[guide#Steps]]\n",
			}).In("docs")
			wiki.OK("sh", "-ec", "commit() { git add -A ..; git commit -qm Edit; }\n"+c.script)
			if got := facts(measurePush(t, wiki)); !slices.Equal(got, c.want) {
				t.Errorf("got  %q\nwant %q", got, c.want)
			}
		})
	}
}
