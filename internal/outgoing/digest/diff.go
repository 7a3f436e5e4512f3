package digest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"wikitool/gates"
	"wikitool/internal/git"
	"wikitool/internal/outgoing/secrets"
	"wikitool/internal/page"
	"wikitool/internal/text/disguise"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textdiff"
)

// Diff is the word-level change of one file.
type Diff struct {
	Path string `json:"path"`
	// Note says what changes that the hunks do not show.
	Note  string          `json:"note,omitempty"`
	Hunks []textdiff.Hunk `json:"hunks"`
	// Earlier has what only the outgoing commits have, and the hunks lack.
	Earlier []EarlierText `json:"earlier,omitempty"`
	// Grouped is true if the groups say all that there is to say of the file.
	Grouped bool `json:"-"`
	// OwnHunks are those with more than the groups' edits, or all if the file is grouped.
	OwnHunks []textdiff.Hunk `json:"-"`
	// Before and After are set for an image, if they were asked for.
	Before *Image `json:"-"`
	After  *Image `json:"-"`
}

// SharedNote stands for the hunks that are not the file's own. It is "" if there are none.
func (d Diff) SharedNote() string {
	count := len(d.Hunks) - len(d.OwnHunks)
	if count == 0 {
		return ""
	}
	return "and " + plain.Count(count, "more passage") + " with only the shared edits above"
}

// EarlierText is the lines that one commit adds to a file, and that are gone again.
type EarlierText struct {
	Commit git.ID `json:"commit"`
	// Note stands for content that has no lines.
	Note  string          `json:"note,omitempty"`
	Hunks []textdiff.Hunk `json:"hunks"`
	Image *Image          `json:"-"`
}

// Image is the content of a picture.
type Image struct {
	MediaType string
	Data      []byte
}

func (f *file) diff() Diff {
	d := Diff{Path: f.Path, Hunks: f.revision.Hunks(), Earlier: f.earlierTexts()}
	d.OwnHunks = d.Hunks
	d.Note = strings.Join(f.notes(), "; ")
	if d.Note == "" && len(d.Hunks) == 0 {
		d.Note = f.whyNoHunks()
	}
	if f.Old.Blob != f.New.Blob {
		d.Before = f.imageOf(f.old)
	}
	d.After = f.imageOf(f.new)
	return d
}

func (f *file) imageOf(v *version) *Image {
	if len(v.image) == 0 {
		return nil
	}
	return &Image{MediaType: page.MediaType(f.Path), Data: v.image}
}

// notes words each change that is not one of words.
func (f *file) notes() []string {
	var notes []string
	if note := f.modeNote(); note != "" {
		notes = append(notes, note)
	}
	if missing := cmp.Or(f.new.missing, f.old.missing); f.Old.Blob != f.New.Blob && (f.old.binary || f.new.binary || missing != "") {
		notes = append(notes, f.sizeNote())
		if missing != "" {
			notes = append(notes, missing)
		}
	}
	differ := func(old, new string) bool { return old != "" && new != "" && old != new }
	if differ(string(f.old.encoding), string(f.new.encoding)) {
		notes = append(notes, fmt.Sprintf("the encoding changes from %s to %s", f.old.encoding, f.new.encoding))
	}
	if differ(f.old.lineEnds, f.new.lineEnds) {
		notes = append(notes, fmt.Sprintf("the line ends change from %s to %s", f.old.lineEnds, f.new.lineEnds))
	}
	if f.revision.Rewrapped {
		notes = append(notes, "paragraphs are rewrapped, which is not marked")
	}
	return notes
}

func (f *file) modeNote() string {
	switch {
	case f.New.Mode == f.Old.Mode && f.New.Mode != git.ModeSymlink, !f.new.exists():
		return ""
	case f.New.Mode == git.ModeSymlink:
		return "it is now a symlink"
	case f.New.Mode == git.ModeGitlink:
		return "it is now a submodule"
	case f.New.Mode == git.ModeExecutable:
		return "it is now executable"
	case f.Old.Mode == git.ModeExecutable:
		return "it is no longer executable"
	case f.Old.Mode == git.ModeSymlink:
		return "it is no longer a symlink"
	case f.Old.Mode == git.ModeGitlink:
		return "it is no longer a submodule"
	}
	return ""
}

func (f *file) sizeNote() string {
	if !f.old.exists() {
		return f.describe(f.new)
	}
	if !f.new.exists() {
		return f.describe(f.old)
	}
	return f.describe(f.new) + ", in place of " + plain.Count(int(f.old.size), "byte")
}

// describe words a version that has no text to show.
func (f *file) describe(v *version) string {
	kind := "a file"
	if f.isImage() {
		kind = "an image"
	} else if v.binary {
		kind = "a binary file"
	}
	return kind + " of " + plain.Count(int(v.size), "byte")
}

func (f *file) whyNoHunks() string {
	switch {
	case f.Status == gates.Renamed && f.Old.Blob == f.New.Blob:
		return "only the name changes"
	case f.Old.Blob == f.New.Blob:
		return "the content stays as it is"
	case f.old.text == "" && f.new.text == "":
		return "an empty file"
	case f.old.text != f.new.text:
		return "only the line end after the last line changes"
	}
	return "only a masked credential changes, or how a character or a line end is stored"
}

// earlierTexts returns, for each earlier version, the lines that no version before it has, and that the result lacks too.
func (f *file) earlierTexts() []EarlierText {
	var texts []EarlierText
	for _, former := range f.formerNames {
		texts = append(texts, EarlierText{Commit: former.Commit, Note: "the name " + disguise.Reveal(secrets.Mask(former.Name)), Hunks: []textdiff.Hunk{}})
	}
	if len(f.earlier) == 0 {
		return texts
	}
	seen := map[string]bool{}
	for _, v := range [...]*version{f.old, f.new} {
		for line := range strings.SplitSeq(v.text, "\n") {
			seen[line] = true
		}
	}
	for _, v := range f.earlier {
		text := EarlierText{Commit: v.commit, Hunks: unseenLines(v.text, seen), Image: f.imageOf(v)}
		switch {
		case v.binary || v.missing != "":
			text.Note = strings.TrimSuffix(f.describe(v)+"; "+v.missing, "; ")
		case v.mode == git.ModeSymlink:
			text.Note = "a symlink"
		}
		if len(text.Hunks) > 0 || text.Note != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// unseenLines returns a hunk for each run of lines that are not blank and not in seen, and adds them to it.
func unseenLines(text string, seen map[string]bool) []textdiff.Hunk {
	hunks := []textdiff.Hunk{}
	lines := strings.Split(text, "\n")
	isKnown := func(line string) bool { return seen[line] || strings.TrimSpace(line) == "" }
	for from := 0; from < len(lines); from++ {
		if isKnown(lines[from]) {
			continue
		}
		run := lines[from:]
		if end := slices.IndexFunc(run, isKnown); end >= 0 {
			run = run[:end]
		}
		span := textdiff.Span{Op: textdiff.Added, Text: strings.Join(run, "\n") + "\n"}
		hunks = append(hunks, textdiff.Hunk{Line: from + 1, Spans: []textdiff.Span{span}})
		for _, line := range run {
			seen[line] = true
		}
		from += len(run)
	}
	return hunks
}
