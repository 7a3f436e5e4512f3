package draft

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wikitool/internal/git"
	"wikitool/internal/text/relpath"
)

// WriteBlob stores a file's content, as it is, in the draft.
func (d *Draft) WriteBlob(ctx context.Context, content string) (git.ID, error) {
	out, err := d.Repo.Run(ctx, git.Command{Args: []string{"hash-object", "-w", "--no-filters", "--stdin"}, Stdin: content})
	return git.ID(strings.TrimSpace(out)), err
}

// OnDisk returns the entries that files would get if they were staged now.
// The given entries name them, and supply the mode where the disk knows none.
func (d *Draft) OnDisk(ctx context.Context, known []git.Entry) (git.Index, error) {
	if len(known) == 0 {
		return git.Index{}, nil
	}
	// The entries carry no times and no flags, so git reads every file anew.
	x := d.newIndex()
	if err := x.Set(ctx, known); err != nil {
		return nil, err
	}
	if err := x.Take(ctx, pathsOf(known)); err != nil {
		return nil, err
	}
	return x.Read(ctx)
}

func pathsOf(entries []git.Entry) []relpath.Repo {
	paths := make([]relpath.Repo, len(entries))
	for i, e := range entries {
		paths[i] = e.Path
	}
	return paths
}

// Render writes some of a tree's files into a new folder of the draft, as a
// checkout would: through the user's filters, and with their line ends.
// A filter such as Git LFS may use the network.
func (d *Draft) Render(ctx context.Context, treeish git.ID, files []relpath.Repo) (dir string, err error) {
	dir, err = os.MkdirTemp(d.Dir, "files-")
	if err != nil || len(files) == 0 {
		return dir, err
	}
	x, err := d.ReadTree(ctx, treeish)
	if err != nil {
		return "", err
	}
	// git prefers the attributes on disk to those in the index, so when new ones arrive it must not see the old.
	if slices.ContainsFunc(files, func(file relpath.Repo) bool { return file.Base() == ".gitattributes" }) {
		x.repo = x.repo.WithWorkTree(dir)
	}
	_, err = x.run(ctx, nulTerminated(files), "checkout-index", "--force", "--prefix="+filepath.ToSlash(dir)+"/", "-z", "--stdin")
	return dir, err
}

// OutsideSparseCheckout returns the paths of those entries that a sparse checkout leaves out.
func (d *Draft) OutsideSparseCheckout(ctx context.Context, entries []git.Entry) (map[relpath.Repo]bool, error) {
	// Before 2.41 git cannot be asked, so it checks out empty files of these names, in an empty folder.
	empty, err := d.WriteBlob(ctx, "")
	if err != nil {
		return nil, err
	}
	placeholders := make([]git.Entry, len(entries))
	for i, e := range entries {
		placeholders[i] = git.Entry{Path: e.Path, Mode: git.ModeFile, ID: empty}
	}
	tree, err := d.Edit(ctx, "", placeholders)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(d.Dir, "sparse-")
	if err != nil {
		return nil, err
	}
	x := d.newIndex()
	x.repo = x.repo.WithWorkTree(dir)
	if _, err := x.run(ctx, "", "read-tree", "-m", "-u", string(tree)); err != nil {
		return nil, err
	}
	index, err := x.Read(ctx)
	outside := map[relpath.Repo]bool{}
	for name, entry := range index {
		outside[name] = entry.SkipWorktree
	}
	return outside, err
}

// nulTerminated returns paths as input for a command with -z.
func nulTerminated(files []relpath.Repo) string {
	var input strings.Builder
	for _, file := range files {
		fmt.Fprintf(&input, "%s\x00", file)
	}
	return input.String()
}
