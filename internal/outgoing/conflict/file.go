package conflict

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"wikitool/internal/git"
	"wikitool/internal/git/draft"
	"wikitool/internal/outgoing/secrets"
	"wikitool/internal/page"
	"wikitool/internal/page/merge"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// File is a file in conflict.
type File struct {
	Path relpath.Wiki `json:"path"`
	// Base, Mine and Theirs are its versions. One that is absent is "".
	Base   git.ID  `json:"base"`
	Mine   git.ID  `json:"-"`
	Theirs git.ID  `json:"theirs"`
	Places []Place `json:"-"`
}

// contested is a file in conflict, with all that is needed to resolve it.
type contested struct {
	File
	*Merger
	draft.Conflict
	// mergedTree is what git has made of all the files.
	mergedTree git.ID
	// movedTo is its new name, if one side has given it one that git did not notice.
	movedTo  relpath.Repo
	contents merge.Sides[[]byte]
	// syntax is NoSyntax unless the file may be merged as prose.
	syntax page.Syntax
	// isReadable is false for a file that is too large, a symlink or a submodule.
	isReadable bool
}

func (f *contested) load(ctx context.Context, trees merge.Sides[git.ID]) error {
	f.Path, _ = f.Draft.Repo.WikiPath(f.Name)
	f.syntax = f.Rules.SyntaxOf(f.Name)
	f.isReadable = true
	var errs [3]error
	f.contents.Base, errs[0] = f.read(ctx, f.Ancestor)
	f.contents.Mine, errs[1] = f.readSide(ctx, &f.Ours, trees.Mine)
	f.contents.Theirs, errs[2] = f.readSide(ctx, &f.Other, trees.Theirs)
	f.Base = f.Ancestor.ID
	f.Mine = f.Ours.ID
	f.Theirs = f.Other.ID
	return errors.Join(errs[:]...)
}

// read returns nil for a file that is absent, or is not readable.
func (f *contested) read(ctx context.Context, e git.Entry) ([]byte, error) {
	if !e.IsRegular() {
		f.isReadable = f.isReadable && e.ID == ""
		return nil, nil
	}
	data, err := f.Draft.Repo.ReadObject(ctx, e.ID, page.MaxSize)
	if errors.Is(err, git.ErrTooLarge) {
		f.isReadable = false
		return nil, nil
	}
	return data, err
}

// readSide reads a side's version. If each side has renamed the file in its own way, git offers
// a merge of the two under both names. When that has conflict markers, the side's own file replaces it.
func (f *contested) readSide(ctx context.Context, e *git.Entry, tree git.ID) ([]byte, error) {
	data, err := f.read(ctx, *e)
	if err != nil || !bytes.Contains(data, []byte("<<<<<<<")) {
		return data, err
	}
	repo := f.Draft.Repo
	own, err := repo.Resolve(ctx, repo.FileAt(tree, f.Name))
	if err != nil || own == "" {
		return data, err
	}
	e.ID = own
	return f.read(ctx, *e)
}

// structuredExtensions are those of files that no program could read with one side's lines after the other's.
const structuredExtensions = ".base .canvas .json .svg .toml .xml .yaml .yml"

// resolve finds the file's places, and returns the entries that end its conflict. They are nil if it stays.
func (f *contested) resolve(ctx context.Context, keep merge.Keep) ([]git.Entry, error) {
	if f.Mine == "" && f.Theirs == "" {
		return f.withoutSides(), nil
	}
	if f.Mine != "" && f.Theirs != "" && f.isReadable {
		result, isText := merge.File(f.contents, merge.Options{Syntax: f.syntax, Keep: keep})
		wouldBreak := keep == merge.KeepBoth && len(result.Places) > 0 && plain.Among(strings.ToLower(f.Name.Ext()), structuredExtensions)
		if isText && !wouldBreak {
			return f.resolveText(ctx, result)
		}
	}
	f.Places = []Place{f.asOnePlace()}
	if keep == "" {
		return nil, nil
	}
	return f.keepWhole(ctx, keep)
}

