package report

import (
	"context"
	"fmt"
	"strings"

	"wikitool/internal/git"
	"wikitool/internal/outgoing/digest"
	"wikitool/internal/text/disguise"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textdiff"
)

// summaryBudget is how much text is compared for a summary. A refusal must be quick, however large the change.
const summaryBudget = 8 << 20

// Explain gives the report the digest that a summary or a refusal shows. The change's blobs must be in repo.
func (r *Report) Explain(ctx context.Context, repo *git.Repo) error {
	return r.ExplainWith(ctx, repo, digest.Options{Budget: summaryBudget})
}

// ExplainWith is Explain with other options.
func (r *Report) ExplainWith(ctx context.Context, repo *git.Repo, o digest.Options) (err error) {
	r.Digest, err = digest.Of(ctx, repo, digest.Change{Files: r.Change.Files, Earlier: r.Earlier, Policy: r.Policy}, o)
	return err
}

// The headings of a digest's parts.
const (
	AttentionTitle = "Needs eyes"
	GroupsTitle    = "The same edit in many files"
	MovesTitle     = "Moved text"
)

// digestText words the digest in about size bytes at most.
func (r *Report) digestText(size int) string {
	d := r.Digest
	if d == nil {
		return ""
	}
	// Each line is at most this long, with the prefix that git gives those from a server.
	const lineSize = 2 + longestLine + len("\nremote: ")
	lines := size / lineSize
	groups := min(len(d.Groups), 3, lines/4)
	moves := min(len(d.Moves), 3, lines/4)
	apart := r.apartFromGroups()
	namesApart := groups > 0 && len(apart) > 0
	if namesApart {
		lines--
	}
	var b strings.Builder
	if first, rest := d.First(max(min(lines-groups-moves, 12), 2)); len(first) > 0 {
		b.WriteString("\n" + AttentionTitle + ":\n")
		writeSome(&b, append(first, rest...), len(first), func(item digest.Item) string {
			item.Path = plain.Clip(item.Path, 80)
			return fmt.Sprintf("%s: %s: %s", item.Place(), item.Kind, item.Message)
		})
	}
	if d.Unread > 0 {
		b.WriteString("\nOnly a review looks into " + plain.Count(d.Unread, "more file") + " of so large a change.\n")
	}
	if groups > 0 {
		b.WriteString("\n" + GroupsTitle + ":\n")
		writeSome(&b, d.Groups, groups, func(g digest.Group) string {
			return plain.Count(len(g.Paths), "file") + ": " + marked("[-", g.Removed, "-]") + marked("{+", g.Added, "+}")
		})
	}
	if namesApart {
		b.WriteString(plain.Clip("With other changes: "+plain.List(apart, 5), longestLine) + "\n")
	}
	if moves > 0 {
		b.WriteString("\n" + MovesTitle + ":\n")
		writeSome(&b, d.Moves, moves, MoveTitle)
	}
	return b.String()
}

// apartFromGroups returns the files that have more than shared edits. In a list of sizes they look like the rest.
func (r *Report) apartFromGroups() []string {
	var paths []string
	for i, diff := range r.Digest.Diffs {
		if !diff.Grouped {
			paths = append(paths, r.Change.Files[i].Path)
		}
	}
	return paths
}

func marked(open, text, shut string) string {
	if text == "" {
		return ""
	}
	return open + plain.Clip(disguise.Reveal(plain.Prefix(text, 200)), 80) + shut
}

// MoveTitle says where text has moved.
func MoveTitle(m *textdiff.Move) string {
	title := fmt.Sprintf("from %s:%d to %s:%d", m.From.Path, m.From.Line, m.To.Path, m.To.Line)
	if len(m.Edits) > 0 {
		title += ", with " + plain.Count(len(m.Edits), "edit")
	}
	return title
}
