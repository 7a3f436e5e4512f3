package replica

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/go-git/go-billy/v5/memfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"
	"github.com/go-git/go-git/v5/plumbing/transport"

	"wikitool/internal/git"
)

// remote is a repository on a server, with a clone of it in memory.
//
// It speaks to go-git's transports rather than through its Fetch. So the network is never waited for
// while the store is locked, and no code that can push or write a work tree is linked.
type remote struct {
	name      string
	endpoint  *transport.Endpoint
	transport transport.Transport
	login     login
	timeout   time.Duration
	// clone is nil before the first fetch.
	clone *clone
}

// clone is a store with the packs that have been added to it.
type clone struct {
	store *store
	// tips are the commits that were last asked for.
	tips []git.ID
	// firstSize is that of the first pack, and laterSize that of all the others.
	firstSize, laterSize, packs int
}

// isWorn reports whether it is time to clone anew. Each later pack has whole copies of the files and
// folders that changed, where a new clone has deltas, and nothing of a rewritten branch.
func (c *clone) isWorn() bool {
	const mostPacks, leastWaste = 200, 1 << 20
	return c.packs >= mostPacks || c.laterSize > max(c.firstSize/2, leastWaste)
}

func (c *clone) add(pack []byte) error {
	if c.packs == 0 {
		c.firstSize = len(pack)
	} else {
		c.laterSize += len(pack)
	}
	c.packs++
	return c.store.addPack(pack)
}

func (r *remote) update(ctx context.Context, choose func(listing) (git.State, error)) (git.State, error) {
	auth, secrets, err := r.login()
	if err != nil {
		return git.State{}, err
	}
	call, end := context.WithCancelCause(ctx)
	defer end(nil)
	silence := time.AfterFunc(r.timeout, func() { end(fmt.Errorf("it has sent nothing for %v", r.timeout)) })
	defer silence.Stop()
	f := &fetch{remote: r, heard: func() { silence.Reset(r.timeout) }}
	err = f.run(call, auth, choose)
	if ctx.Err() != nil {
		return git.State{}, ctx.Err()
	}
	if err != nil {
		return git.State{}, r.explain(errors.Join(context.Cause(call), err), secrets)
	}
	if f.pack != nil {
		if err := f.into.add(f.pack); err != nil {
			r.clone = nil
			return git.State{}, r.explain(fmt.Errorf("it has sent a damaged pack: %w", err), secrets)
		}
	}
	r.clone = f.into
	r.clone.tips = f.tips
	f.state.Store = r.clone.store
	return f.state, nil
}

// fetch is one conversation with the server.
type fetch struct {
	*remote
	// heard is called whenever the server has sent something.
	heard func()

	state git.State
	tips  []git.ID
	// pack is nil if the clone has all that is needed.
	pack []byte
	into *clone
}

func (f *fetch) run(ctx context.Context, auth transport.AuthMethod, choose func(listing) (git.State, error)) error {
	session, err := f.connect(ctx, auth)
	if err != nil {
		return err
	}
	advertised, err := session.AdvertisedReferencesContext(ctx)
	if err != nil {
		return err
	}
	f.heard()
	refs, err := listingOf(advertised)
	if err != nil {
		return err
	}
	f.state, err = choose(refs)
	if err != nil {
		return err
	}
	f.tips = []git.ID{f.state.Head}
	if tip := f.state.Refs[defaultTip]; tip != "" && tip != f.state.Head {
		f.tips = append(f.tips, tip)
	}
	f.into = f.clone
	isMissing := func(id git.ID) bool { return f.into == nil || !f.into.store.has(id) }
	if !slices.ContainsFunc(f.tips, isMissing) {
		return nil
	}
	if f.into == nil || f.into.isWorn() {
		f.into = &clone{store: newStore(memfs.New())}
	}
	return f.download(ctx, session, advertised.Capabilities)
}

// connect returns a session that is closed when ctx ends. Over SSH go-git heeds no context, and only that stops a read.
func (f *fetch) connect(ctx context.Context, auth transport.AuthMethod) (transport.UploadPackSession, error) {
	type outcome struct {
		session transport.UploadPackSession
		err     error
	}
	done := make(chan outcome, 1)
	// go-git writes a redirect's target into the endpoint. The next fetch must not start there, since it would bring the token.
	endpoint := *f.endpoint
	go func() {
		session, err := f.transport.NewUploadPackSession(&endpoint, auth)
		if err == nil {
			context.AfterFunc(ctx, func() { _ = session.Close() }) // all that matters has been read, or has failed
		}
		done <- outcome{session: session, err: err}
	}()
	select {
	case o := <-done:
		return o.session, o.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func listingOf(advertised *packp.AdvRefs) (listing, error) {
	refs, err := advertised.AllReferences()
	found := listing{refs: map[git.Ref]git.ID{}, shallow: idsOf(advertised.Shallows)}
	for _, ref := range refs {
		found.add(ref)
	}
	// With the commit of each tag, no tag needs fetching.
	for name, commit := range advertised.Peeled {
		found.refs[git.Ref(name)] = git.ID(commit.String())
	}
	return found, err
}

func (f *fetch) download(ctx context.Context, session transport.UploadPackSession, offered *capability.List) error {
	request := packp.NewUploadPackRequestFromCapabilities(offered)
	for _, id := range f.tips {
		if !f.into.store.has(id) {
			request.Wants = append(request.Wants, plumbing.NewHash(string(id)))
		}
	}
	for _, id := range f.into.tips {
		request.Haves = append(request.Haves, plumbing.NewHash(string(id)))
	}
	response, err := session.UploadPack(ctx, request)
	if err != nil {
		return err
	}
	var pack io.Reader = watchedReader{Reader: response, heard: f.heard}
	if request.Capabilities.Supports(capability.Sideband64k) {
		pack = sideband.NewDemuxer(sideband.Sideband64k, pack)
	} else if request.Capabilities.Supports(capability.Sideband) {
		pack = sideband.NewDemuxer(sideband.Sideband, pack)
	}
	f.pack, err = io.ReadAll(pack)
	_ = response.Close() // the pack has a checksum of its own
	return err
}

type watchedReader struct {
	io.Reader
	heard func()
}

func (w watchedReader) Read(p []byte) (int, error) {
	defer w.heard()
	return w.Reader.Read(p)
}
