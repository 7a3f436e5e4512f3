package git

import (
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	"wikitool/internal/fault"
)

// Store reads objects without the git program. It is safe for concurrent use.
type Store interface {
	// Read hands an object to take, which must not use the store. For a missing one, the object is zero.
	Read(id ID, take func(object Object, content io.Reader) error) error
}

// State is a repository at one moment.
type State struct {
	Store Store
	// URL is the repository's own, without credentials.
	URL string
	// Head is the commit to read, and Branch the branch that it is on, or "".
	Head   ID
	Branch string
	Refs   map[Ref]ID
	// Shallow lists the commits whose parents the store lacks.
	Shallow []ID
}

// Equal reports whether two states give the same answers.
func (s State) Equal(other State) bool {
	return s.Store == other.Store && s.Head == other.Head && s.Branch == other.Branch &&
		maps.Equal(s.Refs, other.Refs) && slices.Equal(s.Shallow, other.Shallow)
}

// fixed is what a Repo has in place of the git program.
type fixed struct {
	State
	past *past
}

// Fixed returns a repository that stays in one state for good. It has no work tree and no folder, and
// starts no process: a method that needs one of those fails with fault.CodeNeedsCheckout.
func Fixed(state State) *Repo {
	return &Repo{Bare: true, fixed: &fixed{State: state, past: newPast()}}
}

// Next returns a fixed repository in a later state than r. It starts with what r has learnt of the
// history, unless that has been rewritten, which it also reports.
func (r *Repo) Next(ctx context.Context, state State) (next *Repo, isRewritten bool, err error) {
	next = Fixed(state)
	next.Prefix = r.Prefix
	if slices.Equal(state.Shallow, r.fixed.Shallow) {
		next.fixed.past = r.fixed.past
	}
	descends, err := next.IsAncestor(ctx, r.fixed.Head, state.Head)
	if !descends {
		next.fixed.past = newPast()
	}
	return next, !descends, err
}

// IsFixed reports whether r is from Fixed. It may be nil.
func (r *Repo) IsFixed() bool { return r != nil && r.fixed != nil }

// NeedsCheckout returns the error for something that a fixed repository cannot do.
func NeedsCheckout(what string) error {
	return fault.Usage(fault.CodeNeedsCheckout, "%s needs a checkout, and this server reads the repository without one", what).
		Then("Clone the repository, and run wikitool there without --from.")
}

// storedObjects answers for a fixed repository what `git cat-file` does for another.
type storedObjects struct{ repo *Repo }

func (storedObjects) close() {}

func (s storedObjects) ask(ctx context.Context, _ request, names []string, take answerFunc) error {
	for i, name := range names {
		if err := ctx.Err(); err != nil {
			return err
		}
		id, err := s.repo.resolveFixed(ctx, name)
		switch {
		case err != nil:
		case id == "":
			err = take(i, Object{}, strings.NewReader(""))
		case id == emptySHA1Tree:
			err = take(i, Object{ID: id, Type: TreeObject}, strings.NewReader(""))
		default:
			err = s.repo.fixed.Store.Read(id, func(object Object, content io.Reader) error { return take(i, object, content) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// emptySHA1Tree is known to git even where no repository has stored it.
const emptySHA1Tree ID = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
