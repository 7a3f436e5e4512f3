// Package gitwrite owns every git command that changes a repository or reaches a remote.
//
// Each function runs one such command on a [git.Repo], and decides nothing: the
// gates and the locks are its callers' business. It is apart from package git so
// that code which only reads cannot import it.
package gitwrite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"wikitool/internal/git"
	"wikitool/internal/text/plain"
)

// Address says where to reach a remote: by its name, or else at exactly one URL.
type Address struct {
	// Name, if set, brings the remote's own settings with it.
	Name string
	URL  string
}

// resolve returns the word for git's command line. git would rewrite a URL a
// second time, so a made-up name is rewritten to it instead. That also keeps
// credentials out of the list of processes.
func (a Address) resolve(repo *git.Repo) (*git.Repo, string) {
	if a.Name != "" {
		return repo, a.Name
	}
	const alias = "wikitool-exact-url:"
	n, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	i := strconv.Itoa(n)
	return repo.WithEnv("GIT_CONFIG_COUNT="+strconv.Itoa(n+1), "GIT_CONFIG_KEY_"+i+"=url."+a.URL+".insteadOf", "GIT_CONFIG_VALUE_"+i+"="+alias), alias
}

// List returns a remote's branches and tags, and the ref that its HEAD names.
func List(ctx context.Context, repo *git.Repo, a Address) (tips map[git.Ref]git.ID, head git.Ref, err error) {
	repo, where := a.resolve(repo)
	out, err := repo.Output(ctx, "ls-remote", "--symref", "--", where, "HEAD", "refs/heads/*", "refs/tags/*")
	tips = map[git.Ref]git.ID{}
	for line := range strings.SplitSeq(out, "\n") {
		id, name, _ := strings.Cut(line, "\t")
		if target, ok := strings.CutPrefix(id, "ref: "); ok {
			if name == "HEAD" {
				head = git.Ref(target)
			}
			continue
		}
		ref := git.Ref(name)
		isPeeledTag := strings.HasSuffix(name, "^{}")
		if (ref.IsBranch() || ref.IsIn(git.Tags)) && !isPeeledTag {
			tips[ref] = git.ID(id)
		}
	}
	return tips, head, err
}

// Find returns the ids of those of some refs that a remote has.
func Find(ctx context.Context, repo *git.Repo, a Address, refs []git.Ref) (map[git.Ref]git.ID, error) {
	repo, where := a.resolve(repo)
	args := []string{"ls-remote", "--", where}
	for _, ref := range refs {
		args = append(args, string(ref))
	}
	out, err := repo.Output(ctx, args...)
	tips := map[git.Ref]git.ID{}
	for line := range strings.SplitSeq(out, "\n") {
		id, name, _ := strings.Cut(line, "\t")
		if slices.Contains(refs, git.Ref(name)) {
			tips[git.Ref(name)] = git.ID(id)
		}
	}
	return tips, err
}

// Fetch brings in the commits of refs, and moves no local ref.
func Fetch(ctx context.Context, repo *git.Repo, a Address, refs []git.Ref) error {
	return fetch(ctx, repo, a, refs)
}

// Refetch is like Fetch, but asks for all that the refs reach, whatever the repository seems to have.
func Refetch(ctx context.Context, repo *git.Repo, a Address, refs []git.Ref) error {
	return fetch(ctx, repo, a, refs, "--refetch")
}

