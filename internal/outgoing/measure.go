// Package outgoing measures what a push would send and hands it to the gates.
// Publish, the hooks and review all come through here. It changes nothing.
package outgoing

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"wikitool/gates"
	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/git/draft"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/plain"
)

// Update is the move of one ref on the remote. An id is "" where the ref does not exist.
type Update struct {
	Ref, Old, New string
	// Result, if set, is the tree that New gives once it is put on top of Old.
	// Then nothing of Old is discarded.
	Result string
}

// Request is a push to be measured.
type Request struct {
	// Name is the remote's name, for people.
	Name      string
	URLs      []string
	AllowList *gates.AllowList
	Remote    Remote
	Updates   []Update
	// Uncommitted is the stand-in commit that holds the working tree's edits, if there is one.
	Uncommitted string
	// AlsoJudged are the folders, from the top, of other wikis whose gates the caller runs too.
	AlsoJudged []string
	// Hourly applies the limit on files an hour, which only a client can count.
	Hourly bool
	// Review also finds new warnings, and findings that the change fixes.
	Review bool
}

// Meter measures pushes from one wiki.
type Meter struct {
	Draft  *draft.Draft
	Loader *corpus.Loader
}

// measurement is the work on one request.
type measurement struct {
	Meter
	Request
	repo    *git.Repo
	objects *git.Objects
	cfg     config.Config
	report  *report.Report
	// have grows by each update, so that a commit sent under two names counts once.
	have     []string
	contents map[string]*content
	scanned  map[string]bool
	// conflicts holds the paths in which the remote's own commits disagree.
	conflicts []string
	secrets   []sighting
}

// CheckRemote runs the one gate that needs no network. It returns nil if the URLs may be pushed to.
func CheckRemote(name string, urls []string, list *gates.AllowList, refs ...string) *report.Report {
	r := EmptyReport(name, urls, refs...)
	r.Policy.AllowList = list
	if r.Verdict = gates.Evaluate(r.Change, r.Policy); r.Verdict.Allows("") {
		return nil
	}
	return r
}

// EmptyReport returns a report that has only a destination.
func EmptyReport(name string, urls []string, refs ...string) *report.Report {
	r := &report.Report{Remote: name, Change: gates.Change{URLs: redacted(urls)}}
	for _, ref := range refs {
		r.Change.Refs = append(r.Change.Refs, gates.Ref{Name: ref})
	}
	return r
}

func redacted(urls []string) []string {
	clean := make([]string, len(urls))
	for i, url := range urls {
		clean[i] = plain.Redact(url)
	}
	return clean
}

// Policy returns the configuration on the remote's default branch. If that is
// invalid, it returns the defaults and the reason.
func Policy(ctx context.Context, repo *git.Repo, remote Remote) (cfg config.Config, invalid string, err error) {
	objects := repo.Objects(ctx)
	defer objects.Close()
	if cfg, err = corpus.ConfigAt(repo, objects, remote.Tips[remote.Default()]); err == nil {
		err = lint.Validate(&cfg)
	}
	if e, ok := errors.AsType[*fault.Error](err); ok && e.Code == "config" {
		return config.Default(), e.Message, nil
	}
	return cfg, "", err
}

// Measure judges everything in the request that the remote lacks.
func (mt Meter) Measure(ctx context.Context, req Request) (*report.Report, error) {
	m := &measurement{Meter: mt, Request: req, repo: mt.Draft.Repo, have: slices.Clone(req.Remote.Have), contents: map[string]*content{}, scanned: map[string]bool{}}
	m.objects = m.repo.Objects(ctx)
	defer m.objects.Close()
	cfg, invalid, err := Policy(ctx, m.repo, req.Remote)
	if err != nil {
		return nil, err
	}
	m.cfg, m.report = cfg, &report.Report{Remote: req.Name, Change: gates.Change{URLs: redacted(req.URLs)}, Policy: gates.Policy{
		AllowList: req.AllowList, Limits: gates.Limits(cfg.Publish.ConfirmAt), Invalid: invalid,
		Uncounted: cfg.Publish.Uncounted, Immutable: cfg.Publish.Immutable, AppendOnly: cfg.Publish.AppendOnly,
		AllowedSecrets: cfg.Publish.AllowedSecrets,
	}}
	r := m.report
	// Branches come before tags, and the default branch before all.
	updates := slices.SortedFunc(slices.Values(req.Updates), func(a, b Update) int {
		key := func(u Update) string { return strings.TrimPrefix(u.Ref+" ", req.Remote.Default()+" ") }
		return cmp.Compare(key(a), key(b))
	})
	for _, u := range updates {
		if err := m.update(ctx, u); err != nil {
			return nil, err
		}
	}
	if err := m.judgeSecrets(ctx); err != nil {
		return nil, err
	}
	if err := m.findOtherWikis(ctx); err != nil {
		return nil, err
	}
	if req.Hourly && len(r.Change.Files) > 0 {
		if r.Change.Recent, err = recentFiles(ctx, m.repo, req.Remote.Have); err != nil {
			return nil, err
		}
	}
	r.Verdict = gates.Evaluate(r.Change, r.Policy)
	return r, nil
}

