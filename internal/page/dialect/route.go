package dialect

import (
	"path"
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

// Source is the file that holds a reference.
type Source struct {
	Path relpath.Repo
	// URL is the page's own, or "" if that is not known.
	URL string
}

// Route is how a site finds a reference's target: from each start in turn. Read backwards, it spells a link after a move.
type Route struct {
	Starts    []Start
	Otherwise Verdict
	// Spell, if set, returns a target that leads to a file, where the starts alone could not give it.
	Spell func(file relpath.Repo) string
}

// URLBase returns the folder of URLs in which a relative target starts, as a clean path with no slash before it.
func (r Route) URLBase() (string, bool) {
	for _, start := range r.Starts {
		if start.Space != nil && start.Space.IsURL() {
			return path.Join(".", start.Base), true
		}
	}
	return "", false
}

// Verdict says what a reference is if no start has its target.
type Verdict uint8

// The verdicts.
const (
	Dead Verdict = iota
	// Unknown is for a target that only the build can tell.
	Unknown
	// Usual leaves it to the rules of a wiki with no dialect.
	Usual
)

// Start is a place from which a target's path counts: a folder, or an address if there is a Space.
type Start struct {
	// Prefix must open the target, and is no part of the path.
	Prefix string

	Folder relpath.Repo
	// Endings are what the file's name may have beyond the path.
	Endings []string
	// IsByName is true if the path would not lead there on a forge.
	IsByName bool
	// TakesFolders is true if a folder will do.
	TakesFolders bool
	// Within, if set, must hold the file.
	Within relpath.Repo

	Space *Space
	// Base is the folder of addresses in which the path starts.
	Base string
}

// Space is a kind of name that a site gives its pages. A page has its names in Page.Addresses.
type Space struct {
	name string
	// endings may end a target, and mean nothing. One that starts with a slash leaves that behind.
	endings []string
	anyCase bool
	slash   slashRule
	// spaceIsHyphen is true if a name has a hyphen for each space.
	spaceIsHyphen bool
	// isFormer is true for the names that pages once had, which no new link should use.
	isFormer bool
	// isFlat is true if the names are not paths.
	isFlat bool
	// MustBeUnique is true if a name that two pages have leads nowhere.
	MustBeUnique bool
}

// slashRule says when "/a" and "/a/" are one page.
type slashRule uint8

const (
	// slashIsAdded is a web server's way. It takes "/a" for the folder "/a/", but neither "/a.html" for that, nor "/a/" for a file.
	slashIsAdded slashRule = iota
	slashCounts
	slashIsIgnored
)

const urlSpace = "url"

// htmlURLs are those of a site on an ordinary web server.
func htmlURLs() *Space { return &Space{name: urlSpace, endings: []string{"/index.html", ".html"}} }

// IsURL reports whether the names are URLs, which files other than pages have too.
func (s *Space) IsURL() bool { return s.name == urlSpace }

// address returns a name as Page.Addresses holds it.
func (s *Space) address(name string) string {
	if s.spaceIsHyphen {
		name = strings.ReplaceAll(name, " ", "-")
	}
	return s.name + ":" + name
}

// NameIn returns the name that an address has, if it is one of this space.
func (s *Space) NameIn(address string) (string, bool) { return strings.CutPrefix(address, s.name+":") }

// URLIn returns the first URL among a page's addresses, or "".
func URLIn(addresses []string) string {
	for _, address := range addresses {
		if url, ok := strings.CutPrefix(address, urlSpace+":"); ok {
			return url
		}
	}
	return ""
}

// URLAddress is the reverse of URLIn.
func URLAddress(url string) string { return urlSpace + ":" + url }

// Key is the same for all the addresses that one target may fit.
func Key(address string) string { return page.Fold(strings.TrimSuffix(address, "/")) }

// cutEnding splits off the ending that a name has.
func (s *Space) cutEnding(name string) (stem, ending string) {
	for _, ending := range s.endings {
		if stem, ok := strings.CutSuffix(name, ending); ok && ending[0] == '/' {
			return stem + "/", ending
		} else if ok {
			return stem, ending
		}
	}
	return name, ""
}

// Address returns the address that a name stands for.
func (s *Space) Address(name string) string {
	stem, _ := s.cutEnding(name)
	return s.address(stem)
}

// Fits reports whether a name leads to an address that has the same Key as its own.
func (s *Space) Fits(name, address string) bool {
	stem, ending := s.cutEnding(name)
	namesFolder := strings.HasSuffix(stem, "/")
	isFolder := strings.HasSuffix(address, "/")
	getsSlash := s.slash == slashIsAdded && isFolder && ending == ""
	if namesFolder != isFolder && s.slash != slashIsIgnored && !getsSlash {
		return false
	}
	return s.anyCase || strings.TrimSuffix(s.address(stem), "/") == strings.TrimSuffix(address, "/")
}

// Path returns what follows the prefix in a target. It reports false if the start is not for such a target.
func (s Start) Path(target string) (rest string, ok bool) {
	if isAbsolute(target) && target+"/" == s.Prefix {
		return "", true
	}
	isPath := s.Space == nil || !s.Space.isFlat
	if isPath && isAbsolute(target) && s.Prefix == "" {
		return "", false
	}
	return strings.CutPrefix(target, s.Prefix)
}

// File returns the file that a path leads to from the start's folder. It reports false if the path leaves Within, even to come back.
func (s Start) File(rest string) (relpath.Repo, bool) {
	if s.Within == "" {
		return s.Folder.Join(rest), true
	}
	fromWithin := relpath.Wiki(relpath.Relative(string(s.Within), string(s.Folder))).Join(rest)
	return s.Folder.Join(rest), !fromWithin.IsOutside()
}

// Name returns the name in the start's space that a path leads to, and whether it climbs above the top on the way.
func (s Start) Name(rest string) (name string, climbsOut bool) {
	if s.Space.isFlat {
		return rest, false
	}
	if last := path.Base(rest); last == "." || last == ".." {
		rest += "/"
	}
	return joinURL(s.Base, rest), relpath.Wiki(path.Join(".", s.Base, rest)).IsOutside()
}

// Spellings returns the targets that may lead from the start to a file of a site, in the style of an old target. A page has addresses.
func (s Start) Spellings(site *Site, file relpath.Repo, addresses []string, old string) []string {
	if s.Space == nil {
		return s.spellFile(file, old)
	}
	var targets []string
	for _, address := range addresses {
		// Any later one is an alias.
		if name, ok := s.Space.NameIn(address); ok && !s.Space.isFormer {
			return s.spellName(name, old)
		}
	}
	for _, mount := range site.URLs.Mounts {
		if s.Space.IsURL() && len(addresses) == 0 && glob.Under(file, mount.Folder) {
			targets = append(targets, s.spellName(s.Space.fileURL(mount, file, old), old)...)
		}
	}
	return targets
}

// fileURL returns the URL of a file in a mount, less any ending that means nothing.
func (s *Space) fileURL(mount Mount, file relpath.Repo, old string) string {
	url := path.Join(mount.URL, within(mount.Folder, file))
	if page.SyntaxOf(old) == page.NoSyntax {
		url = page.TrimExt(url)
	}
	stem, _ := s.cutEnding(url)
	return stem
}

func (s Start) spellFile(file relpath.Repo, old string) []string {
	if s.Within != "" && !glob.Under(file, s.Within) {
		return nil
	}
	endings := append(slices.Clone(s.Endings), "")
	if path.Ext(old) == file.Ext() {
		endings = []string{""}
	}
	var targets []string
	for _, ending := range endings {
		stem, ok := strings.CutSuffix(string(file), ending)
		relative := relpath.Relative(string(s.Folder), stem)
		if ok && (s.Prefix == "" || !relpath.Wiki(relative).IsOutside() || strings.HasPrefix(s.Prefix, "@")) {
			targets = append(targets, s.Prefix+relative)
		}
	}
	return targets
}

func (s Start) spellName(name, old string) []string {
	if s.Space.isFlat {
		return []string{name}
	}
	_, ending := s.Space.cutEnding("/" + old)
	extension := path.Ext(ending)
	stem := strings.TrimSuffix(name, "/")
	var names []string
	switch isFolder := stem != name; {
	case isFolder && strings.HasPrefix(ending, "/"):
		names = []string{stem + ending}
	case isFolder && extension != "":
		names = []string{name + "index" + extension, stem + extension}
	case ending != "":
		names = []string{stem + extension}
	case strings.HasSuffix(old, "/"), isFolder && old == "":
		names = []string{stem + "/"}
	default:
		names = []string{stem}
	}
	var targets []string
	for _, name := range append(names, name) {
		relative := relpath.Relative(path.Join(".", s.Base), path.Join(".", name))
		if relative == "." && s.Prefix != "" {
			relative = ""
		} else if strings.HasSuffix(name, "/") {
			relative += "/"
		}
		targets = append(targets, s.Prefix+relative)
	}
	return targets
}

func isAbsolute(target string) bool { return strings.HasPrefix(target, "/") }

func hasDots(target string) bool {
	return strings.HasPrefix(target, "./") || strings.HasPrefix(target, "../")
}

// isPageURL reports whether a target looks like the URL of a page, and not that of a picture or a download.
func isPageURL(target string) bool {
	extension := path.Ext(target)
	return extension == "" || extension == ".html" || len(extension) > len(".woff2") || strings.ContainsAny(extension[1:min(2, len(extension))], "0123456789")
}

// beside starts in the folder of the file that holds the reference.
func beside(from Source) Start { return Start{Folder: from.Path.Dir()} }

// urlStarts returns where a browser takes a URL from. An absolute one may have any of the bases before it.
func urlStarts(space *Space, from Source, target string, bases ...string) []Start {
	var starts []Start
	if isAbsolute(target) {
		for _, base := range slices.Compact(bases) {
			starts = append(starts, Start{Prefix: base, Space: space, Base: "/"})
		}
	} else if from.URL != "" {
		dir, _ := path.Split(from.URL)
		starts = append(starts, Start{Space: space, Base: dir})
	}
	return starts
}
