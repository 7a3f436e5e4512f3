package corpus

import (
	"context"
	"io/fs"
	"maps"
	"slices"

	"wikitool/internal/config"
	"wikitool/internal/corpus/cache"
	"wikitool/internal/git"
	"wikitool/internal/text/relpath"
)

// Overlay is a change that has not been made.
type Overlay struct {
	// Moves maps old paths to new ones.
	Moves map[relpath.Wiki]relpath.Wiki
	// Writes holds new content, by the path after the moves. A file that does not exist is added.
	Writes map[relpath.Wiki][]byte
	// Removes are the files that go.
	Removes []relpath.Wiki
}

// WithOverlay returns the snapshot of pages that s would be after a change. It writes nothing.
func (l *Loader) WithOverlay(ctx context.Context, s *Snapshot, o Overlay) (*Snapshot, error) {
	next := &Snapshot{
		Config: s.Config, Repo: s.Repo, Commit: s.Commit, Dirty: true, takenAt: s.takenAt, Historic: true,
		Files: slices.Clone(s.Files), Symlinks: maps.Clone(s.Symlinks), RepoFiles: s.RepoFiles, ReadRepoFile: s.ReadRepoFile,
		root: s.root, checkout: s.checkout, readOutside: s.readOutside, hasOutside: s.hasOutside,
	}
	origins := map[relpath.Wiki]relpath.Wiki{}
	for i, file := range next.Files {
		if to, ok := o.Moves[file]; ok {
			next.Files[i] = to
			origins[to] = file
		}
	}
	for file := range o.Writes {
		if !s.HasFile(file) && origins[file] == "" {
			next.Files = append(next.Files, file)
		}
	}
	next.Files = slices.DeleteFunc(next.Files, func(file relpath.Wiki) bool { return slices.Contains(o.Removes, file) })
	slices.Sort(next.Files)
	next.open = func(ctx context.Context) source {
		return overlaySource{source: s.open(ctx), origins: origins, writes: o.Writes}
	}
	var files []pageFile
	for _, file := range next.Files {
		f := pageFile{Entry: cache.Entry{Path: file}}
		i, known := s.Find(file)
		data, written := o.Writes[file]
		if written {
			f.Blob = string(git.HashObject(git.BlobObject, data, s.Repo != nil && s.Repo.SHA256))
		} else if known {
			f.Blob = s.docs[i].Blob
		}
		isNew := origins[file] != "" || written && !s.HasFile(file)
		if known || isNew && s.Config.IsPage(file) {
			files = append(files, f)
		}
	}
	src := next.open(ctx)
	defer src.close()
	err := next.recogniseSites(ctx, src)
	if err != nil {
		return nil, err
	}
	next.content, _, err = l.refresh(ctx, next, s.content, files, src, rebuildTemporaryAt)
	return next, err
}

// InMemory returns a snapshot of pages that are on no disk.
func InMemory(ctx context.Context, cfg config.Config, pages map[relpath.Wiki][]byte) (*Snapshot, error) {
	s := &Snapshot{Config: cfg, Files: slices.Sorted(maps.Keys(pages)), Historic: true}
	s.open = func(context.Context) source {
		return overlaySource{source: folderSource{err: fs.ErrNotExist}, writes: pages}
	}
	files := make([]pageFile, len(s.Files))
	for i, file := range s.Files {
		files[i].Path = file
	}
	src := s.open(ctx)
	err := s.recogniseSites(ctx, src)
	if err != nil {
		return nil, err
	}
	s.content, _, err = new(Loader).refresh(ctx, s, &content{}, files, src, rebuildTemporaryAt)
	return s, err
}

type overlaySource struct {
	source
	origins map[relpath.Wiki]relpath.Wiki
	writes  map[relpath.Wiki][]byte
}

func (overlaySource) expect([]doc, []int) {}

func (o overlaySource) read(d *doc) ([]byte, error) {
	if data, ok := o.writes[d.Path]; ok {
		return data, nil
	}
	if from, ok := o.origins[d.Path]; ok {
		d = &doc{Entry: cache.Entry{Path: from}}
	}
	return o.source.read(d)
}
