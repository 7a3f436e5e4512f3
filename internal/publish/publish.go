package publish

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/gitwrite"
	"wikitool/internal/glob"
	"wikitool/internal/outgoing"
)

// Options describe a publish or an undo.
type Options struct {
	Where
	// Paths, from the root, are all that is committed. With none, the whole wiki is.
	Paths   []string
	Message string
	Token   string
	DryRun  bool
	// Ask, if set, puts a change that needs a token to a person.
	Ask func(*outgoing.Report) bool
}

// The statuses of a Result.
const (
	Published = "published"
	Nothing   = "nothing"
	Planned   = "planned"
	Refused   = "refused"
)

// Result is the outcome of a publish or an undo.
type Result struct {
	Status string `json:"status"`
	outgoing.Summary
	// Commit is the one pushed or, after a refusal, the one that stays here. It is otherwise nil.
	Commit *string `json:"commit"`
	// Incoming is set if there was nothing to send, and the checkout follows the remote.
	Incoming *Synced `json:"incoming,omitempty"`
	// HookMessage is the refusal of a hook, here or on the server.
	HookMessage string           `json:"hook_message,omitempty"`
	Report      *outgoing.Report `json:"-"`
}

func result(status string, report *outgoing.Report, commit string) *Result {
	r := &Result{Status: status, Summary: report.Summary(), Report: report}
	if commit != "" {
		r.Commit = &commit
	}
	return r
}

// job is one publish: where its commit comes from, and what has been approved.
type job struct {
	*session
	Options
	// stage proposes the commit, and commit makes it real and checks it out.
	stage  func(context.Context) (*outgoing.Staging, error)
	commit func(context.Context, *outgoing.Staging) error
	// made is the commit that this publish made, and strays are the files that a hook added to it.
	made   string
	strays []string
}

// Publish commits the wiki's edits, brings in the remote's commits and pushes, if the gates allow.
func Publish(ctx context.Context, o Options) (*Result, error) {
	return run(ctx, o, func(j *job) {
		j.stage = func(ctx context.Context) (*outgoing.Staging, error) {
			return outgoing.Stage(ctx, j.Draft, o.Paths, o.Message)
		}
		j.commit = j.commitStaged
	})
}

func run(ctx context.Context, o Options, setUp func(*job)) (*Result, error) {
	s, err := open(ctx, o.Where, outgoing.ToRemote, access(!o.DryRun))
	if err != nil {
		return nil, err
	}
	defer s.close()
	s.Intent = outgoing.Intent{Paths: o.Paths, Message: o.Message}
	j := &job{session: s, Options: o}
	setUp(j)
	if !o.DryRun {
		if err := Remember(s.Repo, s.AllowList); err != nil {
			return nil, err
		}
	}
	if refusal := outgoing.CheckRemote(s.Target.Remote, s.Target.URLs, s.AllowList.List, s.Target.Ref); refusal != nil {
		return result(Refused, refusal, ""), nil
	}
	if err := s.survey(ctx); err != nil {
		return nil, err
	}
	return j.run(ctx)
}

func (j *job) run(ctx context.Context) (*Result, error) {
	staging, err := j.stage(ctx)
	if err != nil {
		return nil, err
	}
	if idle, err := j.idle(ctx, staging); err != nil || idle {
		return j.nothing(ctx, err)
	}
	report, predicted, err := j.Judge(ctx, j.remote, staging, false)
	if err != nil {
		return nil, err
	}
	if !j.cleared(report) {
		return result(Refused, report, ""), nil
	}
	if predicted != "" {
		if _, err := j.checkMove(ctx, staging.Commit, predicted, refuseEdits, staging.Changes); err != nil {
			return nil, err
		}
	}
	if j.DryRun {
		if staging.Commit != staging.Head || predicted != "" {
			_, err = j.Repo.Output(ctx, "var", "GIT_COMMITTER_IDENT")
		}
		return result(Planned, report, ""), explainCommit(err)
	}
	local := staging.Head
	if staging.Commit != staging.Head {
		if err := j.commit(ctx, staging); err != nil {
			return nil, err
		}
		var asJudged bool
		if local, asJudged, err = j.committed(ctx, staging); err != nil {
			return nil, err
		} else if !asJudged {
			report = nil
		}
	}
	return j.deliver(ctx, local, report, predicted)
}

