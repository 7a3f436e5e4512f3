package review

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"wikitool/internal/corpus"
	"wikitool/internal/outgoing"
)

// AsLastFetched reviews all the edits in the wiki at root, against the remote as it was last fetched.
// It also returns the time of that fetch, or the zero time.
func AsLastFetched(ctx context.Context, root string) (*Review, time.Time, error) {
	loader, err := corpus.OpenInGit(ctx, root, corpus.Options{})
	if err != nil {
		return nil, time.Time{}, err
	}
	checkout, err := outgoing.OpenCheckout(ctx, loader, loader.Repo(), "", outgoing.ToRemote)
	if err != nil {
		return nil, time.Time{}, err
	}
	defer checkout.Close()
	remote, err := outgoing.LastFetched(ctx, checkout.Repo, checkout.Target.Remote)
	if err != nil {
		return nil, time.Time{}, err
	}
	r, err := Of(ctx, checkout, remote, nil)
	return r, fetchedAt(checkout), err
}

// fetchedAt returns when this clone last heard of the target, or the zero time.
func fetchedAt(c *outgoing.Checkout) time.Time {
	logs := filepath.Join(c.Repo.CommonDir, "logs")
	records := []string{filepath.Join(logs, string(c.Target.TrackingRef())), filepath.Join(logs, "refs", "remotes", c.Target.Remote, "HEAD")}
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
