package dialect

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"path"
	"slices"
	"strings"

	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

// Repository is what sites are recognised in.
type Repository struct {
	// Prefix is the wiki's folder with a trailing slash, or "". Files are those in it, sorted.
	Prefix relpath.Repo
	Files  []relpath.Wiki
	// HasAbove reports whether a folder above the wiki's has a file or a folder. AllFiles lists the whole
	// repository, sorted, which may be slow. Neither is called if there is no prefix.
	HasAbove func(relpath.Repo) bool
	AllFiles func() []relpath.Repo
	// Read returns the text of a file, or an error.
	Read func(relpath.Repo) (string, error)
	// IsForgeWiki is true if it is the wiki that a forge keeps beside a project.
	IsForgeWiki bool
}

// Choice is a setting that gives a folder its dialect.
type Choice struct {
	Folder  relpath.Wiki
	Dialect Name
}

// sighting is a marker that has been found.
type sighting struct {
	row          int
	home, marker relpath.Repo
}

// Recognise returns the sites that govern any of a wiki's files, or nil if there are none.
func Recognise(repo Repository, choices []Choice) *Sites {
	rows := table()
	sightings := findMarkers(repo, rows)
	if len(sightings) == 0 && len(choices) == 0 && !repo.IsForgeWiki {
		return nil
	}
	t := &tree{Repository: repo, sightings: sightings, settings: map[relpath.Repo]parsedSettings{}}
	rowOf := func(name Name) int { return slices.IndexFunc(rows, func(d dialect) bool { return d.name == name }) }
	var sites []*Site
	for _, seen := range sightings {
		sites = append(sites, open(rows[seen.row], &setup{tree: t, home: seen.home, marker: seen.marker}, string(seen.marker))...)
	}
	if repo.IsForgeWiki && !slices.ContainsFunc(sites, func(s *Site) bool { return s.Dialect == gitHubWiki && s.Folder == "." }) {
		sites = append(sites, open(rows[rowOf(gitHubWiki)], &setup{tree: t, home: "."}, "the repository's name")...)
	}
	for _, choice := range choices {
		folder := repo.Prefix.Join(string(choice.Folder))
		sites = slices.DeleteFunc(sites, func(s *Site) bool { return s.Dialect != choice.Dialect && glob.Under(s.Folder, folder) })
		switch isKnown := func(s *Site) bool { return s.Dialect == choice.Dialect && overlap(s.Folder, folder) }; {
		case choice.Dialect == None:
			sites = append(sites, &Site{Dialect: None, Home: folder, Folder: folder})
		case !slices.ContainsFunc(sites, isKnown):
			sites = append(sites, open(rows[rowOf(choice.Dialect)], &setup{tree: t, home: folder}, "links.dialect")...)
		}
	}
	sites = slices.DeleteFunc(sites, func(s *Site) bool { return !overlap(s.Folder, repo.Prefix.Join(".")) })
	for _, editor := range sites {
		if editor.Dialect == None || !rows[rowOf(editor.Dialect)].writesWikilinks {
			continue
		}
		for _, s := range sites {
			s.keepsWikilinks = s.keepsWikilinks || overlap(s.Folder, editor.Folder)
		}
	}
	return newSites(repo.Prefix, sites)
}

func overlap(a, b relpath.Repo) bool { return glob.Under(a, b) || glob.Under(b, a) }

// open returns those of a site's folders that hold any file.
func open(d dialect, s *setup, knownBy string) []*Site {
	sites := slices.DeleteFunc(d.open(s), func(site *Site) bool { return !s.hasFolder(site.Folder) })
	if !slices.ContainsFunc(sites, func(site *Site) bool { return !site.IsAuxiliary }) {
		return nil
	}
	for _, site := range sites {
		site.Dialect = d.name
		site.Title = d.title
		site.Home = s.home
		site.KnownBy = knownBy
		site.Problem = s.problem
		site.digest = 1 + int(crc32.ChecksumIEEE(fmt.Appendf(nil, "%#v", site.rules))>>2)
	}
	return sites
}

// findMarkers returns one sighting for each dialect and home, in the order of the table. It runs for every command, so it looks at each name once.
func findMarkers(repo Repository, rows []dialect) []sighting {
	type candidate struct {
		row    int
		marker string
	}
	byName := map[string][]candidate{}
	var folders []candidate
	var found []sighting
	for row, d := range rows {
		for _, marker := range d.markers {
			if strings.HasSuffix(marker, "/") {
				folders = append(folders, candidate{row: row, marker: marker})
			} else {
				byName[path.Base(marker)] = append(byName[path.Base(marker)], candidate{row: row, marker: marker})
			}
			for _, home := range relpath.FoldersAbove(repo.Prefix) {
				if repo.HasAbove(home.Join(marker)) {
					found = append(found, sighting{row: row, home: home, marker: home.Join(marker)})
				}
			}
		}
	}
	see := func(c candidate, dir string) {
		// A workflow in .github may be named after the program that it runs.
		if (dir == "" || strings.HasSuffix(dir, "/")) && !relpath.Wiki(dir).IsHidden() {
			home := repo.Prefix.Join("./" + dir)
			found = append(found, sighting{row: c.row, home: home, marker: home.Join(c.marker)})
		}
	}
	for _, file := range repo.Files {
		name := string(file)
		for _, c := range byName[name[strings.LastIndexByte(name, '/')+1:]] {
			if dir, ok := strings.CutSuffix(name, c.marker); ok {
				see(c, dir)
			}
		}
		if !file.IsHidden() {
			continue
		}
		for _, c := range folders {
			if dir, _, ok := strings.Cut(name, c.marker); ok {
				see(c, dir)
			}
		}
	}
	return oneForEachHome(found, rows)
}

func oneForEachHome(found []sighting, rows []dialect) []sighting {
	rank := func(s sighting) int {
		return slices.IndexFunc(rows[s.row].markers, func(marker string) bool { return s.home.Join(marker) == s.marker })
	}
	slices.SortFunc(found, func(a, b sighting) int {
		return cmp.Or(a.row-b.row, len(a.marker.Dir())-len(b.marker.Dir()), cmp.Compare(a.home, b.home), rank(a)-rank(b))
	})
	seen := map[sighting]bool{}
	return slices.DeleteFunc(found, func(s sighting) bool {
		isRepeat := seen[sighting{row: s.row, home: s.home}]
		for dir := s.home; dir != "." && rows[s.row].repeatsMarker; {
			dir = dir.Dir()
			isRepeat = isRepeat || seen[sighting{row: s.row, home: dir}]
		}
		seen[sighting{row: s.row, home: s.home}] = true
		return isRepeat
	})
}
