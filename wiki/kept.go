package wiki

import (
	"context"
	"sync"

	"wikitool/internal/corpus"
	"wikitool/internal/corpus/cache"
	"wikitool/internal/query/history"
	"wikitool/internal/query/links"
	"wikitool/internal/query/lint"
)

// keptResults is the link graph and the findings that were last worked out. Each call brings them up to
// date with its own snapshot, and a new process starts from those in the cache.
type keptResults struct {
	graphMu sync.Mutex
	graph   *links.Graph
	links   *cache.Links

	findingsMu sync.Mutex
	findings   *cache.Findings

	// history is for a wiki that may not write its cache of commits.
	history *history.Memo
}

func newKeptResults() *keptResults { return &keptResults{history: &history.Memo{}} }

// carryOn returns what a wiki at a later commit starts from. It does not hold the snapshot, so that can be freed.
func (k *keptResults) carryOn(withHistory bool) *keptResults {
	next := newKeptResults()
	if withHistory {
		next.history = k.history
	}
	k.graphMu.Lock()
	defer k.graphMu.Unlock()
	next.links = k.links
	k.findingsMu.Lock()
	defer k.findingsMu.Unlock()
	next.findings = k.findings
	return next
}

// links returns the graph of s.
func (w *Wiki) links(ctx context.Context, s *corpus.Snapshot) (*links.Graph, error) {
	k := w.kept
	k.graphMu.Lock()
	defer k.graphMu.Unlock()
	if k.graph != nil && k.graph.Snapshot == s {
		return k.graph, nil
	}
	if k.links == nil {
		k.links = w.loader.ReadLinks()
	}
	g, err := links.Update(ctx, s, k.links)
	// What was learnt from a corrupt cache must not outlive this call, which will be made again.
	if err != nil || s.CacheCorrupt() {
		return g, err
	}
	if g.Kept() != k.links {
		w.loader.SaveLinks(g.Kept())
	}
	k.graph = g
	k.links = g.Kept()
	return g, nil
}

// lint checks s.
func (w *Wiki) lint(ctx context.Context, s *corpus.Snapshot, opts lint.Options) (*lint.Report, error) {
	g, err := w.links(ctx, s)
	if err != nil {
		return nil, err
	}
	k := w.kept
	k.findingsMu.Lock()
	defer k.findingsMu.Unlock()
	if k.findings == nil {
		k.findings = w.loader.ReadFindings()
	}
	report, findings, err := lint.Update(ctx, g, opts, k.findings)
	if err == nil && findings != k.findings && !s.CacheCorrupt() {
		w.loader.SaveFindings(findings)
		k.findings = findings
	}
	return report, err
}
