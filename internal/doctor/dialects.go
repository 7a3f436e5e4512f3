package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/page/dialect"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// dialects says which kinds of site were recognised, where, and by what.
func (d *checker) dialects(ctx context.Context) (Check, error) {
	if d.configErr != nil {
		return skipped(), nil
	}
	_, s, err := corpus.OpenPages(ctx, d.Root, corpus.Options{})
	if err != nil {
		return Check{}, err
	}
	sites := slices.DeleteFunc(slices.Clone(s.Sites.All()), func(site *dialect.Site) bool { return site.IsAuxiliary })
	if len(sites) == 0 {
		return ok("none; links are read as Obsidian and GitHub read them"), nil
	}
	var described []string
	for rest := sites; len(rest) > 0; {
		first := rest[0]
		var folders []relpath.Wiki
		for ; len(rest) > 0 && rest[0].IsSameAs(first); rest = rest[1:] {
			folders = append(folders, s.Sites.WikiPath(rest[0].Folder)+"/")
		}
		described = append(described, fmt.Sprintf("%s in %s (from %s)", first.Title, plain.List(folders, 3), first.KnownBy))
	}
	const most = 10
	message := strings.Join(described[:min(len(described), most)], "; ")
	if len(described) > most {
		message += "; and " + plain.Number(len(described)-most) + " more"
	}
	for _, site := range sites {
		if site.Problem != "" {
			return warn(message+"; "+site.Problem, "Correct that file. Until then, the site's default settings apply."), nil
		}
	}
	return ok(message), nil
}
