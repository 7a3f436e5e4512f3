package change

import (
	"context"
	"path/filepath"
	"slices"

	"wikitool/internal/state"
)

// recoverVersion1 settles the two journals that the first release leaves when it is killed.
func (w *Writer) recoverVersion1(ctx context.Context) error {
	if err := w.recoverVersion1Edit(ctx); err != nil {
		return err
	}
	if w.Repo == nil {
		return nil
	}
	return w.recoverVersion1Checkout(ctx)
}

// version1Edit is the first release's record of an edit or a move. Its paths are from the wiki's root.
type version1Edit struct {
	// Ready is true once every new content is on disk. That release promised to finish such a change.
	Ready  bool `json:"ready"`
	Writes []struct {
		Path string `json:"path"`
		// Temp holds the new content, and Old is a digest of the content that it replaces.
		Temp string `json:"temp"`
		Old  string `json:"old"`
	} `json:"writes"`
	Renames []struct {
		From string `json:"from"`
		To   string `json:"to"`
	} `json:"renames"`
}

func (w *Writer) recoverVersion1Edit(ctx context.Context) error {
	recordFile := w.stateFile("move.json")
	record, err := state.Read[version1Edit](recordFile)
	if err != nil || record == nil {
		return err
	}
	if !slices.ContainsFunc(record.files(w.Dir), exists) {
		return nil // it is about another wiki in this repository
	}
	if record.Ready {
		Notify(ctx, "an earlier edit or move did not finish, and is completed now")
		if err := Retry(ctx, func() error { return w.finishVersion1Edit(ctx, record) }); err != nil {
			return err
		}
	}
	for _, write := range record.Writes {
		if err := removeIfThere(filepath.Join(w.Dir, write.Temp)); err != nil {
			return err
		}
	}
	for _, r := range record.Renames {
		removeEmptyParents(w.Dir, filepath.Dir(filepath.Join(w.Dir, r.To)))
	}
	return removeDurably(recordFile)
}

func (e *version1Edit) files(root string) []string {
	var files []string
	for _, write := range e.Writes {
		files = append(files, filepath.Join(root, write.Path), filepath.Join(root, write.Temp))
	}
	for _, r := range e.Renames {
		files = append(files, filepath.Join(root, r.From), filepath.Join(root, r.To))
	}
	return files
}

// finishVersion1Edit makes the steps that are left, as one transaction.
func (w *Writer) finishVersion1Edit(ctx context.Context, record *version1Edit) error {
	keeper := w.newTransaction()
	defer keeper.reportKept(ctx)
	var rest Change
	for _, write := range record.Writes {
		file := filepath.Join(w.Dir, write.Path)
		temp := filepath.Join(w.Dir, write.Temp)
		current, currentErr := VersionAt(file)
		staged, stagedErr := VersionAt(temp)
		switch {
		case currentErr != nil:
			return currentErr
		case stagedErr != nil:
			return stagedErr
		case !staged.Exists() || staged.digest == current.digest:
		case current.digest == write.Old:
			rest.Files = append(rest.Files, File{Path: file, Old: current, New: &Content{CopyOf: temp}})
		default:
			// Someone has edited the file since, and their edit stays.
			if err := keeper.keep(ctx, temp, file); err != nil {
				return err
			}
		}
	}
	for _, r := range record.Renames {
		from := filepath.Join(w.Dir, r.From)
		to := filepath.Join(w.Dir, r.To)
		if exists(from) && (!exists(to) || differOnlyInCase(from, to)) {
			rest.Renames = append(rest.Renames, Rename{From: from, To: to})
		}
	}
	return w.Apply(ctx, rest)
}