// idle reports whether there is nothing to send. It refuses work that sits on purged history.
func (j *job) idle(ctx context.Context, staging *outgoing.Staging) (bool, error) {
	fork, err := j.purged(ctx, staging.Head)
	switch {
	case err != nil:
		return false, err
	case fork != "" && staging.Commit != fork:
		return false, j.rewound(fork)
	case fork != "" || staging.Commit == "":
		return true, nil
	case staging.Head == "" && j.tip() != "":
		return false, fault.Failed("unrelated-history", "this branch has no commit yet, but the remote has").Then("Run `wikitool sync` first.")
	case !j.DryRun:
		if err := j.noteTip(ctx, j.tip()); err != nil {
			return false, err
		}
	}
	if staging.Commit != staging.Head || j.tip() == "" {
		return false, nil
	}
	return j.Repo.IsAncestor(ctx, staging.Head, j.tip())
}

// nothing ends a publish that has nothing to send. The checkout still follows the remote.
func (j *job) nothing(ctx context.Context, err error) (*Result, error) {
	if err != nil {
		return nil, err
	}
	res := result(Nothing, outgoing.EmptyReport(j.Target.Remote, j.Target.URLs, j.Target.Ref), "")
	head, err := j.Repo.Head(ctx)
	if err != nil || j.tip() == "" {
		return res, err
	}
	if head != j.tip() {
		if res.Incoming, err = j.describeMove(ctx, head, j.tip()); err != nil {
			return nil, err
		}
	}
	if j.DryRun {
		_, err := j.checkMove(ctx, head, j.tip(), refuseEdits, nil)
		return res, err
	}
	if err := j.move(ctx, head, j.tip(), refuseEdits); err != nil {
		return nil, err
	}
	return res, j.noteTip(ctx, j.tip())
}

// cleared reports whether the change may go, and asks a person if one is there.
func (j *job) cleared(report *outgoing.Report) bool {
	if len(j.strays) > 0 {
		report.Hold(outgoing.HookChange, "a commit hook added files that were not named: "+outgoing.NameAll(j.Repo, j.strays))
	}
	// Whoever asks to be asked sees the change first, whether or not a gate objects.
	canAsk := j.Ask != nil && !j.DryRun
	if !report.Refuses(j.Token) && (!canAsk || j.Token != "") {
		return true
	}
	if !canAsk || report.Verdict.Token == "" || !j.Ask(report) {
		return false
	}
	j.Token = report.Verdict.Token
	return true
}

// commitStaged commits the very tree that was judged, whatever the files hold by now.
func (j *job) commitStaged(ctx context.Context, staging *outgoing.Staging) error {
	if err := gitwrite.Adopt(ctx, j.Repo, j.Draft, staging.Head, staging.Tree); err != nil {
		return err
	}
	// A commit made meanwhile would be undone by one from the older index.
	if head, err := j.Repo.Head(ctx); err != nil || head != staging.Head {
		return cmp.Or[error](err, fault.Failed("branch-moved", "the branch moved during the publish").Then("Run the command again."))
	}
	return journalled(ctx, j.Repo, journal{Old: staging.Head}, func() error {
		pass := PassEnv + "=" + CommitPass(j.Repo, staging.Head, staging.Tree)
		return explainCommit(gitwrite.Commit(ctx, j.Repo, staging.Index.File, staging.Message, pass))
	})
}

func explainCommit(err error) error {
	failure, ok := errors.AsType[*git.Error](err)
	if !ok {
		return err
	}
	e := fault.Failed("commit-failed", "git could not commit: %s", failure.Stderr)
	if strings.Contains(failure.Stderr, "user.email") || strings.Contains(failure.Stderr, "empty ident") {
		return fault.Failed("no-identity", "git does not know who you are").
			Then("Run `git config --global user.name NAME` and `git config --global user.email ADDRESS`.")
	}
	return e.Then("Your edits are untouched. Mend what git or its hook reports, then run the command again.")
}

// committed returns the new commit, and whether it is what was judged: a hook may have changed it.
func (j *job) committed(ctx context.Context, staging *outgoing.Staging) (id string, asJudged bool, err error) {
	if id, err = j.Repo.Head(ctx); err != nil {
		return "", false, err
	}
	objects := j.Repo.Objects(ctx)
	defer objects.Close()
	c, err := objects.ReadCommit(id)
	if j.made = id; err == nil && c.Tree != staging.Tree && len(j.Paths) > 0 {
		var changes []git.Change
		changes, err = j.Repo.Diff(ctx, staging.Tree, c.Tree)
		for _, change := range changes {
			file, _ := j.Repo.FromRoot(change.New.Path)
			if !slices.ContainsFunc(j.Paths, func(named string) bool { return glob.Under(file, named) }) {
				j.strays = append(j.strays, change.New.Path)
			}
		}
	}
	return id, c.Tree == staging.Tree && strings.Join(c.Parents, " ") == staging.Head &&
		slices.Equal(strings.Fields(c.Message), strings.Fields(staging.Message)), err
}

