package wiki

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"wikitool/internal/config"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/git/replica"
	"wikitool/internal/text/relpath"
)

// Remote names a wiki in a repository, to be read with no checkout and no git program.
type Remote struct {
	// URL is an https, http or ssh URL, USER@HOST:PATH, or the path of a repository, bare or not.
	URL string
	// Branch is the repository's default one unless it is given.
	Branch string
	// Root is the wiki's folder in the repository, which is the top unless it is given.
	Root string
	// Token, or the file that holds it, is for https. The file is read again for each fetch.
	Token, TokenFile string
	// KeyFile holds a private key, for ssh. The server's own key must be in KnownHostsFile, which is ~/.ssh/known_hosts by default.
	KeyFile, KnownHostsFile string
}

// RemoteStatus says how current a wiki from [OpenRemote] is.
type RemoteStatus struct {
	// URL has no credentials in it.
	URL    string `json:"url"`
	Branch string `json:"branch"`
	// Commit is the one that answers come from.
	Commit string `json:"commit"`
	// StaleSince is nil if the last fetch found the branch at that commit. Otherwise it is the time of the first that failed, and Error says why the last did.
	StaleSince *time.Time `json:"stale_since"`
	Error      *Error     `json:"error"`
}

// follower keeps a wiki up with its repository.
type follower struct {
	replica *replica.Replica
	root    relpath.Repo
	// current is what calls are answered from. It is nil until the first fetch has ended, which closes started.
	current atomic.Pointer[served]
	started chan struct{}

	// fetching admits one fetch at a time, and guards the rest.
	fetching sync.Mutex
	// state is the repository's at the last fetch that reached it, and stateErr why that is not being served.
	state    git.State
	stateErr error
}

// served is the outcome of the fetches so far.
type served struct {
	// pinned is nil until a commit has been read, and err then says why.
	pinned *Wiki
	err    error
}

// OpenRemote returns a wiki that answers from one commit of a repository at a time. A remote repository
// is held in memory, and nothing is written to a disk. It has no commit until [Wiki.Fetch] or
// [Wiki.Follow] is called, and other calls wait for the first fetch to end.
//
// Code, skills and memories need a checkout, and fail with [ErrCodeNeedsCheckout].
func OpenRemote(r Remote) (*Wiki, error) {
	root := relpath.Wiki(".").Join(r.Root)
	if root.IsOutside() {
		return nil, fault.Usage(fault.CodeNoSuchRoot, "the folder %s is outside the repository", r.Root).Then("Give --root a path from its top.")
	}
	timeout, err := config.NetworkTimeoutOr(config.Default().Publish.NetworkTimeout)
	if err != nil {
		return nil, err
	}
	followed, err := replica.Open(replica.Options{
		URL: r.URL, Branch: r.Branch, Token: r.Token, TokenFile: r.TokenFile, KeyFile: r.KeyFile, KnownHostsFile: r.KnownHostsFile, Timeout: timeout,
	})
	if err != nil {
		return nil, err
	}
	return &Wiki{follower: &follower{replica: followed, root: relpath.Repo(root), started: make(chan struct{})}}, nil
}

// Pin returns a wiki that stays at the commit from which w answers now, so that several calls agree.
// A wiki that is not from [OpenRemote] has no such commit, and returns itself.
func (w *Wiki) Pin(ctx context.Context) (*Wiki, error) {
	if w.follower == nil {
		return w, nil
	}
	select {
	case <-w.follower.started:
	case <-ctx.Done():
		return nil, notReady("the first fetch has not ended", "Try again in a moment.")
	}
	current := w.follower.current.Load()
	if current.pinned == nil {
		cause := fault.From(current.err)
		return nil, notReady(cause.Message, cause.Hint)
	}
	return current.pinned, nil
}

func notReady(why, hint string) error {
	return fault.Failed(fault.CodeNotReady, "the wiki has not been read yet: %s", why).Then("%s", hint)
}

// IsReady reports whether the wiki can answer. Only one from [OpenRemote] ever cannot, until it has read a commit.
func (w *Wiki) IsReady() bool { return w.follower == nil || w.follower.pinned() != nil }

// RemoteStatus returns nil unless the wiki is from [OpenRemote], and is ready.
func (w *Wiki) RemoteStatus() *RemoteStatus {
	if w.follower != nil {
		w = w.follower.pinned()
	}
	if w == nil || w.remote == nil {
		return nil
	}
	return new(*w.remote)
}

// pinned returns nil before a commit has been read.
func (f *follower) pinned() *Wiki {
	if current := f.current.Load(); current != nil {
		return current.pinned
	}
	return nil
}

// Fetch brings a wiki from [OpenRemote] up to its branch. Calls go on meanwhile, and see the new commit
// only once all of it is read. After an error they are still answered from the last good commit.
func (w *Wiki) Fetch(ctx context.Context) error {
	f := w.follower
	if f == nil {
		return fault.Usage(fault.CodeUsage, "this wiki has no remote to follow").Then("Open it with OpenRemote.")
	}
	f.fetching.Lock()
	defer f.fetching.Unlock()
	began := time.Now()
	next, err := f.fetch(ctx)
	if next != nil {
		next = next.withOutcome(err, began)
	}
	if f.current.Swap(&served{pinned: next, err: err}) == nil {
		close(f.started)
	}
	return err
}

// fetch returns the wiki to answer from, also with an error. That is nil if there is none.
func (f *follower) fetch(ctx context.Context) (*Wiki, error) {
	last := f.pinned()
	state, err := f.replica.Update(ctx)
	if err != nil {
		return last, err
	}
	if state.Equal(f.state) {
		return last, f.stateErr
	}
	next, err := f.read(ctx, state, last)
	// What is wrong with a commit stays wrong, but a failure to read it may pass.
	if err == nil || fault.Is(err, fault.CodeBadCommit) {
		f.state = state
		f.stateErr = err
	}
	return cmp.Or(next, last), err
}

// withOutcome returns a pinned wiki like w, whose status tells of a fetch that began at a time.
func (w *Wiki) withOutcome(err error, began time.Time) *Wiki {
	status := *w.remote
	if err == nil {
		status.StaleSince = nil
		status.Error = nil
		w.loader.Confirm(began)
	} else {
		status.StaleSince = cmp.Or(status.StaleSince, new(began.UTC().Truncate(time.Millisecond)))
		status.Error = fault.From(err)
	}
	return &Wiki{loader: w.loader, pinnedConfig: w.pinnedConfig, kept: w.kept, remote: &status}
}

// Follow calls Fetch until ctx ends: at once, and then after each pause. It gives each outcome to
// report, which may be nil. It returns an error only if the wiki has never been ready, and trying again
// would not help, as with a wrong token.
func (w *Wiki) Follow(ctx context.Context, every time.Duration, report func(error)) error {
	// A server that starts before its network does should not then be idle for long.
	const longestWhileUnready = 5 * time.Second
	for {
		err := w.Fetch(ctx)
		switch {
		case ctx.Err() != nil:
			return nil
		case err != nil && fault.From(err).Usage && !w.IsReady():
			return err
		case report != nil:
			report(err)
		}
		pause := every
		if !w.IsReady() {
			pause = min(every, longestWhileUnready)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil
		}
	}
}
