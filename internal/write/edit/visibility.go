package edit

import (
	"reflect"
	"slices"

	"wikitool/internal/page"
	"wikitool/internal/page/fields"
	"wikitool/internal/text/plain"
)

// Text that goes to another page comes under that page's fields. No list of those that hide a page is complete,
// so a merge names every field that it adds, and a split every one that it leaves behind.

// affectsVisibility reports whether sites and publishing tools go by a field when they decide who sees a page.
func affectsVisibility(field fields.Value) bool {
	const keys = "draft private secret confidential password hidden unlisted visibility access publish published dg-publish share " +
		"publishdate pubdate expirydate unpublishdate headless build _build noindex robots sitemap search"
	key := page.Fold(field.Key)
	return plain.Among(key, keys) || key == "status" && plain.Among(page.Fold(field.Text), "draft private")
}

// isOwnToPage reports whether a field says where its page is, whether it is shown, or whether it is out of date.
// Another page that took it over would move, vanish or be marked.
func isOwnToPage(field fields.Value) bool {
	const (
		address = "id uid slug url permalink layout sidebar_position sidebar_label weight"
		status  = "status state lifecycle deprecated archived superseded superseded_by superseded-by replaced_by replaced-by stale_after"
	)
	return plain.Among(page.Fold(field.Key), address+" "+status) || affectsVisibility(field)
}

// noteVisibility speaks up if the two pages of a merge may not have the same readers.
func (m *merger) noteVisibility() {
	var differing []string
	for _, field := range slices.Concat(m.old.Fields.Items, m.kept.Fields.Items) {
		isSame := reflect.DeepEqual(m.old.Fields.Get(field.Key).Data(), m.kept.Fields.Get(field.Key).Data())
		if affectsVisibility(field) && !isSame && !slices.Contains(differing, field.Key) {
			differing = append(differing, field.Key)
		}
	}
	if len(differing) > 0 {
		m.res.note("warning: the pages differ in %s, and the text of %s is now shown to whoever sees %s; check that before you publish",
			plain.List(differing, 10), m.old.Path, m.kept.Path)
	}
}

// keysOnlyIn returns those of a page's fields that another lacks, apart from its names.
func keysOnlyIn(p, other *page.Page) []string {
	var keys []string
	for _, field := range p.Fields.Items {
		if other.Fields.Get(field.Key).Key == "" && !isAliasField(field.Key) {
			keys = append(keys, field.Key)
		}
	}
	return keys
}
