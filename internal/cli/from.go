package cli

import (
	"cmp"
	"context"
	"os"
	"strings"
	"sync"
	"time"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/wiki"
)

// fromOptions name a repository to serve with no checkout. The commands `mcp serve` and `web` share them.
type fromOptions struct {
	url    optionalString
	remote wiki.Remote
	every  string
}

func (o *fromOptions) flags() []flag {
	return []flag{
		optionalFlag(&o.url, "from", "URL", "serve a repository with no checkout; --root is then a folder in it"),
		stringFlag(&o.remote.Branch, "branch", "NAME", "the branch to serve (the default branch by default)"),
		stringFlag(&o.every, "every", "TIME", "how often to fetch (60s by default)"),
		stringFlag(&o.remote.TokenFile, "from-token-file", "FILE", "a file with the token for an https URL; or set WIKITOOL_FROM_TOKEN"),
		stringFlag(&o.remote.KeyFile, "ssh-key", "FILE", "the private key for an ssh URL"),
		stringFlag(&o.remote.KnownHostsFile, "known-hosts", "FILE", "the keys that its server may show (~/.ssh/known_hosts by default)"),
	}
}

// followed is a wiki that a server keeps up with its repository.
type followed struct {
	*wiki.Wiki
	every time.Duration
}

// open returns nil if the server is to read a checkout.
func (o *fromOptions) open(c *call) (*followed, error) {
	if !o.url.given {
		if o.remote != (wiki.Remote{}) || o.every != "" {
			return nil, c.usageError("--branch, --every, --from-token-file, --ssh-key and --known-hosts go with --from")
		}
		return nil, nil
	}
	every, err := c.interval(cmp.Or(o.every, "60s"))
	if err != nil {
		return nil, err
	}
	remote := o.remote
	remote.URL = o.url.value
	remote.Root = c.rootFlag
	remote.Token = strings.TrimSpace(os.Getenv("WIKITOOL_FROM_TOKEN"))
	w, err := wiki.OpenRemote(remote)
	if err != nil {
		return nil, err
	}
	return &followed{Wiki: w, every: every}, nil
}

// whileFollowing runs a server, which calls start once it can take calls. If there is a wiki to
// follow, that begins then, and a fault in its set-up ends the server.
func whileFollowing(c *call, f *followed, serve func(ctx context.Context, start func()) error) error {
	if f == nil {
		return serve(c.ctx, func() {})
	}
	ctx, stop := context.WithCancel(c.ctx)
	var followErr error
	var following sync.WaitGroup
	err := serve(ctx, func() {
		following.Go(func() {
			followErr = f.Follow(ctx, f.every, f.logger(c))
			stop()
		})
	})
	stop()
	following.Wait()
	return cmp.Or(followErr, err)
}

// logger returns a function that tells of each new commit, and of each new failure once.
func (f *followed) logger(c *call) func(error) {
	var lastCommit, lastFailure string
	return func(err error) {
		status := f.RemoteStatus()
		if status != nil && (status.Commit != lastCommit || err == nil && lastFailure != "") {
			lastCommit = status.Commit
			c.warn("Serving commit %s of %s", git.Short(status.Commit), status.Branch)
		}
		failure := ""
		if err != nil {
			e := fault.From(err)
			failure = e.Code
			if e.Usage {
				failure = e.Message
			}
			if failure != lastFailure {
				c.warn("warning: %s. %s", e.Message, e.Hint)
			}
		}
		lastFailure = failure
	}
}
