package conflict

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// Kind says what two sides have done that does not go together.
type Kind string

// The kinds. All but BothEdited are about a whole file.
const (
	BothEdited    Kind = "both-edited"
	BothAdded     Kind = "both-added"
	DeletedByMe   Kind = "deleted-by-me"
	DeletedByThem Kind = "deleted-by-them"
	// BothMoved is one of two new names of a file.
	BothMoved Kind = "both-moved"
	// NameTaken is a file whose name the other side has given to a folder or a symlink.
	NameTaken Kind = "name-taken"
	// NotText is a file that both have changed, and that has no lines to merge.
	NotText Kind = "not-text"
)

// Place is a passage, or a whole file, in conflict. Credentials in its texts are masked.
type Place struct {
	Path relpath.Wiki `json:"path"`
	// Line is where it starts in my version.
	Line   int    `json:"line"`
	Kind   Kind   `json:"kind"`
	Base   string `json:"base"`
	Mine   string `json:"mine"`
	Theirs string `json:"theirs"`
}

// Error is a merge that needs a person. It is the cause of the error that users see.
type Error struct {
	// Summary is the message, up to the list of files.
	Summary string
	Files   []File
	// InUndo is true if my side is the wiki as it is, and their side is what an undo would put back.
	InUndo bool
}

// Of returns the conflict that is behind an error, or nil.
func Of(err error) *Error {
	conflict, _ := errors.AsType[*Error](err)
	return conflict
}

func (e *Error) Error() string {
	paths := make([]relpath.Wiki, len(e.Files))
	for i, f := range e.Files {
		paths[i] = f.Path
	}
	return e.Summary + ": " + plain.List(paths, 20)
}

// Places returns the places of all the files. A nil Error has none.
func (e *Error) Places() []Place {
	places := []Place{}
	if e != nil {
		for _, f := range e.Files {
			places = append(places, f.Places...)
		}
	}
	return places
}

// Text shows each place with its versions. Once it has about size bytes, it only counts the rest.
func (e *Error) Text(size int) string {
	labels := [...]string{"was", "mine", "theirs"}
	if e.InUndo {
		labels = [...]string{"was", "now", "undone"}
	}
	var b strings.Builder
	places := e.Places()
	for i, place := range places {
		if b.Len() > size {
			fmt.Fprintf(&b, "\nand %s; --json lists them all\n", plain.Count(len(places)-i, "more place"))
			break
		}
		fmt.Fprintf(&b, "\n%s:%d%s\n", plain.Line(place.Path), place.Line, place.note(e.InUndo))
		if place.Kind == NotText {
			continue
		}
		for side, text := range place.excerpts() {
			isNew := side == 0 && text == ""
			if !isNew {
				writeVersion(&b, labels[side], text)
			}
		}
	}
	return b.String()
}

func (p Place) note(inUndo bool) string {
	switch {
	case p.Kind == BothEdited:
		return ""
	case p.Kind == NotText:
		return " (changed on both sides, and too long or not text)"
	case inUndo:
		return " (the whole file)"
	case p.Kind == DeletedByMe && p.Base != "" && p.Theirs == p.Base:
		return " (you deleted it, and they moved it)"
	case p.Kind == DeletedByThem && p.Base != "" && p.Mine == p.Base:
		return " (they deleted it, and you moved it)"
	}
	return map[Kind]string{
		BothAdded:     " (you both made a file of this name)",
		DeletedByMe:   " (you deleted it, and they changed it)",
		DeletedByThem: " (they deleted it, and you changed it)",
		BothMoved:     " (you each moved a file to another name, and this is one)",
		NameTaken:     " (a file on one side, and a folder or a symlink on the other)",
	}[p.Kind]
}

// excerpts returns the base, my version and theirs, each cut down to where they start to differ.
func (p Place) excerpts() [3]string {
	const context, longest = 60, 600
	texts := [...]string{p.Base, p.Mine, p.Theirs}
	// Without one side, it is the other's change that matters.
	a := cmp.Or(p.Mine, p.Base)
	b := cmp.Or(p.Theirs, p.Base)
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	skipped := ""
	if shared > longest/2 {
		skipped = plain.Prefix(a, shared-context)
	}
	for i, text := range texts {
		if rest, found := strings.CutPrefix(text, skipped); found && skipped != "" {
			text = "…" + rest
		}
		texts[i] = plain.Clip(text, longest)
	}
	return texts
}

func writeVersion(b *strings.Builder, label, text string) {
	label += ":"
	for line := range strings.Lines(cmp.Or(text, "(nothing)")) {
		b.WriteString(strings.TrimRight(fmt.Sprintf("  %-8s%s", label, line), " \n") + "\n")
		label = ""
	}
}
