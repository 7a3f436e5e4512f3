package outgoing

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"wikitool/gates"
	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/git/draft"
	"wikitool/internal/outgoing/secrets"
	"wikitool/internal/parallel"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/textdiff"
	"wikitool/internal/text/textfile"
)

// Checkout is a wiki in a work tree, with what is needed to measure a publish from it.
type Checkout struct {
	Meter
	Repo      *git.Repo
	Config    config.Config
	Settings  git.Settings
	Target    Target
	AllowList AllowList
	// Intent shapes the advice in errors.
	Intent Intent
}

// OpenCheckout finds the target and the allow-list, without the network. The remote may be "".
// The result must be closed.
func OpenCheckout(ctx context.Context, loader *corpus.Loader, repo *git.Repo, remote string, dir Direction) (*Checkout, error) {
	c := &Checkout{Meter: Meter{Loader: loader}, Repo: repo}
	var err error
	if c.Config, err = config.Load(repo.Root()); err == nil {
		err = lint.Validate(&c.Config)
	}
	// A sync may be just what brings in the repair.
	if err != nil && dir == ToRemote {
		return nil, err
	}
	if c.Settings, err = repo.Settings(ctx); err != nil {
		return nil, err
	}
	if c.Target, err = findTarget(ctx, repo, c.Settings, &c.Config, remote, dir); err != nil {
		return nil, err
	}
	if c.AllowList, err = LoadAllowList(ctx, repo); err != nil {
		return nil, err
	}
	c.Draft, err = draft.New(repo)
	return c, err
}

// Close removes the checkout's scratch space.
func (c *Checkout) Close() { c.Draft.Close() }

// IsLog returns the test for the files that are append-only here or on the remote.
func (c *Checkout) IsLog(ctx context.Context, remote Remote) (func(string) bool, error) {
	policy, _, err := Policy(ctx, c.Repo, remote)
	return isLog(c.Repo, c.Config, policy), err
}

// Judge measures a local commit on its way to the target. It also returns the
// tree that the commit gives there, or "" if the remote has not moved.
func (c *Checkout) Judge(ctx context.Context, remote Remote, s *Staging, review bool) (*Report, string, error) {
	req := Request{
		Name: c.Target.Remote, URLs: c.Target.URLs, AllowList: c.AllowList.List, Remote: remote, Hourly: true, Review: review,
	}
	if s.Commit != s.Head {
		req.Uncommitted = s.Commit
	}
	u := Update{Ref: c.Target.Ref, Old: remote.Tips[c.Target.Ref], New: s.Commit}
	if u.New != "" && u.Old != s.Head && u.Old != "" {
		isLog, err := c.IsLog(ctx, remote)
		if err == nil {
			u.Result, err = c.Predict(ctx, u.New, u.Old, isLog)
		}
		if err != nil {
			return nil, "", err
		}
	}
	if u.New != "" {
		req.Updates = []Update{u}
	}
	report, err := c.Measure(ctx, req)
	if err == nil {
		report.Merged = u.Result != ""
	}
	return report, u.Result, err
}

// FetchedAt returns when this clone last heard of the target, or the zero time.
func (c *Checkout) FetchedAt() time.Time {
	logs := filepath.Join(c.Repo.CommonDir, "logs")
	records := []string{filepath.Join(logs, c.Target.TrackingRef()), filepath.Join(logs, "refs", "remotes", c.Target.Remote, "HEAD")}
	// git also writes FETCH_HEAD when a fetch fails, or is from another remote.
	fetchHead := filepath.Join(c.Repo.GitDir, "FETCH_HEAD")
	fetched, _ := os.ReadFile(fetchHead) // there may be none
	for _, url := range c.Target.URLs {
		url = strings.TrimSuffix(strings.TrimRight(url[strings.LastIndexByte(url, '@')+1:], "/"), ".git")
		for line := range strings.Lines(string(fetched)) {
			if strings.Contains(line, "branch '"+c.Target.RemoteBranch()+"' of ") && strings.HasSuffix(line, url+"\n") {
				records = append(records, fetchHead)
			}
		}
	}
	var latest time.Time
	for _, name := range records {
		if info, err := os.Stat(name); err == nil && info.ModTime().After(latest) {
			latest = info.ModTime()
		}
	}
	return latest
}

