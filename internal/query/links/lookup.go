package links

import (
	"hash/crc32"
	"slices"
	"strings"
	"sync"

	"wikitool/internal/page"
	"wikitool/internal/page/dialect"
	"wikitool/internal/text/relpath"
)

// The methods in this file are the only way in which a resolver learns what the wiki has. Each notes
// the name that it was asked for. So a page's links can lead elsewhere only after a file, a folder, an
// alias or an address of one of those names has come or gone, which is what lets a kept graph be updated.

// nameKey is the same for every way of writing a file's name.
func nameKey(file string) string { return looseFold(page.Name(file)) }

// looseFold also takes a space for a hyphen, which is how a GitHub wiki stores it.
func looseFold(name string) string { return strings.ReplaceAll(page.Fold(name), " ", "-") }

// nameHash stands for a key in a kept graph. A collision only has a page resolved again.
func nameHash(key string) uint32 { return crc32.ChecksumIEEE([]byte(key)) }

// trace is what a resolver has been asked.
type trace struct {
	names []uint32
	// leftWiki is true if it has looked at the rest of the repository, whose changes nothing tracks.
	leftWiki bool
}

// tracing returns a copy of r that notes its look-ups, for one goroutine.
func (r *Resolver) tracing(t *trace) *Resolver {
	traced := *r
	traced.trace = t
	return &traced
}

func (r *Resolver) noteKey(key string) {
	if r.trace != nil {
		r.trace.names = append(r.trace.names, nameHash(key))
	}
}

func (r *Resolver) noteFile(file relpath.Wiki) {
	if r.trace != nil {
		r.noteKey(nameKey(string(file)))
	}
}

func (r *Resolver) hasFile(file relpath.Wiki) bool {
	r.noteFile(file)
	return r.files[file]
}

func (r *Resolver) hasFolder(dir relpath.Wiki) bool {
	r.noteFile(dir)
	return hasFolder(r.targets.Files, dir)
}

func hasFolder[P relpath.Repo | relpath.Wiki](sorted []P, dir P) bool {
	i, _ := slices.BinarySearch(sorted, dir+"/")
	return i < len(sorted) && strings.HasPrefix(string(sorted[i]), string(dir)+"/")
}

// repoFiles lists the whole repository.
func (r *Resolver) repoFiles() []relpath.Repo {
	if r.trace != nil {
		r.trace.leftWiki = true
	}
	return r.targets.RepoFiles()
}

// namesakesOf returns the files that have the name with which a path ends, however it is written.
func (r *Resolver) namesakesOf(target string) namesakes {
	key := nameKey(target)
	r.noteKey(key)
	return r.byName()[key]
}

// ownersOf returns the pages that have an alias.
func (r *Resolver) ownersOf(alias string) []relpath.Wiki {
	key := page.Fold(alias)
	r.noteKey(key)
	return r.byAlias()[key]
}

// urlOfPage returns the URL at which its site serves a page, or "" if there is no such page.
func (r *Resolver) urlOfPage(file relpath.Wiki) string {
	if !r.hasFile(file) {
		return ""
	}
	url := dialect.URLIn(r.targets.AddressesOf(file))
	r.noteKey(dialect.Key(dialect.URLAddress(url)))
	return url
}

// addressOwner is a page that has an address. It isFirst if the page has no earlier one of that kind.
type addressOwner struct {
	page    relpath.Wiki
	address string
	isFirst bool
}

// ownersOfAddress returns the pages that have an address, however that is written.
func (r *Resolver) ownersOfAddress(address string) []addressOwner {
	key := dialect.Key(address)
	r.noteKey(key)
	return r.byAddress()[key]
}

func indexAddresses(targets LinkTargets) map[string][]addressOwner {
	byAddress := map[string][]addressOwner{}
	for names := range targets.Names {
		lastKind := ""
		for _, address := range names.Addresses {
			key := dialect.Key(address)
			kind, _, _ := strings.Cut(address, ":")
			if owners := byAddress[key]; len(owners) == 0 || owners[len(owners)-1].page != names.Path {
				byAddress[key] = append(owners, addressOwner{page: names.Path, address: address, isFirst: kind != lastKind})
			}
			lastKind = kind
		}
	}
	return byAddress
}

func indexNames(files []relpath.Wiki) map[string]namesakes {
	byName := make(map[string]namesakes, len(files))
	for _, file := range files {
		key := nameKey(string(file))
		byName[key] = namesakes{files: append(byName[key].files, file)}
	}
	for key, n := range byName {
		if len(n.files) > fewNamesakes {
			n.crowd = sync.OnceValue(func() *crowd { return newCrowd(n.files) })
			byName[key] = n
		}
	}
	return byName
}

func indexAliases(targets LinkTargets) map[string][]relpath.Wiki {
	byAlias := map[string][]relpath.Wiki{}
	if targets.Names == nil {
		return byAlias
	}
	for names := range targets.Names {
		for _, alias := range names.Aliases {
			key := page.Fold(alias)
			if owners := byAlias[key]; len(owners) == 0 || owners[len(owners)-1] != names.Path {
				byAlias[key] = append(owners, names.Path)
			}
		}
	}
	return byAlias
}
