package setup

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wikitool/internal/atomicfile"
	"wikitool/internal/corpus"
	"wikitool/internal/page"
	"wikitool/internal/text/textfile"
	"wikitool/internal/write/change"
)

const (
	agentsMark    = "<!-- wikitool:start -->"
	agentsEndMark = "<!-- wikitool:end -->"
)

const agentsBlock = agentsMark + `
## Working in this wiki

- Search first: ` + "`wikitool search WORDS --also 'OTHER WORDS' --passages`" + `, with the words that a page might use.
  The passages often hold the answer, and a page on the subject may exist already.
- Read a page with ` + "`wikitool read PAGE`" + `. A long one gives its outline; then read ` + "`'PAGE#ANCHOR'`" + `, or ` + "`'PAGE#L12'`" + ` for a line.
- Before you write a page of some type, read ` + "`wikitool types NAME`" + `. Afterwards, run ` + "`wikitool lint PATH`" + `.
` + upkeepNotes + `- Publish with ` + "`wikitool publish -m MESSAGE`" + `.
- In a conflict, read both versions first. ` + "`wikitool sync --keep mine`" + ` drops what someone else wrote there.
- Exit code 42 means that a gate holds the change. If it lists lint errors, fix those first and publish again.
  If the change is still held, show the whole message to the person, and stop.
  Use its token only after they have approved that very change. Do not split the change, alter the settings or skip a hook.
  If the message asks for an approver's signature, never run ` + "`wikitool approve`" + ` yourself.
  If your client refuses the command, ask the person to run it in a terminal of their own.
` + agentsEndMark + "\n"

// upkeepNotes are also added to a block that lacks them, since the first release wrote one without.
const upkeepNotes = `- To change several pages, pipe JSON lines to ` + "`wikitool edit --batch`" + `. It writes all or nothing, and names a bad line:
  ` + "`" + `{"page":"PAGE#SECTION","append":true,"text":"..."}` + "`" + ` adds to a section, and ` + "`" + `"create":true` + "`" + ` makes one that is missing.
  ` + "`" + `{"page":"FOLDER/NEW.md","create":true,"text":"..."}` + "`" + ` adds a page, and ` + "`" + `{"page":"PAGE","set":{"KEY":"VALUE"},"add":{"tags":"TAG"}}` + "`" + ` changes fields.
- ` + "`wikitool list`" + ` takes ` + "`--links-to`, `--mentions` and `--similar` with a page, and `--unlinked`. `wikitool mv`" + ` renames, merges and splits pages.
  Leave what stands between ` + "`wikitool-list`" + ` comments to ` + "`wikitool lint --fix`" + `.
`

// pullRequestNotes go at the end of the block, in a wiki that works that way.
const pullRequestNotes = `- This wiki works by pull request. A publish from the default branch goes to a new branch, and later ones add to it.
  Give the person the address that it prints, and all that it says CI will flag. Fix the lint errors among that yourself.
- Run ` + "`wikitool sync`" + ` before you start. It brings in the default branch, and returns there once the pull request is merged.
  Do not merge a pull request, or push to the default branch, yourself.
`

