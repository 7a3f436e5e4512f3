package dialect

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

// Site is a folder whose pages are read in one dialect. It is never changed once it has been recognised.
type Site struct {
	Dialect Name
	// Title is the dialect's name in a sentence.
	Title string
	// Home is where the site's settings are. The folders of one site share it.
	Home relpath.Repo
	// Folder holds the pages that the site governs.
	Folder relpath.Repo
	// KnownBy says how the site was recognised, and Problem why its settings could not be read.
	KnownBy, Problem string

	// HasExactAnchors is true if a fragment must be an anchor letter for letter.
	HasExactAnchors bool
	// ListsEveryPage is true if the site's own navigation leads to each page, so that none is an orphan.
	ListsEveryPage bool
	// IsAuxiliary marks a folder of templates or examples, which readers of the site do not see.
	IsAuxiliary bool
	// CurrentVersion is set if the folder is an archived version of that other one.
	CurrentVersion relpath.Repo
	// HasResourceIDs is true if the targets in AsciiDoc are the site's own ids. In any other site, AsciiDoc keeps its usual rules.
	HasResourceIDs bool
	// IncludesAsText is true if the links of an included file start from the page that includes it.
	IncludesAsText bool
	// Requires, if set, is a file that the build looks for by its name.
	Requires relpath.Repo
	// Unpublished are the files in the folder, sorted, that the build leaves out. They can be included, but not linked to.
	Unpublished []relpath.Repo
	URLs        URLs
	Listings    []Listing

	rules          rules
	keepsWikilinks bool
	// digest covers all that the rules depend on.
	digest int
}

// rules are what each dialect's file implements, on a struct of its settings. That must hold no pointer, since its printed form is its digest.
type rules interface {
	// options returns those for a page's parser.
	options(file relpath.Repo) page.Options
	// route says where the site looks for a reference's target.
	route(from Source, ref page.Ref) Route
}

// usualRules are those of a wiki that has no dialect.
type usualRules struct{}

func (usualRules) options(relpath.Repo) page.Options { return page.Options{} }
func (usualRules) route(Source, page.Ref) Route      { return Route{Otherwise: Usual} }

// Route says where the site looks for the target of a reference that has one.
func (s *Site) Route(from Source, ref page.Ref) Route {
	if ref.Kind == page.Source || page.SyntaxOf(from.Path) == page.AsciiDoc && !s.HasResourceIDs {
		return Route{Otherwise: Usual}
	}
	return s.rules.route(from, ref)
}

// Publishes reports whether a link can lead to a file.
func (s *Site) Publishes(file relpath.Repo) bool {
	_, isLeftOut := slices.BinarySearch(s.Unpublished, file)
	return !isLeftOut
}

// IsSameAs reports whether two folders are parts of one site. Either may be nil.
func (s *Site) IsSameAs(other *Site) bool {
	return s != nil && other != nil && s.Dialect == other.Dialect && s.Home == other.Home
}

// Listing is a file that is no page, and names pages: a site's navigation, or a canvas.
type Listing struct {
	Path relpath.Repo
	// Read records its entries.
	Read func(*page.Scan)
}

// URLs say what a built site has apart from its pages. They leave out the base at which the site is served.
type URLs struct {
	Mounts []Mount
	// Owned, if set, are the only paths under which all of the site's pages are known.
	Owned []string
	// Generated are the paths at and under which the build makes pages of its own.
	Generated []string
	// HasNeighbours is true if a link that climbs above the site may lead to another.
	HasNeighbours bool
}

// Mount is a folder whose files are served as they are.
type Mount struct {
	URL    string
	Folder relpath.Repo
	// Endings are what a file's name may have beyond its URL.
	Endings []string
	// ListsFolders is true if each folder gets a page.
	ListsFolders bool
	// HasBundles is true if a file is served below the URL of the nearest index page above it.
	HasBundles bool
}

// AreKnownAt reports whether a URL must be that of a page or a mounted file, if the site has it at all.
func (u URLs) AreKnownAt(url string) bool {
	isUnder := func(prefix string) bool { _, ok := cutURL(url, prefix); return ok }
	return (u.Owned == nil || slices.ContainsFunc(u.Owned, isUnder)) && !slices.ContainsFunc(u.Generated, isUnder)
}

// FileAt returns the path that a URL has in the mount, without any ending.
func (m Mount) FileAt(url string) (relpath.Repo, bool) {
	rest, ok := cutURL(url, m.URL)
	return m.Folder.Join(rest), ok
}

func cutURL(url, prefix string) (rest string, ok bool) {
	return strings.CutPrefix(url+"/", strings.TrimSuffix(prefix, "/")+"/")
}

// within returns the path of a file from a folder that holds it.
func within(folder, file relpath.Repo) string {
	if file == folder {
		return "."
	}
	return strings.TrimPrefix(string(file), string(folder)+"/")
}

// stemURL returns a page's path in a folder as a URL with no extension. A page with one of the index names has its folder's, with a slash.
func stemURL(folder, file relpath.Repo, indexNames ...string) string {
	url := "/" + page.TrimExt(within(folder, file))
	if dir, name := path.Split(url); slices.Contains(indexNames, name) {
		return dir
	}
	return url
}

func withSlash(url string) string { return strings.TrimSuffix(url, "/") + "/" }

// joinURL is path.Join, but keeps a slash at the end.
func joinURL(base, rest string) string {
	joined := path.Join("/", base, rest)
	if strings.HasSuffix(rest, "/") {
		return withSlash(joined)
	}
	return joined
}

// basePath returns the path at which a site with that URL is served, with a slash at each end.
func basePath(siteURL string) string {
	parsed, err := url.Parse(siteURL)
	if err != nil {
		return "/"
	}
	return withSlash(path.Join("/", parsed.Path))
}
