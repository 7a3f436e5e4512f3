// Package outgoing measures what a push would send, and hands that to the gates.
//
// [Measurer.Measure] takes the refs that are to move, and what the remote has. It finds
// the files, lines, credentials and lint errors that the remote lacks, fills in a
// [gates.Change], and returns a report with the gates' verdict. The git hooks call
// it directly. Publish and review come through a [Checkout], which first finds the
// remote and turns the edits on disk into a stand-in commit with [Stage].
//
// Nothing here changes a file or a repository, or uses the network.
package outgoing

import (
	"cmp"
	"context"
	"slices"

	"wikitool/gates"
	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/git/draft"
	"wikitool/internal/outgoing/report"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// Update is the move of one ref on the remote. An id is "" where the ref does not exist.
type Update struct {
	Ref git.Ref
	// For a new branch that publish puts on top of the default branch, Old is the tip of that one.
	Old git.ID
	New git.ID
	// Result, if set, is the tree that New gives once it is put on top of Old.
	// Then nothing of Old is discarded.
	Result git.ID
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
	Uncommitted git.ID
	// AlsoChecked are the folders, from the top, of other wikis whose gates the caller runs too.
	AlsoChecked []relpath.Repo
	// Hourly applies the limit on files an hour, which only a client can count.
	Hourly bool
	// Review also finds new warnings, and findings that the change fixes.
	Review bool
	// Config, if set, is applied in place of the remote's, to try settings out.
	Config *config.Config
	// Forecast also finds what CI will say of each branch that a pull request is to be made from.
	Forecast bool
	// StaysLocal is true for a commit, which sends nothing. A token then serves, approvers or not.
	StaysLocal bool
}

// Measurer measures pushes from one wiki.
type Measurer struct {
	Draft  *draft.Draft
	Loader *corpus.Loader
}

// measurement is the work on one request. Its methods each fill in a part of the report.
type measurement struct {
	Measurer
	Request
	// wholeRemote has every ref, even on a route that takes no notice of the other branches.
	wholeRemote Remote
	// repo is the draft's view of the repository.
	repo *git.Repo
	// cfg is the configuration on the remote's default branch, so that a change cannot loosen its own rules.
	cfg    config.Config
	route  route
	report *report.Report
	// have holds the commits that need not be sent. It starts as the remote's, and grows by each
	// update, so that a commit which is sent under two names counts once.
	have []git.ID
	// contents holds blobs that have been read, and scanned marks those whose credentials are in secrets.
	contents map[git.ID]*content
	scanned  map[git.ID]bool
	// contentsSize is the size of the texts in contents.
	contentsSize int
	// texts are those that wait to be weighed, and textsSize their size.
	texts     []changedText
	textsSize int
	// conflicts holds the paths that conflict when the push merges two of the remote's own branches.
	conflicts []relpath.Repo
	// mergedBlobs are what the wiki's own merge makes of those.
	mergedBlobs []git.ID
	secrets     []foundSecret
}

// CheckRemote runs the one gate that needs no network. It returns nil if the URLs may be pushed to, and else the refusal.
func CheckRemote(name string, urls []string, list *gates.AllowList, refs ...git.Ref) *report.Report {
	r := EmptyReport(name, urls, refs...)
	r.Policy.AllowList = list
	r.Verdict = gates.Evaluate(r.Change, r.Policy)
	// Only this gate's answer means anything, since nothing has been measured yet.
	r.Verdict.Trips = slices.DeleteFunc(r.Verdict.Trips, func(t gates.Trip) bool { return t.Gate != gates.Remote })
	if r.Verdict.Allows("") {
		return nil
	}
	return r
}

// EmptyReport returns a report that has only a destination.
func EmptyReport(name string, urls []string, refs ...git.Ref) *report.Report {
	r := &report.Report{Remote: name, Change: gates.Change{URLs: redacted(urls)}}
	for _, ref := range refs {
		r.Change.Refs = append(r.Change.Refs, gates.Ref{Name: string(ref)})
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

// Measure finds everything in the request that the remote lacks, and runs the gates on it.
func (measurer Measurer) Measure(ctx context.Context, req Request) (*report.Report, error) {
	rules, err := measurer.rulesFor(ctx, req)
	if err != nil {
		return nil, err
	}
	route := routeOf(req, rules)
	measured, err := measurer.measure(ctx, req, rules, route)
	if err != nil || route != proposing {
		return measured, err
	}
	if cannotAwaitReview(measured) {
		return measurer.measure(ctx, req, rules, direct)
	}
	if req.Forecast && !measured.Tripped(gates.Remote) {
		measured.Forecast, err = measurer.forecast(ctx, req)
	}
	return measured, err
}

func (measurer Measurer) measure(ctx context.Context, req Request, rules rules, route route) (*report.Report, error) {
	r := EmptyReport(req.Name, req.URLs)
	r.Change.Proposed = route == proposing
	r.Policy = rules.Policy()
	r.Policy.AllowList = req.AllowList
	r.Policy.Invalid = rules.invalid
	r.Policy.Signatures = rules.approvers.Required
	m := &measurement{
		Measurer:    measurer,
		Request:     req,
		wholeRemote: req.Remote,
		repo:        measurer.Draft.Repo,
		cfg:         rules.Config,
		route:       route,
		report:      r,
		contents:    map[git.ID]*content{},
		scanned:     map[git.ID]bool{},
	}
	if route == landing {
		m.Remote = req.Remote.onlyDefault()
		r.IgnoresOtherBranches = true
	}
	m.have = slices.Clone(m.Remote.Have)
	for _, u := range defaultBranchFirst(req.Updates, req.Remote.Default()) {
		// A pull request's branch may start from any other, since it is judged as a whole when it lands.
		isJudgedAlone := r.Policy.Signatures && !r.Policy.PullRequests && u.Ref.IsBranch()
		if isJudgedAlone {
			m.have = m.knownTo(u.Ref)
			r.IgnoresOtherBranches = true
		}
		if err := m.measureUpdate(ctx, u); err != nil {
			return nil, err
		}
		// The other refs of such a push bring only what no branch has.
		if route == landing || isJudgedAlone {
			m.have = append(m.have, req.Remote.Have...)
		}
	}
	if err := m.weighTexts(ctx); err != nil {
		return nil, err
	}
	if err := m.reportSecrets(ctx); err != nil {
		return nil, err
	}
	if err := m.findOtherWikis(ctx); err != nil {
		return nil, err
	}
	if err := m.findApprovals(ctx, rules); err != nil {
		return nil, err
	}
	if req.Hourly && len(r.Change.Files) > 0 {
		recent, err := recentFiles(ctx, m.repo, req.Remote.Have)
		if err != nil {
			return nil, err
		}
		r.Change.Recent = recent
	}
	r.Verdict = gates.Evaluate(r.Change, r.Policy)
	r.LintSettingsDiffer = len(r.Change.Errors) > 0 && m.lintsOtherwiseHere()
	r.MaskNames()
	return r, nil
}

// defaultBranchFirst sorts updates by their refs, which puts branches before tags.
// A commit that several refs bring is measured with the first of them.
func defaultBranchFirst(updates []Update, defaultBranch git.Ref) []Update {
	key := func(u Update) git.Ref {
		if u.Ref == defaultBranch {
			return ""
		}
		return u.Ref
	}
	return slices.SortedFunc(slices.Values(updates), func(a, b Update) int { return cmp.Compare(key(a), key(b)) })
}

// measureUpdate measures the move of one ref.
func (m *measurement) measureUpdate(ctx context.Context, u Update) error {
	ref := gates.Ref{Name: string(u.Ref), Default: u.Ref == m.Remote.Default(), Deleted: u.New == ""}
	if ref.Deleted {
		ref.Discarded = []string{string(u.Old)}
		m.report.Change.Refs = append(m.report.Change.Refs, ref)
		return nil
	}
	if u.Old == "" || m.Remote.Tips[u.Ref] == "" {
		m.scanName(gates.RefName, string(u.Ref), "")
	}
	tip, err := m.peel(ctx, u.New)
	if err != nil {
		return err
	}
	u.New = tip.ID
	rewritesBranch := false
	switch {
	case u.Old == "":
	case !u.Ref.IsBranch():
		// A tag does not advance. It is replaced, and measured as a new one.
		ref.Discarded = []string{string(u.Old)}
		u.Old = ""
	case u.Result == "":
		discarded, err := m.repo.Commits(ctx, git.Between(u.New, u.Old))
		if err != nil {
			return err
		}
		for _, id := range discarded {
			ref.Discarded = append(ref.Discarded, string(id))
		}
		rewritesBranch = len(discarded) > 0
	}
	m.report.Change.Refs = append(m.report.Change.Refs, ref)
	if tip.Type != git.CommitObject {
		return m.measureBareObject(ctx, u.Ref, tip)
	}
	firstFile := len(m.report.Change.Files)
	if err := m.measureCommits(ctx, u, rewritesBranch); err != nil {
		return err
	}
	return m.protectedInResult(ctx, u, firstFile)
}

// measureBareObject measures a tree or a blob that a tag points at. The tag sends it as a commit would.
func (m *measurement) measureBareObject(ctx context.Context, tag git.Ref, object git.Object) error {
	// A blob has no path, so the tag's name stands in for one.
	name := m.repo.RepoPath(relpath.Wiki(tag))
	changes := []git.Change{{Old: git.Entry{Path: name}, New: git.Entry{Path: name, Mode: git.ModeFile, ID: object.ID}}}
	if object.Type == git.TreeObject {
		var err error
		changes, err = m.repo.Diff(ctx, "", object.ID)
		if err != nil {
			return err
		}
	}
	_, err := m.measureFiles(ctx, changes, nil)
	return err
}

// peel follows tags to what they point at, and scans their messages and names for credentials.
func (m *measurement) peel(ctx context.Context, id git.ID) (git.Object, error) {
	for {
		objects, err := m.repo.InspectIDs(ctx, []git.ID{id})
		if err != nil {
			return git.Object{}, err
		}
		object := objects[0]
		if object.ID == "" {
			return object, fault.Failed(fault.CodeGit, "git has no object %s", id).Then("Run `git fsck`.")
		}
		if object.Type != git.TagObject {
			return object, nil
		}
		tag, err := m.repo.ReadTag(ctx, id)
		if err != nil {
			return git.Object{}, err
		}
		m.scanMessage(id, tag.Message)
		m.scanName(gates.RefName, tag.Name, "")
		m.scanName(gates.AuthorName, tag.Tagger, id)
		id = tag.Target
	}
}
