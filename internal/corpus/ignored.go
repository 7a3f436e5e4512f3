package corpus

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"wikitool/internal/atomicfile"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

// Ignored is what git keeps out of a snapshot, and what a link may name all the same.
type Ignored struct {
	// Sources are the ignored files under `sources` that this checkout has, sorted.
	Sources []relpath.Wiki

	prefix relpath.Repo
	rules  glob.IgnoreRules
}

// Ignored returns what git ignores. Its rules are the snapshot's own .gitignore files, and none of this machine's.
func (s *Snapshot) Ignored() *Ignored {
	s.ignoredRead.Do(func() {
		s.ignored = &Ignored{}
		if s.Repo != nil {
			s.ignored = &Ignored{Sources: s.ignoredSources(), prefix: s.Repo.Prefix, rules: s.ignoreRules()}
		}
	})
	return s.ignored
}

// IsEmpty reports whether nothing is ignored.
func (ig *Ignored) IsEmpty() bool { return len(ig.rules) == 0 && len(ig.Sources) == 0 }

// Covers reports whether a .gitignore names a path. One without an extension may be a folder.
func (ig *Ignored) Covers(file relpath.Wiki) bool {
	fromTop := ig.prefix.Join(string(file))
	return !glob.Under(fromTop, "..") && ig.rules.Ignores(string(fromTop), file.Ext() == "")
}

// Signature covers all that decides the answers.
func (ig *Ignored) Signature() string { return fmt.Sprintf("%v %q", ig.rules, ig.Sources) }

func (s *Snapshot) ignoreRules() glob.IgnoreRules {
	const name = ".gitignore"
	var files []relpath.Repo
	for _, dir := range relpath.FoldersAbove(s.Repo.Prefix) {
		files = append(files, dir.Join(name))
	}
	for _, file := range s.Files {
		if strings.HasSuffix(string(file), name) && file.Base() == name {
			files = append(files, s.RepoPath(file))
		}
	}
	if len(files) == 0 {
		return nil
	}
	slices.SortStableFunc(files, func(a, b relpath.Repo) int { return cmp.Compare(len(a), len(b)) })
	ctx := context.Background()
	src := s.open(ctx)
	defer src.close()
	var rules glob.IgnoreRules
	for _, file := range files {
		text, _ := s.textOf(ctx, src, file) // without its rules, more links count as broken
		rules = rules.With(string(file.Dir()), text)
	}
	return rules
}

// ignoredSources returns the regular files under `sources` that are on disk, and that git does not list.
func (s *Snapshot) ignoredSources() []relpath.Wiki {
	if s.root == "" {
		return nil
	}
	var found []relpath.Wiki
	for _, folder := range s.Config.Sources {
		start := folder.OnDisk(s.root)
		if lstat(start).kind == absent || atomicfile.Resolve(start) != start {
			continue
		}
		// A folder that cannot be read has nothing to offer.
		_ = filepath.WalkDir(start, func(name string, entry fs.DirEntry, _ error) error {
			file := folder.Join(filepath.ToSlash(name[len(start):]))
			// A folder that git lists is another repository.
			isKnown := s.HasFile(file) || file != "." && s.Config.IsHidden(file)
			switch {
			case entry == nil:
			case isKnown && entry.IsDir():
				return fs.SkipDir
			case !isKnown && entry.Type().IsRegular():
				found = append(found, file)
			}
			return nil
		})
	}
	slices.Sort(found)
	return s.withoutListed(slices.Compact(found))
}

// withoutListed drops the files that the snapshot lacks only because it is not of the working tree.
func (s *Snapshot) withoutListed(files []relpath.Wiki) []relpath.Wiki {
	if !s.Historic || len(files) == 0 {
		return files
	}
	listed, err := s.checkout.Visible(context.Background(), s.Repo.Prefix)
	if err != nil {
		return nil
	}
	slices.Sort(listed)
	return slices.DeleteFunc(files, func(file relpath.Wiki) bool {
		_, isListed := slices.BinarySearch(listed, s.RepoPath(file))
		return isListed
	})
}
