// Package digest reads a change as a person must, and puts the exception first.
//
// [Of] compares the files of a measured change. It finds what needs eyes, the edits that many pages
// share, and the text that has only moved. A review, in the terminal or the browser, and a refusal all
// show that one result. No credential is in it.
package digest

import (
	"cmp"
	"context"
	"strings"

	"wikitool/gates"
	"wikitool/internal/git"
	"wikitool/internal/parallel"
	"wikitool/internal/text/textdiff"
)

// Digest is a change in the order in which to read it.
type Digest struct {
	// Attention has the rarest and the gravest first.
	Attention []Item
	// Groups has the largest first.
	Groups []Group
	Moves  []*textdiff.Move
	// Diffs has one for each file, in the order of the change.
	Diffs []Diff
	// Unread counts the files that were not compared, for want of budget.
	Unread int
}

// Change is what a digest is made of.
type Change struct {
	Files   []gates.File
	Earlier []Earlier
	Policy  gates.Policy
}

// Earlier is a version of a file that only the outgoing commits have.
type Earlier struct {
	// File is an index into the change's files.
	File   int
	Commit git.ID
	Mode   string
	Blob   git.ID
	// Name is set, in place of those two, if the content stays and only that name for it is gone.
	Name string
}

// Options say how much is read.
type Options struct {
	// Budget is the most bytes of text to compare, or 0 for all.
	Budget int
	// Images keeps the content of images.
	Images bool
}

// file is one file's versions, and what has been found out about them.
type file struct {
	gates.File
	old, new *version
	earlier  []*version
	// unread is true if the budget had no room for it.
	unread   bool
	revision *textdiff.Revision
	// keys has one for each of the revision's edits.
	keys []editKey
	// isWatched is true if a gate holds every change to the file, so that it is never just one of many.
	isWatched bool
	// formerNames are those that only earlier commits give it.
	formerNames []Earlier
}

func (f *file) isOutside() bool { return strings.HasPrefix(f.Path, "../") }

// isWeighed reports whether the file's edits are searched for groups, moves and losses. Those of a
// transient file are not what the remote ends up with, and what lies outside the wiki is not for the browser.
func (f *file) isWeighed() bool { return !f.isOutside() && f.Status != gates.Transient }

// Of makes the digest of a change, whose blobs are in repo.
func Of(ctx context.Context, repo *git.Repo, change Change, o Options) (*Digest, error) {
	files, err := newReader(repo, o).readAll(ctx, change)
	if err != nil {
		return nil, err
	}
	if err := parallel.For(ctx, len(files), func(_, i int) { files[i].decode() }); err != nil {
		return nil, err
	}
	d := &Digest{Diffs: make([]Diff, len(files))}
	d.Moves, err = revise(ctx, files)
	if err != nil {
		return nil, err
	}
	if err := parallel.For(ctx, len(files), func(_, i int) { d.Diffs[i] = files[i].diff() }); err != nil {
		return nil, err
	}
	assignKeys(files)
	d.Groups = findGroups(files, d.Diffs)
	d.Attention = findAttention(files, d)
	for _, f := range files {
		if f.unread {
			d.Unread++
		}
	}
	return d, nil
}

// revise gives each file its revision, and returns the moves.
func revise(ctx context.Context, files []*file) ([]*textdiff.Move, error) {
	var weighed []*file
	var versions []textdiff.Versions
	for _, f := range files {
		if !f.isWeighed() {
			f.revision = textdiff.ReviseOne(f.versions())
			continue
		}
		weighed = append(weighed, f)
		versions = append(versions, f.versions())
	}
	revisions, moves, err := textdiff.Revise(ctx, versions)
	for i, f := range weighed {
		f.revision = revisions[i]
	}
	return moves, err
}

func (f *file) versions() textdiff.Versions {
	return textdiff.Versions{OldPath: cmp.Or(f.OldPath, f.Path), Path: f.Path, Old: f.old.text, New: f.new.text, Prose: f.isProse()}
}

// DiffOf compares the two versions of one file.
func DiffOf(ctx context.Context, repo *git.Repo, changed gates.File) (Diff, error) {
	files, err := newReader(repo, Options{}).readAll(ctx, Change{Files: []gates.File{changed}})
	if err != nil {
		return Diff{}, err
	}
	files[0].decode()
	files[0].revision = textdiff.ReviseOne(files[0].versions())
	return files[0].diff(), nil
}
