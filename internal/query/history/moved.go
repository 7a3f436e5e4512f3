package history

import (
	"cmp"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"wikitool/internal/corpus"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textdiff"
)

// MovedTo returns the page that the wiki has now for one that it no longer has at a path, or "" if that was deleted or never there.
// The last move need not be committed yet.
func (h *History) MovedTo(now *corpus.Snapshot, reader *corpus.Reader, old relpath.Wiki) (relpath.Wiki, error) {
	gone, err := h.formerPages(now, old)
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(gone, func(p formerPage) bool { return p.Path == old })
	if i < 0 {
		return "", nil
	}
	latest := cmp.Or(gone[i].MovedTo, gone[i].Path)
	if now.HasFile(latest) {
		return latest, nil
	}
	committed, err := h.Committed(Target{Path: latest})
	if err != nil || !committed.Exists {
		return "", err
	}
	return h.newPageLike(now, reader, committed.Text)
}

// newPageLike returns the page that is most like a text, among those that HEAD does not have, or "".
func (h *History) newPageLike(now *corpus.Snapshot, reader *corpus.Reader, text string) (relpath.Wiki, error) {
	head, err := h.commit(h.Head)
	if err != nil {
		return "", err
	}
	files, err := h.diffTrees("", plumbing.ZeroHash, head.Tree)
	if err != nil {
		return "", err
	}
	isCommitted := map[relpath.Wiki]bool{}
	for _, f := range files {
		isCommitted[h.wikiPath(f.Path)] = true
	}
	wanted := textdiff.FingerprintOf(text)
	var candidates []match
	for i := range now.Len() {
		if !isCommitted[now.Path(i)] {
			candidates = append(candidates, match{after: i, score: wanted.Similarity(textdiff.FingerprintOf(reader.Text(i)))})
		}
	}
	if best := bestMatches(candidates); len(best) > 0 {
		return now.Path(best[0].after), nil
	}
	return "", nil
}
