package memory

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"wikitool/internal/atomicfile"
	"wikitool/internal/corpus"
	"wikitool/internal/state"
	"wikitool/internal/write/lock"
)

// SyncOptions describe a sync.
type SyncOptions struct {
	Root, From    string
	DryRun, Prune bool
}

// Synced says what a sync changed, by the paths that search and read use.
type Synced struct {
	Copied    []string `json:"copied"`
	Pruned    []string `json:"pruned"`
	Unchanged int      `json:"unchanged"`
}

// origins holds the folder that each copy came from, so that a prune from one never deletes the copies of another.
type origins struct {
	state.Header
	From map[string]string `json:"from"`
}

// Sync mirrors every project's memories. It never changes the originals.
func Sync(ctx context.Context, o SyncOptions) (*Synced, error) {
	loader, err := corpus.Open(ctx, o.Root, corpus.Options{})
	if err != nil {
		return nil, err
	}
	projects, err := Projects(o.From)
	if err != nil {
		return nil, err
	}
	mirror := loader.MirrorRoot()
	if !o.DryRun {
		unlock, err := lock.Take(ctx, mirror+".lock")
		if err != nil {
			return nil, err
		}
		defer unlock()
		// Memories often hold credentials.
		if err := os.MkdirAll(mirror, 0o700); err != nil {
			return nil, err
		}
	}
	source, err := filepath.Abs(projectsDir(o.From))
	if err != nil {
		return nil, err
	}
	source = atomicfile.Resolve(source)
	known, err := state.Read[origins](mirror + ".json")
	if err != nil {
		return nil, err
	} else if known == nil || known.From == nil {
		known = &origins{state.Current(), map[string]string{}}
	}
	res, present := &Synced{Copied: []string{}, Pruned: []string{}}, map[string]bool{}
	for _, p := range projects {
		for _, file := range p.files {
			name := corpus.MemoryFolder + "/" + p.ID + "/" + file
			data, err := os.ReadFile(filepath.Join(source, p.ID, "memory", file))
			if present[name], known.From[name] = true, source; errors.Is(err, fs.ErrNotExist) {
				continue
			} else if err != nil {
				return nil, err
			}
			if old, err := os.ReadFile(filepath.Join(mirror, name)); err == nil && bytes.Equal(old, data) {
				res.Unchanged++
			} else if res.Copied = append(res.Copied, name); !o.DryRun {
				if err := atomicfile.Write(filepath.Join(mirror, name), data, 0o600); err != nil {
					return nil, err
				}
			}
		}
	}
	copies, err := markdownIn(mirror)
	for _, name := range copies {
		if o.Prune && len(projects) > 0 && !present[name] && known.From[name] == source {
			if res.Pruned = append(res.Pruned, name); !o.DryRun {
				err = errors.Join(err, os.Remove(filepath.Join(mirror, name)))
				delete(known.From, name)
			}
		}
	}
	if o.DryRun {
		return res, err
	}
	record, encodeErr := state.Encode(known)
	if err := errors.Join(err, encodeErr); err != nil {
		return nil, err
	}
	return res, atomicfile.Write(mirror+".json", record, 0o600)
}
