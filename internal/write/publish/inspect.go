package publish

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/git/draft"
	"wikitool/internal/outgoing"
	"wikitool/internal/text/relpath"
	"wikitool/internal/write/change"
)

// movingFile is a file that differs between the two trees of a move, as the checkout has it now.
// It may also be the new name of such a file, which neither tree has.
type movingFile struct {
	git.Change
	// staged is its entry in the index, and onDisk the entry that staging it now would give.
	staged, onDisk git.Entry
	// version is what was read from the disk. It is zero if there is no file.
	version change.Version
	// leftAlone is true if the move changes only the index, and not what is on disk.
	leftAlone bool
}

func (f *movingFile) isEdited() bool { return f.staged != f.Old || f.onDisk != f.Old }

// moveState is every file of a move, by its path from the top.
type moveState struct {
	files  []*movingFile
	byPath map[relpath.Repo]*movingFile
	// leaving has the files that the move removes. It is keyed in lower case, for the
	// disks on which a file that changes only the case of its name is in its own way.
	leaving map[string]relpath.Repo
}

// edited returns the paths that have uncommitted edits, staged or not.
func (m *moveState) edited() []relpath.Repo {
	var paths []relpath.Repo
	for _, f := range m.files {
		if f.isEdited() {
			paths = append(paths, f.New.Path)
		}
	}
	return paths
}

// inspectMove reads the files that differ between two trees, and refuses if the
// move would overwrite one that git does not track. It changes nothing.
func (pc *pinnedCheckout) inspectMove(ctx context.Context, from, to git.ID) (*moveState, error) {
	changes, err := pc.Draft.Repo.Diff(ctx, from, to)
	if err != nil {
		return nil, err
	}
	m := &moveState{byPath: map[relpath.Repo]*movingFile{}, leaving: map[string]relpath.Repo{}}
	for _, c := range changes {
		m.add(c)
		if c.New.ID == "" {
			m.leaving[strings.ToLower(string(c.Old.Path))] = c.Old.Path
		}
	}
	read := func() error {
		if err := pc.position.Check(ctx, pc.Repo); err != nil {
			return err
		}
		return pc.readFiles(ctx, m)
	}
	readUnderLock := func() error { return pc.underLock(ctx, pc.Repo, func() error { return change.Retry(ctx, read) }) }
	if err := readUnderLock(); err != nil {
		return nil, err
	}
	renamed, err := pc.uncommittedRenames(ctx, from, m)
	if err != nil {
		return nil, err
	}
	for _, name := range renamed {
		absent := git.Entry{Path: name}
		m.add(git.Change{Old: absent, New: absent})
	}
	if len(renamed) > 0 {
		if err := readUnderLock(); err != nil {
			return nil, err
		}
	}
	return m, pc.checkNothingInTheWay(ctx, m)
}

func (m *moveState) add(c git.Change) {
	f := &movingFile{Change: c}
	m.files = append(m.files, f)
	m.byPath[c.New.Path] = f
}

func (pc *pinnedCheckout) readFiles(ctx context.Context, m *moveState) error {
	index, err := pc.Repo.ReadIndex(ctx)
	if err != nil {
		return err
	}
	if err := pc.checkSpellings(m, index); err != nil {
		return err
	}
	var doubtful []git.Entry
	for _, f := range m.files {
		name := f.New.Path
		f.staged = index.Entry(name)
		f.version, err = pc.lookOnDisk(m, f)
		if err != nil {
			return err
		}
		f.leftAlone = index[name].SkipWorktree && !f.version.Exists()
		switch {
		case f.leftAlone, f.Old.Mode == git.ModeGitlink && !f.version.Exists():
			f.onDisk = f.Old
		case !f.version.Exists():
			f.onDisk = git.Entry{Path: name}
		case pc.holdsBlob(f.version, f.Old):
			f.onDisk = f.Old
		default:
			doubtful = append(doubtful, f.Old)
		}
	}
	// These are edited, or else differ by a filter or by their line ends, which only git can tell.
	onDisk, err := pc.Draft.OnDisk(ctx, doubtful)
	if fileVanished(err) {
		return change.Changed("the checkout")
	} else if err != nil {
		return err
	}
	for _, old := range doubtful {
		f := m.byPath[old.Path]
		f.onDisk = onDisk.Entry(old.Path)
		if draft.IsEditorState(old.Path) && f.onDisk != f.Old {
			f.leftAlone = true
			f.onDisk = f.Old
		}
	}
	return nil
}

