package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wikitool/internal/text/relpath"
)

// Shallow reports whether the clone lacks older history.
func (r *Repo) Shallow() bool {
	return len(r.ShallowCommits()) > 0
}

// ShallowCommits returns the commits whose parents a shallow clone lacks.
func (r *Repo) ShallowCommits() []ID {
	if r.fixed != nil {
		return r.fixed.Shallow
	}
	listed, _ := os.ReadFile(filepath.Join(r.CommonDir, "shallow")) // a whole clone has no such file
	return parseIDs(string(listed))
}

// AheadBehind counts the commits that only HEAD has, and that only its upstream has.
// Both are 0 if there is no upstream.
func (r *Repo) AheadBehind(ctx context.Context) (ahead, behind int, err error) {
	out, err := r.Output(ctx, "rev-list", "--count", "--left-right", "HEAD...@{upstream}", "--")
	if Exited(err, 128) {
		return 0, 0, nil
	} else if err == nil {
		_, err = fmt.Sscan(out, &ahead, &behind)
	}
	return ahead, behind, err
}

// IsAncestor reports whether commit descends from, or is, ancestor.
func (r *Repo) IsAncestor(ctx context.Context, ancestor, commit ID) (bool, error) {
	if r.fixed != nil {
		return r.isAncestorFixed(ctx, ancestor, commit)
	}
	_, err := r.Output(ctx, "merge-base", "--is-ancestor", string(ancestor), string(commit))
	if Exited(err, 1) {
		return false, nil
	}
	return err == nil, err
}

// IsKnownParent answers the commonest question about ancestry with no new process. It is false without
// a session, so only true proves anything.
func (r *Repo) IsKnownParent(ctx context.Context, parent, commit ID) bool {
	if !r.canLookUpInSession(ctx) {
		return false
	}
	info, err := r.ReadCommit(ctx, commit)
	return err == nil && slices.Contains(info.Parents, parent)
}

// MergeBase returns the best common ancestor of two commits, or "".
func (r *Repo) MergeBase(ctx context.Context, a, b ID) (ID, error) {
	out, err := r.Optional(ctx, "merge-base", string(a), string(b))
	return ID(out), err
}

// Independent drops the commits that another of them descends from, and sorts the rest.
func (r *Repo) Independent(ctx context.Context, commits []ID) ([]ID, error) {
	commits = slices.Compact(slices.Sorted(slices.Values(commits)))
	if len(commits) < 2 {
		return commits, nil
	}
	if r.fixed != nil {
		return r.independentFixed(ctx, commits)
	}
	args := append([]string{"merge-base", "--independent"}, asWords(commits)...)
	out, err := r.Output(ctx, args...)
	return slices.Sorted(slices.Values(parseIDs(out))), err
}

// MoveToFront returns the commits with one of them first, if it is among them.
func MoveToFront(commits []ID, first ID) []ID {
	i := slices.Index(commits, first)
	if i <= 0 {
		return commits
	}
	return slices.Concat(commits[i:i+1], commits[:i], commits[i+1:])
}

// Range is what some objects reach and others do not.
type Range struct {
	Include []ID
	Exclude []ID
}

// Between returns the range of what one commit reaches and another does not.
func Between(exclude, include ID) Range {
	return Range{Include: []ID{include}, Exclude: []ID{exclude}}
}

// Input returns the range in the form that git's commands read with --stdin.
func (span Range) Input() string {
	var input strings.Builder
	for _, id := range span.Include {
		fmt.Fprintf(&input, "%s\n", id)
	}
	for _, id := range span.Exclude {
		fmt.Fprintf(&input, "^%s\n", id)
	}
	return input.String()
}

func (r *Repo) revList(ctx context.Context, span Range, flags ...string) ([]ID, error) {
	out, err := r.Run(ctx, Command{Args: slices.Concat([]string{"rev-list"}, flags, []string{"--stdin"}), Stdin: span.Input()})
	return parseIDs(out), err
}

// Commits lists the commits of a range, each after its parents.
func (r *Repo) Commits(ctx context.Context, span Range) ([]ID, error) {
	span.Include = slices.DeleteFunc(slices.Clone(span.Include), func(id ID) bool { return slices.Contains(span.Exclude, id) })
	isFastForward := len(span.Include) == 1 && len(span.Exclude) == 1 && r.IsKnownParent(ctx, span.Include[0], span.Exclude[0])
	if len(span.Include) == 0 || isFastForward {
		return nil, nil
	}
	return r.revList(ctx, span, "--topo-order", "--reverse")
}

// Steps lists the commits of a range that lie on its line of first parents, newest first.
// With files, it lists only those that change one of them.
func (r *Repo) Steps(ctx context.Context, span Range, files ...relpath.Repo) ([]ID, error) {
	args := []string{"rev-list", "--first-parent", "--stdin", "--"}
	for _, file := range files {
		args = append(args, Literal(file))
	}
	out, err := r.Run(ctx, Command{Args: args, Stdin: span.Input()})
	return parseIDs(out), err
}

// CommitsAndBases is like Commits. It also returns the excluded commits that are parents of those.
func (r *Repo) CommitsAndBases(ctx context.Context, span Range) (commits, bases []ID, err error) {
	lines, err := r.revList(ctx, span, "--boundary", "--topo-order", "--reverse")
	for _, line := range lines {
		if line[0] == '-' {
			bases = append(bases, line[1:])
		} else {
			commits = append(commits, line)
		}
	}
	return commits, bases, err
}

// Objects lists the commits, trees and blobs of a range. It fails if one is missing.
func (r *Repo) Objects(ctx context.Context, span Range) ([]ID, error) {
	return r.revList(ctx, span, "--objects", "--no-object-names")
}

// PresentObjects is like Objects, but leaves out those that are missing.
func (r *Repo) PresentObjects(ctx context.Context, span Range) ([]ID, error) {
	return r.revList(ctx, span, "--objects", "--no-object-names", "--missing=allow-any")
}

// LastChanged returns the time of the newest commit behind a given one that changed a file, or the zero time.
func (r *Repo) LastChanged(ctx context.Context, commit ID, file relpath.Repo) (time.Time, error) {
	out, err := r.Output(ctx, "rev-list", "--max-count=1", "--no-commit-header", "--format=%cI", string(commit), "--", Literal(file))
	if err != nil || out == "" {
		return time.Time{}, err
	}
	return time.Parse(time.RFC3339, out)
}

// LastChangesToWiki lists, newest first, that many of the steps of a branch that changed the wiki. A merge
// is one step. A commit with no parent here is none.
func (r *Repo) LastChangesToWiki(ctx context.Context, tip ID, count int) ([]ID, error) {
	out, err := r.Output(ctx, "rev-list", "--first-parent", "--min-parents=1", fmt.Sprint("--max-count=", count), string(tip), "--", Literal(r.Prefix))
	return parseIDs(out), err
}

// Subject returns the first paragraph of a commit's message, on one line.
func (r *Repo) Subject(ctx context.Context, commit ID) (string, error) {
	return r.Output(ctx, "rev-list", "--max-count=1", "--no-commit-header", "--format=%s", string(commit), "--")
}

// HasAllUnder reports whether the repository has every object that ids reach.
// It takes that for granted of the commits in complete, if they still exist.
func (r *Repo) HasAllUnder(ctx context.Context, ids, complete []ID) bool {
	existing, _ := r.PresentCommits(ctx, complete) // without them, the walk is only longer
	_, err := r.revList(ctx, Range{Include: ids, Exclude: existing}, "--objects", "--quiet")
	return err == nil
}
