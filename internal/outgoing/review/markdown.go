package review

import (
	"fmt"
	"strings"

	"wikitool/gates"
	"wikitool/internal/git"
	"wikitool/internal/outgoing/digest"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textdiff"
)

// MaxMarkdown is the most bytes of a review in Markdown. A comment on GitHub may have 65,536 characters.
const MaxMarkdown = 60_000

// The most bytes of each part but the last, which gets the rest. Together they leave it a quarter.
const (
	roomForGates     = 4_000
	roomForAttention = 16_000
	roomForGroups    = 6_000
	roomForMoves     = 2_000
	roomForCommits   = 3_000
	roomForFindings  = 4_000
	// roomForOneFile keeps a long page from crowding out the others, if the change is too large to show whole.
	roomForOneFile = 4_000
	// roomForEnd is kept for the line that says what is left out.
	roomForEnd = 300
)

// Markdown words the review for a job's summary or a comment. All that the change's author has
// written, names too, stands in code, where a forge reads neither markup nor references.
func (r *Review) Markdown() string {
	var b strings.Builder
	b.WriteString("## " + r.Headline() + "\n")
	if r.Status == Nothing {
		return b.String()
	}
	if r.Report.Since != "" {
		b.WriteString("\n" + r.Totals() + ", since " + codeSpan(r.Report.Since) + ".\n")
	} else {
		b.WriteString("\n" + r.Totals() + ", to " + codeSpan(r.Destination()) + ".\n")
	}
	if r.Obstacle != nil {
		b.WriteString("\n" + codeSpan(r.Obstacle.Message) + "\n")
	}
	trip := func(t gates.Trip) string { return "- **" + t.Gate + "**: " + codeSpan(t.Reason) + "\n" }
	b.WriteString(section(r.GatesTitle(), r.Gates, roomForGates, trip))
	for line := range strings.Lines(r.Approval.Text()) {
		b.WriteString("\n" + codeSpan(strings.TrimSpace(line)) + "\n")
	}
	if r.Forecast != nil {
		b.WriteString(section("CI will flag", r.Forecast.Gates, roomForGates, trip))
	}
	b.WriteString(section(report.AttentionTitle, r.attentionByTurns(), roomForAttention, func(item digest.Item) string {
		return "- " + codeSpan(item.Place()) + " **" + string(item.Kind) + "**: " + codeSpan(item.Message) + "\n"
	}))
	b.WriteString(section(report.GroupsTitle, r.Groups, roomForGroups, func(g digest.Group) string {
		return "In " + plain.Count(len(g.Paths), "file") + ", such as " + codeSpan(g.Paths[0]) + ":\n\n" + codeBlock(spanLines(g.Example), roomForGroups/4) + "\n"
	}))
	b.WriteString(section(report.MovesTitle, r.Moves, roomForMoves, func(move *textdiff.Move) string {
		item := codeSpan(report.MoveTitle(move)) + "\n\n"
		if len(move.Edits) > 0 {
			item += codeBlock(spanLines(move.Spans), roomForMoves/2) + "\n"
		}
		return item
	}))
	b.WriteString(section("New findings", r.New, roomForFindings, func(f lint.Finding) string {
		return fmt.Sprintf("- %s %s: %s\n", codeSpan(fmt.Sprintf("%s:%d", f.Path, f.Line)), f.Severity, codeSpan(f.Message))
	}))
	b.WriteString(section("Commits", r.Commits, roomForCommits, func(c report.Commit) string {
		return "- " + codeSpan(git.Short(c.ID)+" "+c.Subject) + " by " + codeSpan(c.Author) + "\n"
	}))
	return b.String() + r.filesInMarkdown(MaxMarkdown-b.Len())
}

// attentionByTurns orders the items so that every kind is among those that fit.
func (r *Review) attentionByTurns() []digest.Item {
	first, rest := r.Report.Digest.First(20)
	return append(first, rest...)
}

// filesInMarkdown shows every file whole if there is room, and else the start of as many as fit.
func (r *Review) filesInMarkdown(room int) string {
	var files []File
	for _, folder := range r.Rest() {
		files = append(files, folder.Files...)
	}
	size := len("\n### Files\n\n") + roomForEnd
	for _, f := range files {
		size += len(fileInMarkdown(f, room))
		if size > room {
			return section("Files", files, room, func(f File) string { return fileInMarkdown(f, roomForOneFile) })
		}
	}
	return section("Files", files, room, func(f File) string { return fileInMarkdown(f, room) })
}

func fileInMarkdown(f File, room int) string {
	size := f.Size()
	if f.Outside() {
		size = "outside the wiki"
	}
	var lines []string
	addNote := func(note string) {
		if note != "" {
			lines = append(lines, noteLine(note))
		}
	}
	addHunks := func(hunks []textdiff.Hunk) {
		for _, hunk := range hunks {
			lines = append(lines, noteLine("line "+plain.Number(hunk.Line)))
			lines = append(lines, spanLines(hunk.Spans)...)
		}
	}
	addNote(f.Diff.Note)
	addHunks(f.Diff.OwnHunks)
	addNote(f.Diff.SharedNote())
	for _, earlier := range f.Diff.Earlier {
		addNote("Only in commit " + git.Short(earlier.Commit) + ": " + earlier.Note)
		addHunks(earlier.Hunks)
	}
	return codeSpan(f.Path+" ("+f.Label()+")") + " " + size + "\n\n" + codeBlock(lines, room) + "\n"
}

// section lists as many items as fit the room, and counts the rest. It is "" if there are none.
func section[T any](title string, items []T, room int, describe func(T) string) string {
	if len(items) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString("\n### " + title + "\n\n")
	for i, item := range items {
		text := describe(item)
		if b.Len()+len(text)+roomForEnd > room {
			fmt.Fprintf(&b, "\n**And %s more, not shown.** `wikitool review` shows all in a terminal, with `--since BASE` for a branch.\n", plain.Number(len(items)-i))
			break
		}
		b.WriteString(text)
	}
	return strings.TrimRight(b.String(), "\n") + "\n"
}