// lookOnDisk returns the version of a moving file. As for git, a folder of that name is no file, and nor is one behind a symlink.
func (pc *pinnedCheckout) lookOnDisk(m *moveState, f *movingFile) (change.Version, error) {
	name := f.New.Path
	if blockingParent(pc.Repo.Top, name) != "" {
		return change.Version{}, nil
	}
	if other := m.leaving[strings.ToLower(string(name))]; f.Old.ID == "" && other != "" && change.IsSameFile(pc.Repo.Abs(name), pc.Repo.Abs(other)) {
		return change.Version{}, nil
	}
	version, err := change.VersionAt(pc.Repo.Abs(name))
	if version.IsFolder() {
		return change.Version{}, err
	}
	return version, err
}

// holdsBlob reports whether a file is, byte for byte, what an entry records.
func (pc *pinnedCheckout) holdsBlob(v change.Version, e git.Entry) bool {
	text, isText := v.Text()
	return isText && e.Mode != git.ModeSymlink && v.IsExecutable() == (e.Mode == git.ModeExecutable) &&
		pc.Repo.BlobID(text) == e.ID
}

// checkNothingInTheWay refuses a new file whose place is taken by an ignored file, or by others that the move does not remove.
func (pc *pinnedCheckout) checkNothingInTheWay(ctx context.Context, m *moveState) error {
	var blocking, untracked []relpath.Repo
	for _, f := range m.files {
		switch {
		case f.leftAlone || f.New.ID == "" || f.Old.IsBlob():
		case f.version.Exists() && f.staged.ID == "":
			untracked = append(untracked, f.New.Path)
		case !f.version.Exists() && f.New.Mode != git.ModeGitlink:
			blocking = append(blocking, inTheWay(pc.Repo.Top, f.New.Path, m.leaving)...)
		}
	}
	ignored, err := pc.Repo.Ignored(ctx, untracked)
	if err != nil {
		return err
	}
	blocking = slices.Concat(blocking, ignored)
	if len(blocking) == 0 {
		return nil
	}
	return fault.Failed(fault.CodeFileInTheWay, "incoming files would overwrite some that git does not track here: %s", outgoing.ListPaths(pc.Repo, slices.Compact(blocking))).
		Then("Move those away, then run this command again.")
}

// blockingParent returns the parent of a path that is on disk as something other than a folder, or "".
func blockingParent(top string, name relpath.Repo) relpath.Repo {
	for dir := name.Dir(); dir != "."; dir = dir.Dir() {
		if info, err := os.Lstat(dir.OnDisk(top)); err == nil && !info.IsDir() && info.Mode()&fs.ModeIrregular == 0 {
			return dir
		}
	}
	return ""
}

// inTheWay returns the files that stand where the new file name, or one of its folders, must go.
func inTheWay(top string, name relpath.Repo, leaving map[string]relpath.Repo) []relpath.Repo {
	var found []relpath.Repo
	note := func(file relpath.Repo) {
		if leaving[strings.ToLower(string(file))] == "" {
			found = append(found, file)
		}
	}
	if parent := blockingParent(top, name); parent != "" {
		note(parent)
		return found
	}
	start := name.OnDisk(top)
	// What cannot be read is not there to lose, and nothing is ever renamed over it.
	_ = filepath.WalkDir(start, func(file string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() && file != start {
			note(name.Join(filepath.ToSlash(file[len(start):])))
		}
		return nil
	})
	return found
}
