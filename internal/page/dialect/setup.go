package dialect

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"slices"
	"sort"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

// tree answers questions about a repository's files. It lists the whole only for those that reach outside the wiki.
type tree struct {
	Repository
	sightings []sighting
	settings  map[relpath.Repo]parsedSettings
}

type parsedSettings struct {
	setting
	err error
}

// setup is what a dialect is given to open one site.
type setup struct {
	*tree
	home relpath.Repo
	// marker is "" if the site has none, and a setting has chosen the dialect.
	marker  relpath.Repo
	problem string
}

// filesUnder yields the files in a folder, at any depth, in order.
func (t *tree) filesUnder(dir relpath.Repo) iter.Seq[relpath.Repo] {
	start := strings.TrimPrefix(string(dir)+"/", "./")
	return func(yield func(relpath.Repo) bool) {
		if inside, ok := strings.CutPrefix(start, string(t.Prefix)); ok {
			for _, file := range startingWith(t.Files, inside) {
				if !yield(t.Prefix + relpath.Repo(file)) {
					return
				}
			}
			return
		}
		slices.Values(startingWith(t.AllFiles(), start))(yield)
	}
}

// filesWhere returns those in a folder that pass a test, sorted.
func (t *tree) filesWhere(dir relpath.Repo, passes func(relpath.Repo) bool) []relpath.Repo {
	var files []relpath.Repo
	for file := range t.filesUnder(dir) {
		if passes(file) {
			files = append(files, file)
		}
	}
	return files
}

func isPage(file relpath.Repo) bool { return page.SyntaxOf(file) != page.NoSyntax }

func startingWith[P ~string](sorted []P, start string) []P {
	first, _ := slices.BinarySearch(sorted, P(start))
	rest := sorted[first:]
	return rest[:sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(string(rest[i]), start) })]
}

func (t *tree) hasFolder(dir relpath.Repo) bool {
	if glob.Under(t.Prefix.Join("."), dir) {
		return true
	}
	for range t.filesUnder(dir) {
		return true
	}
	return false
}

func (t *tree) hasFile(file relpath.Repo) bool {
	inside, ok := strings.CutPrefix(string(file), string(t.Prefix))
	if !ok {
		return t.HasAbove(file)
	}
	_, found := slices.BinarySearch(t.Files, relpath.Wiki(inside))
	return found
}

// foldersIn returns those that stand directly in a folder.
func (t *tree) foldersIn(dir relpath.Repo) []relpath.Repo {
	var folders []relpath.Repo
	last := ""
	for file := range t.filesUnder(dir) {
		if name, _, isDeeper := strings.Cut(within(dir, file), "/"); isDeeper && name != last {
			last = name
			folders = append(folders, dir.Join(name))
		}
	}
	return folders
}

// firstFile returns the first of some names that is a file in a folder, or "".
func (t *tree) firstFile(dir relpath.Repo, names ...string) relpath.Repo {
	for _, name := range names {
		if t.hasFile(dir.Join(name)) {
			return dir.Join(name)
		}
	}
	return ""
}

// contentFolder returns the folder of pages that the settings name. With no marker and no such folder, that is the home itself.
func (s *setup) contentFolder(name string) relpath.Repo {
	if folder := s.home.Join(name); s.marker != "" || s.hasFolder(folder) {
		return folder
	}
	return s.home
}

// text returns that of a file, or "" if there is none or it cannot be read.
func (s *setup) text(file relpath.Repo) string {
	if file == "" {
		return ""
	}
	text, err := s.Read(file)
	s.note(file, err)
	return text
}

// load returns the settings in a file of YAML, TOML or JSON. Where it cannot, there are none, and the site's defaults apply.
func (s *setup) load(file relpath.Repo) setting {
	parsed, isKnown := s.settings[file]
	if !isKnown {
		parsed.setting, parsed.err = parseSettings(file, s.text(file))
		s.settings[file] = parsed
	}
	s.note(file, parsed.err)
	return parsed.setting
}

func (s *setup) note(file relpath.Repo, err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.problem = cmp.Or(s.problem, fmt.Sprintf("%s cannot be read: %v", file, err))
	}
}
