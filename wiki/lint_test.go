package wiki_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"wikitool/internal/dev/sandbox"
	"wikitool/wiki"
)

// findings lists "path:line:rule", with a star on those that can be fixed, and leaves orphans out unless asked.
func findings(t *testing.T, d sandbox.Dir, orphans bool) string {
	t.Helper()
	res, err := open(d).Lint(t.Context(), wiki.LintRequest{})
	d.Must(err)
	var all []string
	for _, f := range res.Findings {
		if f.Rule != "orphan" || orphans {
			all = append(all, fmt.Sprintf("%s:%d:%s%s", f.Path, f.Line, f.Rule, map[bool]string{true: "*"}[f.Fixable]))
		}
	}
	return strings.Join(append(all, res.Notes...), " ")
}

func inUTF16(s string) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + s)) {
		b = append(b, byte(unit), byte(unit>>8))
	}
	return string(b)
}

func TestPagesAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	const saved = "---\nowner: \"[[Gone]]\"\n---\n# Né\n\n[[#né]] [[#no]]\n"
	const spec = "---\nsections: [Rig]\nschema: {required: [size], properties: {size: {type: integer}, day: {format: date}}}\n---\n"
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"case":             {files{"Harbour.MD": "", "b.markdown": "[[harbour]] [[c]]", "c.mdx": "[[b]] [[d]]"}, "c.mdx:1:broken-link"},
		"a dot":            {files{"Plan v2.1.md": "", "a.md": "[[Plan v2.1]]"}, ""},
		"heading text":     {files{"a.md": "## Step 2: Ship v1.4\n[[#Step 2 Ship v1 4]]"}, ""},
		"heading paths":    {files{"a.md": "# A\n## B\n# C\n[[#A#B]]\n[[#C#B]]"}, "a.md:5:broken-anchor"},
		"blocks":           {files{"a.md": "Keep dry. ^care-1\n\n[[a#^care-1]]\n[[a#^care-2]]"}, "a.md:4:broken-anchor"},
		"embeds":           {files{"img/map.png": "", "d.pdf": "", "a.md": "![[map.png]] [[d.pdf#page=3]]\n![[gone.png]]"}, "a.md:2:broken-link"},
		"tables":           {files{"b.md": "", "a.md": "| x |\n|---|\n| [[b\\|B]] |\n| [[b|B]] |"}, "a.md:4:broken-link*"},
		"spaces":           {files{"Sea Log.md": "", "a.md": "[a](Sea%20Log.md) [b](<Sea Log.md>) [[Sea Log]]"}, ""},
		"external":         {files{"a.md": "[y](https://example.org/a%20b.md) [m](mailto:a@b.c) [[1]](//example.org)"}, ""},
		"code":             {files{"a.md": "```\n[[ -d out ]]\n```\n`[[servers]]`\n\n    [[servers]]\n\n<!-- [x](y.md) -->"}, ""},
		"maths":            {files{"a.md": "$f[x](y)$ <code>[[x]]</code>\n$$\na[i](j) [[1,2]]\n$$\nFrom $5 [[gone]] to $6"}, "a.md:5:broken-link"},
		"an HTML heading":  {files{"a.md": "<h2 align=center>Set <b>up</b></h2>\n\n[i](#set-up)"}, ""},
		"a quoted row":     {files{"a.md": "---\nx: \"[[a]]\", \"[[gone]]\"\ny: [[a]], [[lost]] # why\n---"}, "a.md:2:frontmatter* a.md:2:broken-link a.md:3:broken-link"},
		"anchored aliases": {files{"a.md": "---\na: &a [x]\nb: &b [*a, *a]\n---", "b.md": "---\na: " + strings.Repeat("[", 99) + "x" + strings.Repeat("]", 99) + "\n---"}, "a.md:3:frontmatter b.md:2:frontmatter"},
		"twins":            {files{"x/Crew.md": "", "fleet/Crew.md": "# Mate", "fleet/a.md": "[[Crew#Mate]]\n[[x/Crew]]"}, "fleet/a.md:1:ambiguous-link"},
		"an alias":         {files{"Tide Table.md": "---\naliases: [TT]\n---", "a.md": "[[TT]]"}, "a.md:1:alias-link*"},
		"slugs": {files{
			".wikitool.yml": "lint: {portability: error}",
			"a.md":          "# See §4\n# Plan — phase two\n# `__init__`\n# Notes\n# Notes\n# Notes-1\n[a](#see-4) [a](#plan--phase-two) [a](#__init__) [a](#notes-1-1)\n[a](#notes-2)",
		}, "a.md:8:broken-anchor"},
		"other anchors":    {files{"a.md": "## T {#custom}\n<a name=old></a>\n\n[a](#custom) [b](#old) [c](a.md#L20) [d](#top) [e](#)"}, ""},
		"docs sites":       {files{"g/index.md": "", "g/b.md": "", "a.md": "[a](g/) [b](g/b) [c](g/b.html) [d](/g/b.md) [e](/blog/x)\n[f](/g/c.md)"}, "a.md:2:broken-link"},
		"a site's root":    {files{".wikitool.yml": "links: {site_root: g, site_prefix: /m}", "g/b.md": "[a](/m/b) [b](/other)\n[c](/m/c)"}, "g/b.md:2:broken-link"},
		"a GitHub wiki":    {files{".wikitool.yml": "links: {label_first: true}", "Sea-Log.md": "[[the log|Sea Log]]\n[[Sea Log|gone]]"}, "Sea-Log.md:2:broken-link"},
		"references":       {files{"a.md": "[a][r] [b][r] <img src=\"x.png\">\n\n[r]: gone.md\n[//]: note"}, "a.md:1:broken-link a.md:3:broken-link"},
		"plain":            {files{"a.md": saved}, "a.md:2:broken-link a.md:6:broken-anchor"},
		"a mark and CRLF":  {files{"a.md": "\ufeff" + strings.ReplaceAll(saved, "\n", " \r\n")}, "a.md:2:broken-link a.md:6:broken-anchor"},
		"UTF-16":           {files{"a.md": inUTF16(saved), ".wikitool.yml": inUTF16("types: t\r\n")}, "a.md:2:broken-link a.md:6:broken-anchor"},
		"blank lines":      {files{"a.md": "\n" + saved}, "a.md:3:broken-link a.md:7:broken-anchor"},
		"Latin-1":          {files{"a.md": "ok\ncaf\xe9"}, "a.md:2:encoding"},
		"TOML":             {files{"a.md": "+++\n# comment\nx = '[[a]]'\n+++\n[[#comment]]"}, "a.md:5:broken-anchor"},
		"a colon":          {files{"a.md": "---\nx: 1\ntitle: Ropes: a guide\n---\n"}, "a.md:3:frontmatter*"},
		"bare links":       {files{"a.md": "---\nrelated: [[a]], [[b]]\n---\n", "b.md": "---\nup: [[a]]\n---"}, "a.md:2:frontmatter*"},
		"a repeated key":   {files{"a.md": "---\nx: 1\nx: 2\n---\n"}, "a.md:3:frontmatter"},
		"templates":        {files{"Templates/Day.md": "---\nday: {{date}}\n---\n[[<% title %>]]"}, ""},
		"a rule":           {files{"a.md": "---\nText: more [[a]]", "b.md": "---\n\nSome prose.\n\n---\n"}, ""},
		"conflicts":        {files{"a.md": "Title\n=======\n\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n\n```\n<<<<<<< example\n```"}, "a.md:4:conflict-markers"},
		"footnotes":        {files{"a.md": "a[^1] b[^2]\n\n[^1]: See [[gone]]"}, "a.md:3:broken-link a.md:1:footnote"},
		"stale":            {files{"a.md": "---\nstale_after: 2001-01-01\n---", "b.md": "---\nstale_after: 2999-01-01\n---"}, "a.md:2:stale"},
		"portability":      {files{".wikitool.yml": "lint: {portability: warning}", "x/B.md": "# A B", "a.md": "[[B]]\n[b](B.md)\n[b](x/b.md)\n[b](x/B.md#a-b)"}, "a.md:1:portability a.md:2:portability a.md:3:portability"},
		"an index":         {files{"index.md": "[[a]] [x](x/)", "x/index.md": "[[b]]", "a.md": "", "x/b.md": "", "c.md": ""}, "c.md:1:unindexed"},
		"globs":            {files{".wikitool.yml": "lint:\n  old/**: {broken-link: off}\n  broken-link: error", "old/a.md": "[[x]]", "b.md": "[[x]]"}, "b.md:1:broken-link"},
		"comments":         {files{"a.md": "[[x]] <!-- wikitool-ignore -->\n\n<!-- wikitool-ignore broken-link -->\n[[x]]\n[[x]]"}, "a.md:5:broken-link"},
		"a remote schema":  {files{"types/t.md": "---\nschema: {$ref: 'file:///etc/passwd'}\n---"}, "types/t.md:2:schema"},
		"an alias bomb":    {files{"a.md": "---\na: &a [x, x]\nb: [*a, *a]\n---", "b.md": "[[a]]"}, "a.md:3:frontmatter"},
		"deep brackets":    {files{"a.md": "---\na: " + strings.Repeat("[", 12000) + "\n---", "b.md": strings.Repeat("[", 12000) + "[[a]]"}, "a.md:2:frontmatter"},
		"64 levels":        {files{"a.md": "---\na: " + strings.Repeat("{a: ", 63) + strings.Repeat("}", 63) + "\n---", "b.md": "---\na: " + strings.Repeat("{a: ", 64) + strings.Repeat("}", 64) + "\n---"}, "b.md:2:frontmatter"},
		"64 KiB of fields": {files{"a.md": "---\na: " + strings.Repeat("x", 65532) + "\n---", "b.md": "---\na: " + strings.Repeat("x", 65533) + "\n---"}, "b.md:2:frontmatter"},
		"a binary file":    {files{"x.md": "\x89PNG\x00", "a.md": "[[x#any]]"}, "x.md:1:encoding"},
		"sources": {
			files{"raw/p.pdf": "", "b.md": "", "a.md": "---\nsources:\n- raw/p.pdf\n- p.pdf\n- b\n- https://example.org/x.pdf\n- A talk with Ines, 3/4\n- {id: x, resource: raw/q.pdf}\n---"},
			"a.md:8:missing-source",
		},
		"types": {
			files{"types/boat.md": spec, "types/note.md": "no schema", "a.md": "---\ntype: boat\nsize: 3\n---\n# rig", "b.md": "---\ntype: Boat\nday: soon\n---", "c.md": "---\ntype: note\n---"},
			"b.md:2:schema b.md:2:schema b.md:3:schema c.md:2:unknown-type",
		},
	} {
		if got := findings(t, sandbox.New(t, c.files), false); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestOrphans(t *testing.T) {
	t.Parallel()
	d := sandbox.New(t, files{
		"Cafe\u0301.md": "---\nowner: \"[[Ines]]\"\n---", "Ines.md": "[[Café]]", "alone.md": "[[alone]]", "log.md": "[[alone]]", "README.md": "",
	})
	if got := findings(t, d, true); got != "alone.md:1:orphan" {
		t.Error(got)
	}
}

func TestOddFilesHarmNoOther(t *testing.T) {
	t.Parallel()
	d := sandbox.Repo(t, files{"a.md": "# Part\n[[twin#Part]] [[twin#No]]"})
	d.Write(files{"huge.md": strings.Repeat("x", 16<<20+1)})
	for link, target := range map[string]string{"loop.md": "loop.md", "twin.md": "a.md", "self": "."} {
		d.Must(os.Symlink(target, d.Join(link)))
	}
	d.OK("mkfifo", "pipe.md")
	if got := findings(t, d, false); got != "a.md:2:broken-anchor huge.md:1:encoding loop.md:1:encoding" {
		t.Error(got)
	}
}

func TestStaleSources(t *testing.T) {
	t.Parallel()
	const citing = "---\nsources: [raw/s.txt]\n---\n"
	d := sandbox.Repo(t, files{"raw/s.txt": "1", "a.md": citing, "b.md": citing, "c.md": citing})
	d.Write(files{"raw/s.txt": "2", "b.md": citing + "Checked"})
	d.Commit("Change the source")
	d.Git("push", "-q")
	d.Write(files{"c.md": citing + "Being checked"})
	if got := findings(t, d, false); got != "a.md:2:stale-source" {
		t.Error(got)
	}
	d.Git("clone", "-q", "--depth=1", "file://"+d.Join("../remote.git"), "../shallow")
	if got := findings(t, d.In("../shallow"), false); !strings.HasPrefix(got, "stale-source cannot tell in a shallow clone") {
		t.Error(got)
	}
}
