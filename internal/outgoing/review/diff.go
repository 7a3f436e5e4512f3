package review

import (
	"cmp"
	"context"
	"errors"

	"wikitool/gates"
	"wikitool/internal/git"
	"wikitool/internal/outgoing/secrets"
	"wikitool/internal/page"
	"wikitool/internal/parallel"
	"wikitool/internal/text/textdiff"
	"wikitool/internal/text/textfile"
)

func diffsOf(ctx context.Context, repo *git.Repo, files []gates.File) ([]Diff, error) {
	diffs := make([]Diff, len(files))
	failures := make([]error, len(files))
	err := parallel.For(ctx, len(files), func(_, i int) { diffs[i], failures[i] = diffOf(ctx, repo, files[i]) })
	return diffs, cmp.Or(append(failures, err)...)
}

func diffOf(ctx context.Context, repo *git.Repo, f gates.File) (Diff, error) {
	d := Diff{Path: f.Path, Hunks: []textdiff.Hunk{}}
	var texts [2]string
	for i, v := range [...]gates.Version{f.Old, f.New} {
		if v.Mode == git.ModeGitlink {
			texts[i] = "submodule at " + v.Blob + "\n"
		}
		if v.Blob == "" || v.Mode == git.ModeGitlink {
			continue
		}
		data, err := repo.ReadObject(ctx, git.ID(v.Blob), page.MaxSize)
		if errors.Is(err, git.ErrTooLarge) {
			d.Note = "larger than 16 MiB, so not shown"
			return d, nil
		} else if err != nil {
			return d, err
		}
		file, err := textfile.Decode(data)
		if err != nil {
			d.Note = "a binary file"
			return d, nil
		}
		texts[i] = secrets.Mask(textfile.LF(file.Text))
	}
	d.Hunks = textdiff.Words(texts[0], texts[1])
	if len(d.Hunks) == 0 {
		d.Note = "no change in the words: only the name, the mode, the encoding, the line ends or a masked credential"
		if texts[0] == "" {
			d.Note = "an empty file"
		}
	}
	return d, nil
}

// Diff is the word-level change of one file.
type Diff struct {
	Path string `json:"path"`
	// Note says why there are no hunks, if there are none.
	Note  string          `json:"note,omitempty"`
	Hunks []textdiff.Hunk `json:"hunks"`
}
