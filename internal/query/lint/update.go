package lint

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"wikitool/internal/config"
	"wikitool/internal/corpus/cache"
	"wikitool/internal/page"
	"wikitool/internal/parallel"
	"wikitool/internal/query/links"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

// Update is RunOn for a graph from links.Update, given the findings that were kept, which may be nil.
// It also returns what to keep now, which is what it was given if it has learnt nothing.
//
// Without Options.Advice, a message may have advice all the same, and that may be out of date.
func Update(ctx context.Context, g *links.Graph, opts Options, old *cache.Findings) (*Report, *cache.Findings, error) {
	r, err := newRun(ctx, g, opts)
	if err != nil {
		return nil, nil, err
	}
	if opts.ErrorsOnly || r.enablesMore() {
		report, err := RunOn(ctx, g, opts)
		return report, old, err
	}
	u := &update{run: r, wiki: r.digestWiki(), pages: make([]keptPage, g.Snapshot.Len())}
	u.names = sync.OnceValue(r.digestNames)
	if old != nil {
		u.old = old.ByPage
	}
	// The names need git, which can work while the pages are compared.
	var naming sync.WaitGroup
	defer naming.Wait()
	if opts.Advice && opts.Only == nil && u.hadAdviceOnNames() {
		naming.Go(func() { u.names() })
	}
	byPage := make([][]Finding, len(u.pages))
	digesters := make([]cache.Digester, parallel.Workers())
	err = parallel.For(ctx, len(byPage), func(worker, i int) { byPage[i] = u.findingsOf(i, &digesters[worker]) })
	if err != nil || !u.hasLearnt.Load() {
		return r.reportOf(byPage), old, err
	}
	kept := &cache.Findings{ByPage: make(map[cache.Digest]cache.PageFindings, len(u.pages))}
	for _, p := range u.pages {
		if p.isKept {
			kept.ByPage[p.fingerprint] = p.PageFindings
		}
	}
	return r.reportOf(byPage), kept, nil
}

// enablesMore reports whether the options may switch on a rule that the kept findings know nothing of.
func (r *run) enablesMore() bool {
	return slices.ContainsFunc(r.rules, func(rule Rule) bool {
		switchedOff := func(s config.LintSetting) bool { return s.Rule == rule.Name && s.Severity == Off }
		return slices.Contains(r.opts.Enable, rule.Name) && (rule.Severity == Off || slices.ContainsFunc(r.cfg.Lint, switchedOff))
	})
}

type update struct {
	*run
	old       map[cache.Digest]cache.PageFindings
	wiki      cache.Digest
	names     func() cache.Digest
	pages     []keptPage
	hasLearnt atomic.Bool
}

type keptPage struct {
	cache.PageFindings
	fingerprint cache.Digest
	isKept      bool
}

// digestWiki covers what the findings of every page depend on: the program, the settings and the type specs.
func (r *run) digestWiki() cache.Digest {
	settings := *r.cfg
	settings.Publish = config.Publish{}
	var d cache.Digester
	d.Text(r.Kept().Signature, fmt.Sprintf("%#v", settings))
	for i := range r.Snapshot.Len() {
		if file := r.Snapshot.Path(i); glob.Under(file, r.cfg.Types) {
			d.Text(string(file), r.Snapshot.Blob(i))
		}
	}
	if index := r.index(); index != nil {
		d.Text(string(index.path))
	}
	return d.Sum()
}

// digestNames covers what advice on a link depends on.
func (r *run) digestNames() cache.Digest {
	var d cache.Digester
	d.Text(relpath.Strings(r.Snapshot.Files)...)
	for names := range r.Names() {
		d.Text(string(names.Path), names.Title)
		d.Text(names.Aliases...)
		d.Text(names.Addresses...)
	}
	if renames := r.renames(); renames != nil {
		d.Text(fmt.Sprintf("%q", renames.now))
	}
	return d.Sum()
}

// fingerprint covers what the findings of page i depend on. It reports false if that cannot be told.
func (u *update) fingerprint(i int, d *cache.Digester) (fingerprint cache.Digest, ok bool) {
	s := u.Snapshot
	// An AsciiDoc page gets anchors and problems from the files that it includes, and those that include it.
	isAsciiDoc := func(n int) bool { return page.SyntaxOf(s.Path(n)) == page.AsciiDoc }
	if s.Blob(i) == "" || isAsciiDoc(i) || slices.ContainsFunc(u.Outgoing(i), isAsciiDoc) {
		return 0, false
	}
	d.Digest(u.wiki)
	d.Digest(u.Kept().Pages[i].Digest)
	for _, to := range u.Outgoing(i) {
		d.Text(s.Blob(to))
	}
	d.Bool(u.linked()[i])
	d.Bool(u.index() != nil && u.index().listed[i])
	return d.Sum(), true
}

func (u *update) findingsOf(i int, d *cache.Digester) []Finding {
	p := &u.pages[i]
	fingerprint, canKeep := u.fingerprint(i, d)
	if canKeep {
		p.fingerprint = fingerprint
		p.PageFindings, p.isKept = u.old[fingerprint]
	}
	if !u.reportsOn(u.Snapshot.Path(i)) {
		return nil
	}
	if p.isKept && u.hasCurrentAdvice(p.PageFindings) {
		return restore(u.Snapshot.Path(i), p.Found)
	}
	c := u.checkPage(i)
	// A repair is a function, which cannot be stored.
	hasRepair := slices.ContainsFunc(c.found, func(f Finding) bool { return f.Fix != nil })
	p.isKept = canKeep && !c.lookedBeyond && !hasRepair
	if p.isKept {
		p.PageFindings = cache.PageFindings{Found: store(c.found), HasAdvice: u.opts.Advice}
		if c.lookedAtNames && u.opts.Advice {
			p.Names = u.names()
		}
		u.hasLearnt.Store(true)
	}
	return c.found
}

func (u *update) hadAdviceOnNames() bool {
	for _, p := range u.old {
		if p.Names != 0 {
			return true
		}
	}
	return false
}

func (u *update) hasCurrentAdvice(p cache.PageFindings) bool {
	if len(p.Found) == 0 || !u.opts.Advice {
		return true
	}
	return p.HasAdvice && (p.Names == 0 || p.Names == u.names())
}

// store copies the strings, which may be parts of a whole index, and would hold that in memory.
func store(found []Finding) []cache.Finding {
	stored := make([]cache.Finding, len(found))
	for i, f := range found {
		stored[i] = cache.Finding{
			Rule: f.Rule, Severity: f.Severity, Message: strings.Clone(f.Message), Key: strings.Clone(f.key), Line: f.Line, Column: f.Column,
			CouldBeWanted: f.couldBeWanted, DeadPath: strings.Clone(f.deadPath),
		}
		if f.wantedLink != nil {
			link := *f.wantedLink
			link.Target = strings.Clone(link.Target)
			link.Fragment = strings.Clone(link.Fragment)
			stored[i].WantedLink = &link
		}
	}
	return stored
}

func restore(file relpath.Wiki, stored []cache.Finding) []Finding {
	found := make([]Finding, len(stored))
	for i, f := range stored {
		found[i] = Finding{
			Rule: f.Rule, Severity: f.Severity, Message: f.Message, key: f.Key, Line: f.Line, Column: f.Column,
			couldBeWanted: f.CouldBeWanted, deadPath: f.DeadPath, wantedLink: f.WantedLink, Path: file,
		}
	}
	return found
}