func (m *measurement) update(ctx context.Context, u Update) error {
	ref := gates.Ref{Name: u.Ref, Default: u.Ref == m.Remote.Default(), Deleted: u.New == ""}
	if ref.Deleted {
		ref.Discarded = []string{u.Old}
		m.report.Change.Refs = append(m.report.Change.Refs, ref)
		return nil
	}
	tip, err := m.peel(ctx, u.New)
	if err != nil {
		return err
	}
	isBranch := strings.HasPrefix(u.Ref, "refs/heads/")
	if u.Old != "" && u.Result == "" && isBranch {
		if ref.Discarded, err = m.repo.RevList(ctx, []string{u.Old}, []string{tip.ID}); err != nil {
			return err
		}
	} else if u.Old != "" && !isBranch {
		ref.Discarded, u.Old = []string{u.Old}, ""
	}
	m.report.Change.Refs = append(m.report.Change.Refs, ref)
	u.New = tip.ID
	if tip.Type == "commit" {
		measuredBefore := len(m.report.Change.Files)
		if err := m.commits(ctx, u, len(ref.Discarded) > 0 && isBranch); err != nil {
			return err
		}
		return m.protectedInResult(ctx, u, measuredBefore)
	}
	// A tag can also point at a tree or a blob, and sends it just the same.
	name := m.repo.Prefix + u.Ref
	changes := []git.Change{{Old: git.Entry{Path: name}, New: git.Entry{Path: name, Mode: "100644", ID: tip.ID}}}
	if tip.Type == "tree" {
		if changes, err = m.repo.Diff(ctx, "", tip.ID); err != nil {
			return err
		}
	}
	_, err = m.files(changes, nil)
	return err
}

// peel follows tags to what they point at, and scans their messages.
func (m *measurement) peel(ctx context.Context, id string) (git.Object, error) {
	for {
		objects, err := m.repo.Inspect(ctx, []string{id})
		if err != nil {
			return git.Object{}, err
		}
		if objects[0].Type != "tag" {
			if objects[0].ID == "" {
				err = fault.Failed("git", "git has no object %s", id).Then("Run `git fsck`.")
			}
			return objects[0], err
		}
		data, err := m.objects.Read(id, maxWhole)
		if err != nil {
			return git.Object{}, err
		}
		headers, message, _ := strings.Cut(string(data), "\n\n")
		m.scanMessage(id, message)
		id, _, _ = strings.Cut(strings.TrimPrefix(headers, "object "), "\n")
	}
}

// netChange compares u.New with the remote's commits that it is built on. A
// file that one of those has, or that a rebase merely carries along, is no change.
func (m *measurement) netChange(ctx context.Context, u Update, bases, known []string, rewrites bool) ([]git.Change, error) {
	base, err := m.combine(ctx, bases)
	if err != nil {
		return nil, err
	}
	changes, err := m.repo.DiffRenames(ctx, base, u.New)
	if err != nil {
		return nil, err
	}
	var others []string
	if len(bases) > 1 {
		others = slices.Clone(bases)
	}
	if rewrites {
		carried, err := m.combine(ctx, known)
		if err != nil {
			return nil, err
		}
		others = append(others, u.Old, carried)
	}
	for _, other := range others {
		differences, err := m.repo.Diff(ctx, other, u.New)
		if err != nil {
			return nil, err
		}
		differs := map[string]bool{}
		for _, d := range differences {
			differs[d.New.Path] = true
		}
		changes = slices.DeleteFunc(changes, func(c git.Change) bool {
			// A merge that takes one side's file back undoes the other's work, which is a change.
			return !differs[c.New.Path] && !differs[c.Old.Path] && (!slices.Contains(bases, other) || slices.Contains(m.conflicts, c.New.Path))
		})
	}
	return changes, nil
}

// combine returns a commit with all that the given commits have, or "" for none.
func (m *measurement) combine(ctx context.Context, commits []string) (string, error) {
	if len(commits) == 0 {
		return "", nil
	}
	all := commits[0]
	for _, next := range commits[1:] {
		merged, err := m.Draft.Merge(ctx, all, next, nil)
		if err == nil {
			m.conflicts = append(m.conflicts, merged.Conflicts...)
			all, err = m.Draft.Commit(ctx, merged.Tree, "merge", all, next)
		}
		if err != nil {
			return "", err
		}
	}
	return all, nil
}

// history lists each version of a file that the commits bring and the remote lacks, oldest first.
func (m *measurement) history(ctx context.Context, u Update, commits []string, rewrites bool) ([]git.Change, error) {
	history, err := m.repo.History(ctx, commits)
	if err != nil || len(commits) == 1 && !rewrites {
		return history, err
	}
	// rev-list leaves out what the commits' own bases have, and with a rewrite, the old commits must go too.
	lacking, err := m.repo.RevList(ctx, []string{u.New}, m.have, "--objects", "--no-object-names")
	var replaced []string
	if err == nil && rewrites {
		replaced, err = m.repo.RevList(ctx, []string{u.Old}, []string{u.New}, "--objects", "--no-object-names", "--missing=allow-any")
	}
	isNew := map[string]bool{}
	for _, id := range lacking {
		isNew[id] = true
	}
	for _, id := range replaced {
		delete(isNew, id)
	}
	return slices.DeleteFunc(history, func(c git.Change) bool { return !isNew[c.New.ID] }), err
}