// attempts is how many times a publish tries to win the race for the remote.
const attempts = 8

// deliver rebases and pushes the local commit. A nil report means that it must be judged first.
// Every attempt starts from the same local commit, so a token outlasts a lost race.
func (j *job) deliver(ctx context.Context, local string, report *outgoing.Report, predicted string) (*Result, error) {
	head := local
	for attempt := 1; ; attempt++ {
		var err error
		if report == nil {
			if report, predicted, err = j.Judge(ctx, j.remote, &outgoing.Staging{Head: local, Commit: local}, false); err != nil {
				return nil, err
			}
			if !j.cleared(report) {
				// Back on the commit that was judged, so that the token shown stays good.
				return result(Refused, report, local), j.move(ctx, head, local, refuseEdits)
			}
		}
		next := local
		if predicted != "" {
			if next, err = j.integrate(ctx, local, predicted); err != nil {
				return nil, err
			}
		}
		if err := j.move(ctx, head, next, refuseEdits); err != nil {
			return nil, err
		}
		if head = next; head == j.tip() {
			return j.nothing(ctx, nil)
		}
		err = j.push(ctx, report, head)
		if contended := errors.Is(err, gitwrite.ErrRace) || errors.Is(err, gitwrite.ErrLocked); !contended || attempt == attempts {
			return j.conclude(ctx, report, head, err)
		}
		select {
		case <-time.After(rand.N(time.Duration(attempt) * 150 * time.Millisecond)):
		case <-ctx.Done():
		}
		if err := j.survey(ctx); err != nil {
			return nil, err
		}
		if fork, err := j.purged(ctx, local); err != nil || fork != "" {
			return nil, cmp.Or(err, j.rewound(fork))
		}
		report = nil
	}
}

func (j *job) push(ctx context.Context, report *outgoing.Report, commit string) error {
	// A lease alone would allow a rewind, and a hook may have changed the remote's URL.
	if j.tip() != "" {
		if ok, err := j.Repo.IsAncestor(ctx, j.tip(), commit); err != nil || !ok {
			return cmp.Or(err, errors.New("the commit does not descend from the remote's"))
		}
	}
	if urls, err := j.Repo.PushURLs(ctx, j.Target.Remote); err != nil || !slices.Equal(urls, j.Target.URLs) {
		return cmp.Or(err, errors.New("the remote's URL changed during the publish"))
	}
	update := outgoing.Update{Ref: j.Target.Ref, Old: j.tip(), New: commit}
	if err := Record(ctx, j.Repo, report, j.Token != "", update); err != nil {
		return err
	}
	o := gitwrite.PushOptions{Remote: j.Target.Remote, Ref: update.Ref, Lease: update.Old, Commit: commit, Env: []string{PassEnv + "=" + Pass(j.Repo, update)}}
	if j.Token != "" {
		o.Option = PassOption(update)
	}
	return gitwrite.Push(ctx, j.Repo, o)
}

// conclude turns the outcome of the last push into a result.
func (j *job) conclude(ctx context.Context, report *outgoing.Report, commit string, err error) (*Result, error) {
	if failure, ok := errors.AsType[*git.Error](err); ok && strings.Contains(failure.Stderr, outgoing.RefusedMark) {
		r := result(Refused, report, commit)
		r.HookMessage = failure.Stderr
		return r, nil
	}
	if errors.Is(err, context.Canceled) {
		return nil, err
	} else if err != nil {
		step := "Mend the cause above"
		if errors.Is(err, gitwrite.ErrLocked) {
			step = "If no other push is under way, remove that lock file on the remote"
		}
		return nil, fault.Failed("push-failed", "the push to %s failed: %w", j.Target.Remote, err).
			Then("Your work is safe in the local commit %s. %s, then run `wikitool publish` again.", git.Short(commit), step)
	}
	// The work is out. What follows is bookkeeping, which the next fetch would also put right.
	if !j.Target.Tracked {
		_ = j.noteTip(ctx, commit)
	}
	if key := "branch." + j.Target.Branch; j.Settings.Get(key+".remote") == "" && gitwrite.SetConfig(ctx, j.Repo, key+".remote", j.Target.Remote) == nil {
		_ = gitwrite.SetConfig(ctx, j.Repo, key+".merge", j.Target.Ref)
	}
	r := result(Published, report, commit)
	r.Gates, r.Token = r.Gates[:0], ""
	r.Commits = slices.DeleteFunc(r.Commits, func(c outgoing.Commit) bool { return c.ID == j.made })
	return r, nil
}