// agentFiles returns the files, from the root, in which the wiki's agents look for instructions.
// Most read AGENTS.md. Claude Code and Gemini CLI read a file of their own, and Codex prefers an override.
func (in *initializer) agentFiles() []string {
	exists := func(dir, name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	top := in.root
	if in.repo != nil {
		top = in.repo.Top
	}
	files := []string{"AGENTS.md"}
	if exists(in.root, "AGENTS.override.md") {
		files = append(files, "AGENTS.override.md")
	}
	for _, client := range []struct{ file, folder string }{{file: "CLAUDE.md", folder: ".claude"}, {file: "GEMINI.md", folder: ".gemini"}} {
		inFolder := client.folder + "/" + client.file
		isUsed := func(dir string) bool { return exists(dir, client.file) || exists(dir, client.folder) }
		switch {
		case client.file == "CLAUDE.md" && exists(in.root, inFolder) && !exists(in.root, client.file):
			files = append(files, inFolder)
		case isUsed(in.root) || isUsed(top):
			files = append(files, client.file)
		}
	}
	return files
}

func (in *initializer) instruct(ctx context.Context) (status, message string, err error) {
	var added, kept, skipped []string
	for _, name := range in.agentFiles() {
		file := filepath.Join(in.root, name)
		if !atomicfile.Inside(file, in.root) {
			skipped = append(skipped, name+" is a symlink that leads out of the wiki")
			continue
		}
		written, err := change.Rewrite(ctx, in.place(), file, in.withInstructions)
		switch {
		case errors.Is(err, errNotClean):
			skipped = append(skipped, name+" is not clean text; save it as UTF-8 and run this again")
		case err != nil:
			return "", "", err
		case written:
			added = append(added, name)
		default:
			kept = append(kept, name)
		}
	}
	switch {
	case len(added) > 0:
		done := "added instructions for agents to " + strings.Join(added, " and ")
		return Done, strings.Join(append([]string{done}, skipped...), "; "), nil
	case len(skipped) > 0:
		return Skipped, strings.Join(skipped, "; "), nil
	}
	return Kept, "the instructions for agents are already in " + strings.Join(kept, " and "), nil
}

var errNotClean = errors.New("it could not be written back byte for byte")

// withInstructions returns the content of a file for agents with the block in it, unless it imports AGENTS.md.
func (in *initializer) withInstructions(data []byte) ([]byte, error) {
	old, err := textfile.Decode(data)
	if again, _ := old.Encode(old.Text); err != nil || string(again) != string(data) {
		return nil, errNotClean
	}
	isImport := func(word string) bool {
		return slices.Contains([]string{"@AGENTS.md", "@./AGENTS.md", "@../AGENTS.md"}, strings.TrimRight(word, ".,;"))
	}
	text := old.Text
	if !strings.Contains(text, agentsMark) && !slices.ContainsFunc(strings.Fields(text), isImport) {
		text = withBlock(text)
	}
	text = withNotes(text, upkeepNotes, "--batch", "--links-to")
	if in.usesPullRequests {
		text = withNotes(text, pullRequestNotes, "pull request")
	}
	return old.Encode(text)
}

func withBlock(text string) string {
	gap := "\n\n"
	if text == "" {
		gap = ""
	} else if strings.HasSuffix(text, "\n") {
		gap = "\n"
	}
	return text + strings.ReplaceAll(gap+agentsBlock, "\n", textfile.EOL(text))
}

// withNotes adds to the end of the block, unless that speaks of their subject already. It keeps what a person has written there.
func withNotes(text, notes string, subjects ...string) string {
	block, isClosed := findBlock(text)
	written := strings.ToLower(text[block.Start:block.End])
	if !isClosed || slices.ContainsFunc(subjects, func(subject string) bool { return strings.Contains(written, subject) }) {
		return text
	}
	return text[:block.End] + strings.ReplaceAll(notes, "\n", textfile.EOL(text)) + text[block.End:]
}

// findBlock returns what stands between the marks. One in a sentence or in a listing is only spoken of.
func findBlock(text string) (block page.Range, isClosed bool) {
	p, _ := corpus.Parse("AGENTS.md", []byte(text), page.Options{})
	lines := textfile.NewLines(text)
	isOpen := false
	for n := 1; n <= lines.Count(); n++ {
		holdsLine := func(b page.Block) bool { return b.Kind == page.CodeBlock && b.Line <= n && n < b.Line+b.Lines }
		mark := strings.TrimSpace(lines.Text(n))
		switch {
		case mark == agentsMark && !slices.ContainsFunc(p.Blocks, holdsLine):
			isOpen = true
			block.Start = lines.Start(n)
		case mark == agentsEndMark && isOpen && !slices.ContainsFunc(p.Blocks, holdsLine):
			block.End = lines.Start(n)
			return block, true
		}
	}
	return page.Range{}, false
}