// withoutSides resolves the old name of a file that both sides have moved.
func (f *contested) withoutSides() []git.Entry {
	if f.Base == "" {
		return nil // git has named no file, so there is nothing to choose from
	}
	return []git.Entry{{Path: f.InTree}}
}

func (f *contested) resolveText(ctx context.Context, result merge.Result) ([]git.Entry, error) {
	kind := BothEdited
	if f.Base == "" {
		kind = BothAdded
	}
	for _, place := range result.Places {
		f.Places = append(f.Places, f.place(kind, place))
	}
	if result.Data == nil {
		return nil, nil
	}
	entry := git.Entry{Path: cmp.Or(f.movedTo, f.InTree), Mode: f.Other.Mode}
	if f.Ours.Mode != f.Ancestor.Mode {
		entry.Mode = f.Ours.Mode
	}
	var err error
	entry.ID, err = f.Draft.WriteBlob(ctx, string(result.Data))
	return []git.Entry{{Path: f.InTree}, entry}, err
}

func (f *contested) place(kind Kind, p merge.Place) Place {
	return Place{
		Path: f.Path, Line: p.Line, Kind: kind,
		Base: secrets.Mask(p.Base), Mine: secrets.Mask(p.Mine), Theirs: secrets.Mask(p.Theirs),
	}
}

// asOnePlace describes a conflict that is about the file as a whole.
func (f *contested) asOnePlace() Place {
	kind := NotText
	switch {
	case f.InTree != f.Name:
		kind = NameTaken
	case f.Base == "" && (f.Mine == "" || f.Theirs == ""):
		kind = BothMoved
	case f.Mine == "":
		kind = DeletedByMe
	case f.Theirs == "":
		kind = DeletedByThem
	}
	text := func(data []byte) string {
		file, _ := textfile.Decode(data) // a binary file shows no text
		return textfile.LF(file.Text)
	}
	texts := merge.Sides[string]{Base: text(f.contents.Base), Mine: text(f.contents.Mine), Theirs: text(f.contents.Theirs)}
	return f.place(kind, merge.Place{Sides: texts, Line: 1})
}

// keepWhole keeps one side's file, or both. One whose name is taken gets another.
func (f *contested) keepWhole(ctx context.Context, keep merge.Keep) ([]git.Entry, error) {
	entries := []git.Entry{{Path: f.InTree}}
	isTaken := f.InTree != f.Name
	for _, side := range []struct {
		name  merge.Keep
		entry git.Entry
	}{{name: merge.KeepTheirs, entry: f.Other}, {name: merge.KeepMine, entry: f.Ours}} {
		if side.entry.ID == "" || keep != side.name && keep != merge.KeepBoth {
			continue
		}
		side.entry.Path = cmp.Or(f.movedTo, f.Name)
		if isTaken {
			var err error
			side.entry.Path, err = f.freeName(ctx, side.name)
			if err != nil {
				return nil, err
			}
		}
		entries = append(entries, side.entry)
		isTaken = true
	}
	return entries, nil
}

// freeName returns a name such as "plan (mine).png" that no file has.
func (f *contested) freeName(ctx context.Context, side merge.Keep) (relpath.Repo, error) {
	repo := f.Draft.Repo
	stem := strings.TrimSuffix(string(f.Name), f.Name.Ext())
	label := string(side)
	for n := 2; ; n++ {
		name := relpath.Repo(fmt.Sprintf("%s (%s)%s", stem, label, f.Name.Ext()))
		inTree, err := repo.Resolve(ctx, repo.FileAt(f.mergedTree, name))
		_, notOnDisk := os.Lstat(repo.Abs(name))
		if err != nil || inTree == "" && notOnDisk != nil {
			return name, err
		}
		label = fmt.Sprint(side, " ", n)
	}
}

func (f *contested) dropsText(keep merge.Keep) bool {
	return keep == merge.KeepMine && f.Theirs != "" || keep == merge.KeepTheirs && f.Mine != ""
}
