package search

import (
	"maps"
	"slices"
	"strings"

	"wikitool/internal/page/terms"
	"wikitool/internal/text/near"
)

// Suggest returns the query with each unknown word replaced by a near one that the wiki has, or "".
func (res *Result) Suggest() string {
	const most = 8
	if res.query.empty() {
		return ""
	}
	typed := res.query.wordings[0].words
	var known []string
	uses := map[string]int{}
	var words []string
	changed := false
	for _, w := range typed[:min(len(typed), most)] {
		words = append(words, w.typed)
		if w.prefix || len(res.index.match(w).pages) > 0 {
			continue
		}
		if known == nil {
			res.index.snapshot.Postings("", nil, func(_ int, t terms.Term) {
				_, spelling := terms.SplitKey(t.Key)
				uses[spelling]++
			})
			known = slices.Collect(maps.Keys(uses))
		}
		if nearest := near.Closest(w.typed, known); len(nearest) > 0 {
			words[len(words)-1] = slices.MaxFunc(nearest, func(a, b string) int { return uses[a] - uses[b] })
			changed = true
		}
	}
	if !changed {
		return ""
	}
	return strings.Join(words, " ")
}