// Review is a report with the text of every change.
type Review struct {
	Summary
	Diffs []Diff  `json:"diffs"`
	New   []Issue `json:"new_findings"`
	Fixed []Issue `json:"fixed_findings"`
	// Offline is true if the remote was taken as it was last fetched.
	Offline bool `json:"offline"`
	// Conflict is what a publish would fail with. The rest is then measured from where the two sides parted, and has no verdict.
	Conflict *fault.Error `json:"conflict"`
	Report   *Report      `json:"-"`
}

// Diff is the word-level change of one file.
type Diff struct {
	Path string `json:"path"`
	// Note says why there are no hunks, if there are none.
	Note  string          `json:"note,omitempty"`
	Hunks []textdiff.Hunk `json:"hunks"`
}

// Review measures what a publish of paths would send, and compares each file word by word.
func (c *Checkout) Review(ctx context.Context, remote Remote, paths []string) (*Review, error) {
	staging, err := Stage(ctx, c.Draft, paths, "")
	if err != nil {
		return nil, err
	}
	c.Intent.Paths = paths
	report, _, err := c.Judge(ctx, remote, staging, true)
	conflict, ok := errors.AsType[*fault.Error](err)
	if ok && conflict.Code == "conflict" {
		report, err = c.judgeApart(ctx, remote, staging)
	}
	if err != nil {
		return nil, err
	}
	r := &Review{Summary: report.Summary(), Conflict: conflict, Diffs: make([]Diff, len(report.Change.Files)), New: issues(report.New), Fixed: issues(report.Fixed), Report: report}
	objects := c.Draft.Repo.Objects(ctx)
	defer objects.Close()
	failures := make([]error, len(r.Diffs))
	err = parallel.For(ctx, len(r.Diffs), func(_, i int) { r.Diffs[i], failures[i] = diffOf(objects, report.Change.Files[i]) })
	return r, cmp.Or(append(failures, err)...)
}

// judgeApart measures the local side of a conflict. No token can stand for a change that is yet to be merged.
func (c *Checkout) judgeApart(ctx context.Context, remote Remote, s *Staging) (*Report, error) {
	base, err := c.Draft.Repo.MergeBase(ctx, s.Commit, remote.Tips[c.Target.Ref])
	if err != nil {
		return nil, err
	}
	remote.Tips = maps.Clone(remote.Tips)
	remote.Tips[c.Target.Ref] = base
	report, _, err := c.Judge(ctx, remote, s, true)
	if err == nil {
		report.Verdict = gates.Verdict{}
	}
	return report, err
}

func issues(findings []lint.Finding) []Issue {
	list := make([]Issue, len(findings))
	for i, f := range findings {
		list[i] = Issue{f.Rule, f.Severity, f.Path, f.Line, secrets.Mask(f.Message)}
	}
	return list
}

func diffOf(objects *git.Objects, f gates.File) (Diff, error) {
	d := Diff{Path: f.Path, Hunks: []textdiff.Hunk{}}
	var texts [2]string
	for i, v := range [...]gates.Version{f.Old, f.New} {
		if v.Mode == git.ModeGitlink {
			texts[i] = "submodule at " + v.Blob + "\n"
		}
		if v.Blob == "" || v.Mode == git.ModeGitlink {
			continue
		}
		data, err := objects.Read(v.Blob, maxWhole)
		if errors.Is(err, git.ErrTooLarge) {
			d.Note = "larger than 16 MiB, so not shown"
			return d, nil
		} else if err != nil {
			return d, err
		}
		file, err := textfile.Decode(data)
		if err != nil {
			d.Note = "a binary file"
			return d, nil
		}
		texts[i] = secrets.Mask(textfile.LF(file.Text))
	}
	if d.Hunks = textdiff.Words(texts[0], texts[1]); len(d.Hunks) == 0 {
		d.Note = "no change in the words: only the name, the mode, the encoding, the line ends or a masked credential"
		if texts[0] == "" {
			d.Note = "an empty file"
		}
	}
	return d, nil
}
