package skillswrite

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/page"
	"wikitool/internal/query/skills"
	"wikitool/internal/state"
	"wikitool/internal/text/plain"
	gitwrite "wikitool/internal/write/git"
	"wikitool/internal/write/lock"
)

// Collections manages the sources of a wiki's catalogue.
type Collections struct {
	Root string
	// Attended is true if a person is there to answer git's questions.
	Attended bool
}

// Listed is every source, with the count of each kind of component in it.
type Listed struct {
	Sources []SourceInfo `json:"sources"`
	Notes   []string     `json:"notes"`
}

// SourceInfo describes one source.
type SourceInfo struct {
	skills.Source
	// Commit is nil for a folder outside git.
	Commit     *string        `json:"commit"`
	Components map[string]int `json:"components"`
}

func loadCatalogue(ctx context.Context, root string) (*corpus.Loader, *skills.Catalogue, error) {
	loader, snapshot, err := corpus.OpenPages(ctx, root, corpus.Options{})
	if err != nil {
		return nil, nil, err
	}
	catalogue, err := skills.Load(ctx, loader, snapshot)
	return loader, catalogue, err
}

// List returns the sources.
func (c Collections) List(ctx context.Context) (*Listed, error) {
	loader, catalogue, err := loadCatalogue(ctx, c.Root)
	if err != nil {
		return nil, err
	}
	sources, err := skills.ReadSources(loader)
	res := &Listed{Notes: append([]string{}, catalogue.Notes...)}
	for _, source := range append([]skills.Source{{Name: skills.OwnSource, Location: loader.Root()}}, sources...) {
		info := SourceInfo{Source: source, Commit: source.Revision(), Components: map[string]int{}}
		for _, component := range catalogue.Components {
			if component.Source.Name == source.Name {
				info.Components[component.Kind]++
			}
		}
		res.Sources = append(res.Sources, info)
	}
	return res, err
}

func (c Collections) change(ctx context.Context, do func(*corpus.Loader, []skills.Source) ([]skills.Source, error)) error {
	loader, err := corpus.Open(ctx, c.Root, corpus.Options{})
	if err != nil {
		return err
	}
	unlock, err := lock.Take(ctx, loader.StateFile("skills.lock"))
	if err != nil {
		return err
	}
	defer unlock()
	sources, err := skills.ReadSources(loader)
	if err == nil {
		sources, err = do(loader, sources)
	}
	if err != nil {
		return err
	}
	return state.Write(loader.StateFile(skills.SourcesFile), skills.Sources{Header: state.Current(), Sources: sources})
}

// Add adds a folder, which is read in place, or a git URL, which is copied. The name may be "".
func (c Collections) Add(ctx context.Context, location, name string) error {
	source := skills.Source{Location: plain.Redact(location), Fetched: true}
	if info, err := os.Stat(location); err == nil && info.IsDir() && !strings.HasSuffix(filepath.Clean(location), ".git") {
		source.Fetched = false
	} else if err != nil && !strings.Contains(location, ":") {
		return fault.Usage(fault.CodeUsage, "%q is neither a folder nor a git URL", location).Then("Check the path.")
	}
	if abs, err := filepath.Abs(location); err == nil && !strings.Contains(location, ":") || !source.Fetched {
		source.Location = abs
	}
	source.Name = page.Hyphenate(cmp.Or(name, strings.TrimSuffix(path.Base(filepath.ToSlash(source.Location)), ".git")))
	if source.Name == skills.OwnSource && name == "" {
		source.Name = page.Hyphenate(path.Base(path.Dir(filepath.ToSlash(source.Location))))
	}
	return c.change(ctx, func(loader *corpus.Loader, sources []skills.Source) ([]skills.Source, error) {
		sources = slices.DeleteFunc(sources, func(s skills.Source) bool { return s.Name == source.Name && s.Location == source.Location })
		isTaken := slices.ContainsFunc(sources, func(s skills.Source) bool { return s.Name == source.Name })
		if isTaken || source.Name == "" || source.Name == skills.OwnSource {
			return nil, fault.Usage(fault.CodeUsage, "the name %q is taken", source.Name).Then("Choose another with --name.")
		}
		err := c.fetch(ctx, loader, &source, location)
		return append(sources, source), err
	})
}

// fetch renews a source's copy, if it has one, and notes its commit.
func (c Collections) fetch(ctx context.Context, loader *corpus.Loader, s *skills.Source, url string) error {
	if !s.Fetched {
		s.Commit, _ = git.At(s.Location).Head(ctx) // a plain folder has none
		return nil
	}
	timeout, err := config.NetworkTimeout(loader.Root())
	if err != nil {
		return err
	}
	dir := skills.CopyDir(loader, s.Name)
	fresh := dir + ".new"
	err = os.RemoveAll(fresh)
	if err == nil {
		err = gitwrite.Download(ctx, url, fresh, c.Attended, timeout)
	}
	if err == nil {
		s.Commit, err = git.At(fresh).Head(ctx)
	}
	if err != nil {
		return fault.Failed(fault.CodeRemoteUnreachable, "cannot fetch %s: %w", s.Location, err).
			Then("Check the URL and your git credentials.")
	}
	// The clone's own settings may hold the URL's credentials.
	return errors.Join(os.RemoveAll(filepath.Join(fresh, ".git")), os.RemoveAll(dir), os.Rename(fresh, dir))
}

func checkSource(sources []skills.Source, name string) error {
	if slices.ContainsFunc(sources, func(s skills.Source) bool { return s.Name == name }) {
		return nil
	}
	return fault.Usage(fault.CodeUsage, "no collection called %q was added", name).Then("See `wikitool skills sources`.")
}

// Update fetches one source again, or with "", all.
func (c Collections) Update(ctx context.Context, name string) error {
	var failures error
	err := c.change(ctx, func(loader *corpus.Loader, sources []skills.Source) ([]skills.Source, error) {
		for i := range sources {
			if name == "" || sources[i].Name == name {
				failures = errors.Join(failures, c.fetch(ctx, loader, &sources[i], sources[i].Location))
			}
		}
		if name == "" {
			return sources, nil
		}
		return sources, checkSource(sources, name)
	})
	return cmp.Or(err, failures)
}

// Drop forgets a source. What was installed from it stays, and so does a folder of the user's.
func (c Collections) Drop(ctx context.Context, name string) error {
	return c.change(ctx, func(loader *corpus.Loader, sources []skills.Source) ([]skills.Source, error) {
		if err := checkSource(sources, name); err != nil {
			return nil, err
		}
		return slices.DeleteFunc(sources, func(s skills.Source) bool { return s.Name == name }), os.RemoveAll(skills.CopyDir(loader, name))
	})
}
