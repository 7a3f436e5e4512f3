package edit

import (
	"context"
	"path"

	"wikitool/gates"
	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/git/draft"
	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
	"wikitool/internal/write/change"
)

// fileInCommit returns an address as a path if the commit that was asked for has such a file, and else "".
func (r *restoration) fileInCommit(ctx context.Context, address string) relpath.Wiki {
	file := relpath.Wiki(path.Clean(address))
	if r.Commit == "" || file.IsOutside() || path.IsAbs(string(file)) {
		return ""
	}
	repo := r.past.Repo
	objects, err := repo.Inspect(ctx, []string{repo.FileAt(r.Commit, repo.RepoPath(file))})
	if err != nil || objects[0].Type != git.BlobObject {
		return ""
	}
	return file
}

// restoreFile puts back a file that is no page, such as an attachment, as a checkout would write it, through the user's filters.
func (r *restoration) restoreFile(ctx context.Context, file relpath.Wiki) (*Result, error) {
	repo := r.past.Repo
	name := repo.RepoPath(file)
	d, err := draft.New(r.loader.Repo())
	if err != nil {
		return nil, err
	}
	defer d.Close()
	rendered, err := d.Render(ctx, r.Commit, []relpath.Repo{name})
	if err != nil {
		return nil, err
	}
	restored := change.File{Path: r.abs(file), New: &change.Content{CopyOf: name.OnDisk(rendered)}}
	res := newResult()
	if !r.snapshot.HasFile(file) {
		err = r.checkNewPaths(ctx, []relpath.Wiki{file}, nil)
	} else {
		var isSame bool
		restored.Old, isSame, err = r.checkReplaceable(ctx, file)
		if isSame {
			return res, nil
		}
	}
	if err != nil {
		return nil, err
	}
	res.Files = append(res.Files, FileChange{Path: file})
	return res, r.write(ctx, change.Change{Files: []change.File{restored}})
}

// checkReplaceable returns a file's version on disk, and whether that is the old one already. It refuses one that git does not have.
func (r *restoration) checkReplaceable(ctx context.Context, file relpath.Wiki) (v change.Version, isSame bool, err error) {
	repo := r.past.Repo
	name := repo.RepoPath(file)
	v, err = change.VersionAt(r.abs(file))
	if err != nil {
		return v, false, err
	}
	present, err := repo.HashFile(ctx, name)
	if err != nil {
		return v, false, err
	}
	if old, err := repo.Resolve(ctx, repo.FileAt(r.Commit, name)); err != nil || old == present {
		return v, err == nil, err
	}
	if policy := r.cfg.Policy(); policy.Protects(gates.File{Path: string(file), Status: gates.Modified, LosesLines: true}) {
		return v, false, fault.Failed(fault.CodeProtected, "%s is immutable or append-only", file).Then("Nothing was written.")
	}
	isSafe, err := repo.EverHad(ctx, git.Entry{Path: name, ID: present})
	if err == nil && !isSafe {
		err = uncommittedError(string(file))
	}
	return v, false, err
}

// recreate writes a page that is not there.
func (r *restoration) recreate(ctx context.Context, file relpath.Wiki, data []byte) (*Result, error) {
	if err := r.checkNewPaths(ctx, []relpath.Wiki{file}, nil); err != nil {
		return nil, err
	}
	after, err := r.loader.WithOverlay(ctx, r.snapshot, corpus.Overlay{Writes: map[relpath.Wiki][]byte{file: data}})
	if err != nil {
		return nil, err
	}
	res := newResult()
	res.Broken, err = r.addedErrors(ctx, after, nil)
	if err != nil {
		return nil, err
	}
	res.Files = append(res.Files, r.describe(&document{Page: &page.Page{Path: file}}, file, r.old.Text))
	return res, r.write(ctx, change.Change{Files: []change.File{{Path: r.abs(file), New: change.Text(data)}}})
}
