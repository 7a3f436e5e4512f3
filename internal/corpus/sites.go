package corpus

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"wikitool/internal/page"
	"wikitool/internal/page/dialect"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// recogniseSites fills in s.Sites from the snapshot's own files, so that a commit is read as it would be built.
func (s *Snapshot) recogniseSites(ctx context.Context, src source) error {
	var gitFailure error
	repo := dialect.Repository{Files: s.Files, HasAbove: s.hasOutside, AllFiles: s.RepoFiles}
	repo.Read = func(file relpath.Repo) (string, error) {
		text, err := s.textOf(ctx, src, file)
		if _, isGits := errors.AsType[gitReadError](err); isGits {
			gitFailure = err
		}
		return text, err
	}
	if s.Repo != nil {
		repo.Prefix = s.Repo.Prefix
		repo.IsForgeWiki = slices.ContainsFunc(s.Repo.Names(), dialect.IsForgeWiki)
	}
	s.Sites = dialect.Recognise(repo, s.Config.Links.Dialects)
	return gitFailure
}

// ParseOptions returns those for a page of the snapshot, or for one that is yet to be written.
func (s *Snapshot) ParseOptions(file relpath.Wiki) page.Options {
	return s.Config.ParseOptions(s.Sites, file)
}

// Listings returns the files that are no pages but name some, such as a site's navigation. Each has only its references.
func (s *Snapshot) Listings() []*page.Page {
	s.listingsRead.Do(func() {
		if s.Sites == nil {
			return
		}
		ctx := context.Background()
		src := s.open(ctx)
		defer src.close()
		for _, site := range s.Sites.All() {
			for _, listing := range site.Listings {
				file := s.Sites.WikiPath(listing.Path)
				text, err := s.textOf(ctx, src, listing.Path)
				if err != nil || s.Sites.Of(file) != site || glob.Match(s.Config.Exclude, file) {
					continue
				}
				scan := &page.Scan{Page: &page.Page{Path: file, Size: len(text)}, Text: text, Lines: textfile.NewLines(text)}
				listing.Read(scan)
				s.listings = append(s.listings, scan.Page)
			}
		}
		slices.SortFunc(s.listings, func(a, b *page.Page) int { return cmp.Compare(a.Path, b.Path) })
	})
	return s.listings
}
