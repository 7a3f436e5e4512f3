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

// mirror is one sync's work on the folder of copies.
type mirror struct {
	SyncOptions
	dir string
	// source is the folder of projects that is being copied.
	source  string
	origins *origins
	// present holds the names of the copies whose originals are in source.
	present map[string]bool
	result  *Synced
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
	source, err := filepath.Abs(projectsDir(o.From))
	if err != nil {
		return nil, err
	}
	m := &mirror{
		SyncOptions: o,
		dir:         loader.MirrorRoot(),
		source:      atomicfile.Resolve(source),
		present:     map[string]bool{},
		result:      &Synced{Copied: []string{}, Pruned: []string{}},
	}
	if o.DryRun {
		return m.result, m.update(projects)
	}
	unlock, err := lock.Take(ctx, m.dir+".lock")
	if err != nil {
		return nil, err
	}
	defer unlock()
	// Memories often hold credentials.
	if err := os.MkdirAll(m.dir, 0o700); err != nil {
		return nil, err
	}
	if err := m.update(projects); err != nil {
		return nil, err
	}
	return m.result, state.WritePrivate(m.originsFile(), m.origins)
}

func (m *mirror) originsFile() string { return m.dir + ".json" }

func (m *mirror) update(projects []Project) (err error) {
	m.origins, err = state.Read[origins](m.originsFile())
	if err != nil {
		return err
	}
	if m.origins == nil || m.origins.From == nil {
		m.origins = &origins{Header: state.Current(), From: map[string]string{}}
	}
	for _, p := range projects {
		for _, file := range p.files {
			if err := m.copy(p.ID, file); err != nil {
				return err
			}
		}
	}
	// A source with no projects at all is more likely the wrong folder than an emptied one.
	if !m.Prune || len(projects) == 0 {
		return nil
	}
	return m.prune()
}

func (m *mirror) copy(project, file string) error {
	name := corpus.MemoryFolder + "/" + project + "/" + file
	m.present[name] = true
	m.origins.From[name] = m.source
	data, err := os.ReadFile(filepath.Join(m.source, project, "memory", file))
	if errors.Is(err, fs.ErrNotExist) {
		return nil // it was deleted just now, which the next sync sees
	}
	if err != nil {
		return err
	}
	if old, err := os.ReadFile(filepath.Join(m.dir, name)); err == nil && bytes.Equal(old, data) {
		m.result.Unchanged++
		return nil
	}
	m.result.Copied = append(m.result.Copied, name)
	if m.DryRun {
		return nil
	}
	return atomicfile.Write(filepath.Join(m.dir, name), data, 0o600)
}

// prune deletes the copies that came from this source, and whose originals are gone.
func (m *mirror) prune() error {
	copies, err := markdownIn(m.dir)
	for _, name := range copies {
		if m.present[name] || m.origins.From[name] != m.source {
			continue
		}
		m.result.Pruned = append(m.result.Pruned, name)
		if !m.DryRun {
			err = errors.Join(err, os.Remove(filepath.Join(m.dir, name)))
			delete(m.origins.From, name)
		}
	}
	return err
}