func fetch(ctx context.Context, repo *git.Repo, a Address, refs []git.Ref, flags ...string) error {
	repo, where := a.resolve(repo)
	// Nobody sees the progress meter, but it shows that the remote is alive.
	args := []string{"fetch", "--progress", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc", "--refmap=", "--stdin"}
	var input strings.Builder
	for _, ref := range refs {
		fmt.Fprintln(&input, ref)
	}
	_, err := repo.Run(ctx, git.Command{Args: slices.Concat(args, flags, []string{"--", where}), Stdin: input.String()})
	return err
}

// Download puts the files of a repository's default branch in the new folder
// dir. None of the repository's own hooks, filters or submodules is run.
func Download(ctx context.Context, url, dir string, attended bool, timeout time.Duration) error {
	repo := git.At("").WithEnv("GIT_LFS_SKIP_SMUDGE=1").WithTimeout(timeout)
	if !attended {
		repo = repo.Unattended()
	}
	_, err := repo.Output(ctx, "-c", "core.hooksPath="+os.DevNull, "-c", "protocol.ext.allow=never", "clone", "--progress", "--depth=1", "--no-recurse-submodules", "--", url, dir)
	return err
}

// PushOptions describe the push of one commit.
type PushOptions struct {
	Remote string
	Ref    git.Ref
	// Lease is the commit that the ref must be at, or "" if it must not exist.
	Lease  git.ID
	Commit git.ID
	Env    []string
	// Options are push options that the server must take, and Pass is one that goes only if it takes any.
	Options []string
	Pass    string
}

// Rejection is a push that the remote answered, and did not take.
type Rejection struct {
	Cause *git.Error
	// Contended is true if the reason may be another push. git words a lost race
	// as it does a stale lock or a clash of names, so only the ref's new tip proves one.
	Contended bool
	// Locked is true if the ref's lock was taken: by another push, or by one that died.
	Locked bool
}

func (r *Rejection) Error() string {
	if r.Locked {
		return "the branch is locked on the remote\n" + r.Cause.Error()
	}
	return r.Cause.Error()
}

func (r *Rejection) Unwrap() error { return r.Cause }

// Push sends exactly one commit, and nothing that configuration would add. It returns what the server had to say.
// The caller must know that the commit descends from the lease.
func Push(ctx context.Context, repo *git.Repo, o PushOptions) (serverLines []string, err error) {
	args := []string{"push", "--porcelain", "--progress", "--verify", "--no-follow-tags", "--recurse-submodules=no", "--force-with-lease=" + string(o.Ref) + ":" + string(o.Lease)}
	for _, option := range o.Options {
		args = append(args, "--push-option="+option)
	}
	if o.Pass != "" {
		args = append(args, "--push-option="+o.Pass)
	}
	var messages strings.Builder
	out, err := repo.Run(ctx, git.Command{Args: append(args, "--", o.Remote, string(o.Commit)+":"+string(o.Ref)), Env: o.Env, Stderr: &messages})
	failure, ok := errors.AsType[*git.Error](err)
	switch {
	case !ok:
		return linesFromServer(messages.String()), err
	case !strings.Contains(failure.Stderr, "does not support push options"):
		return nil, explainPush(failure, out)
	case len(o.Options) > 0 || o.Pass == "":
		return nil, ErrNoPushOptions
	}
	o.Pass = ""
	return Push(ctx, repo, o)
}

// ErrNoPushOptions means that a push was not even tried, because of its options.
var ErrNoPushOptions = errors.New("the server takes no push options")

// linesFromServer picks out of git's messages those that it has passed on.
func linesFromServer(messages string) []string {
	var lines []string
	for line := range strings.Lines(plain.Redact(git.WithoutProgress(messages))) {
		if text, ok := strings.CutPrefix(line, "remote:"); ok {
			lines = append(lines, strings.TrimSpace(text))
		}
	}
	return lines
}

// explainPush adds to a failure what git has printed about each ref, and finds out whether the remote has rejected it.
func explainPush(failure *git.Error, out string) error {
	rejected := false
	for line := range strings.Lines(git.WithoutProgress(out)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if fields[0] == "!" {
			reason := fields[len(fields)-1]
			// A "remote failure" is a remote that never said what became of the ref.
			rejected = strings.Contains(reason, "rejected]")
			failure.Stderr += "\n" + reason
		} else if len(fields) == 1 && fields[0] != "Done" && !strings.HasPrefix(line, "To ") {
			failure.Stderr += "\n" + plain.Redact(fields[0]) // what the user's own hook printed
		}
	}
	if !rejected {
		return failure
	}
	mentions := func(signs ...string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(failure.Stderr, sign) })
	}
	locked := mentions(".lock': File exists", "cannot lock references")
	contended := mentions("(stale info)", "(fetch first)", "(non-fast-forward)", "cannot lock ref", "incorrect old value", "(failed to update ref)", "reference already exists")
	return &Rejection{Cause: failure, Contended: contended || locked, Locked: locked}
}
