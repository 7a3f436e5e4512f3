package git

import (
	"context"
	"slices"
	"strings"
)

// PushURLs asks git for every URL that a push to remote would reach now, after its rewriting.
func (r *Repo) PushURLs(ctx context.Context, remote string) ([]string, error) {
	out, err := r.Output(ctx, "remote", "get-url", "--push", "--all", "--", remote)
	return strings.Split(out, "\n"), err
}

// RemoteURLs returns the URL that a remote is fetched from, and all that a push would reach.
func (r *Repo) RemoteURLs(ctx context.Context, remote string) (fetch string, push []string, err error) {
	settings, err := r.Settings(ctx)
	if err != nil {
		return "", nil, err
	}
	urls := settings["remote."+remote+".url"]
	push = settings["remote."+remote+".pushurl"]
	if len(urls) > 0 && !slices.ContainsFunc(slices.Concat(urls, push), settings.mayRewrite) {
		if push == nil {
			push = urls
		}
		return urls[0], slices.Clone(push), nil
	}
	// The rules for rewriting have traps, so git applies them.
	fetch, err = r.Output(ctx, "remote", "get-url", "--", remote)
	if err != nil {
		return "", nil, err
	}
	push, err = r.PushURLs(ctx, remote)
	return fetch, push, err
}

// mayRewrite reports whether git might use a URL other than as it is written. To newer versions, an empty one clears the list.
func (s Settings) mayRewrite(url string) bool {
	for key, prefixes := range s {
		isRule := strings.HasPrefix(key, "url.") && strings.HasSuffix(key, "insteadof")
		if isRule && slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(url, prefix) }) {
			return true
		}
	}
	return url == ""
}
