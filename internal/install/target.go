package install

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wikitool/internal/atomicfile"
	"wikitool/internal/fault"
	"wikitool/internal/jsonedit"
	"wikitool/internal/lock"
	"wikitool/internal/state"
)

// recordFile, in the target, says what was installed there.
const recordFile = ".claude/wikitool-skills.json"

// asideDir, in the target, keeps the files that forced installs have overwritten.
const asideDir = ".claude/wikitool-replaced"

type record struct {
	state.Header
	Components map[string]*installed `json:"components"`
}

type installed struct {
	Source string `json:"source"`
	Commit string `json:"commit"`
	// Files holds the hash of each file, by its path in the target.
	Files map[string]string `json:"files"`
	// Replaced says where a forced install set the user's own version of a file aside.
	Replaced map[string]string `json:"replaced,omitempty"`
	// Settings are the values that were added to SettingsFile, and Made the objects and lists made for them.
	SettingsFile string     `json:"settings_file,omitempty"`
	Settings     []setting  `json:"settings,omitempty"`
	Made         [][]string `json:"made,omitempty"`
	// Scripts is the folder of the files that those settings run.
	Scripts string `json:"scripts,omitempty"`
	// Requires holds the ids of the components that it needs.
	Requires []string `json:"requires,omitempty"`
}

// content is a file's future. Nil data removes it.
type content struct {
	data       []byte
	executable bool
}

// target is a project's folder, with the changes that are planned for it.
type target struct {
	dir     string
	record  record
	planned map[string]content
	unlock  func()
}

func openTarget(ctx context.Context, dir string) (*target, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	t := &target{dir: atomicfile.Resolve(abs), record: record{state.Current(), map[string]*installed{}}, planned: map[string]content{}}
	// The lock is kept elsewhere, so that a refused install leaves the target untouched.
	locks, err := os.UserCacheDir()
	if err != nil {
		locks = os.TempDir()
	}
	if t.unlock, err = lock.Take(ctx, filepath.Join(locks, "wikitool", state.Digest([]byte(t.dir))[:16]+".lock")); err != nil {
		return nil, err
	}
	stored, err := state.Read[record](filepath.Join(t.dir, recordFile))
	if err != nil {
		t.unlock()
		return nil, err
	}
	if stored != nil && stored.Components != nil {
		maps.DeleteFunc(stored.Components, func(_ string, c *installed) bool { return c == nil })
		t.record = *stored
	}
	return t, nil
}

// read returns a file as it is planned, or else as it is, or nil. It refuses a path that leads out of the target.
func (t *target) read(file string) ([]byte, error) {
	if c, ok := t.planned[file]; ok {
		return c.data, nil
	}
	name := filepath.Join(t.dir, file)
	if !filepath.IsLocal(file) || !atomicfile.Inside(name, t.dir) {
		return nil, fault.Failed("outside-target", "%s leads out of %s", file, t.dir).Then("Replace the symlink, or name its real folder with --target.")
	}
	return atomicfile.ReadOptional(name)
}

// settings changes a JSON file.
func (t *target) settings(file string, change func(*jsonedit.Document) error) error {
	data, err := t.read(file)
	if err != nil {
		return err
	}
	doc, err := jsonedit.Parse(data)
	if err == nil {
		err = change(doc)
	}
	if err != nil {
		return fault.Failed("conflict", "cannot change %s: %w", file, err).Then("Nothing was changed. Mend the file, and run the command again.")
	}
	t.planned[file] = content{data: doc.Bytes()}
	return nil
}

// commit carries the plan out, and takes back what it has done if any step fails.
func (t *target) commit() error {
	data, err := state.Encode(t.record)
	if _, outside := t.read(recordFile); err != nil || outside != nil {
		return errors.Join(err, outside)
	}
	if len(t.record.Components) == 0 {
		data = nil
	}
	t.planned[recordFile] = content{data: data}
	before := map[string]content{}
	// Whatever is set aside is written first and deleted last, so that a crash in between loses nothing.
	turn := func(file string) int {
		if !strings.HasPrefix(file, asideDir+"/") {
			return 1
		} else if t.planned[file].data == nil {
			return 2
		}
		return 0
	}
	for _, file := range slices.SortedFunc(maps.Keys(t.planned), func(a, b string) int { return cmp.Or(turn(a)-turn(b), cmp.Compare(a, b)) }) {
		old, err := atomicfile.ReadOptional(filepath.Join(t.dir, file))
		if err == nil {
			err = t.put(file, t.planned[file])
		}
		if err != nil {
			for done, c := range before {
				err = errors.Join(err, t.put(done, c))
			}
			return fault.Failed("write", "cannot write %s: %w", file, err).Then("The rest was taken back. Mend the cause, and run the command again.")
		}
		before[file] = content{data: old}
	}
	return nil
}

func (t *target) put(file string, c content) error {
	name := atomicfile.Resolve(filepath.Join(t.dir, file))
	if c.data != nil {
		perm := fs.FileMode(0o666)
		if c.executable {
			perm = 0o777
		}
		return atomicfile.Write(name, c.data, perm)
	}
	if err := os.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for dir := filepath.Dir(name); len(dir) > len(t.dir) && os.Remove(dir) == nil; {
		dir = filepath.Dir(dir)
	}
	return nil
}
