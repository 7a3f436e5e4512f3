// Package remotes changes the allow-list: the URLs that a clone may push to.
//
// [Allow] arms the remote gate, and [Disarm] switches it off. The list is kept
// twice, in a file at the wiki's root and in a record in the git directory, so that
// deleting the file does not open the gate. Package outgoing reads both.
package remotes

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wikitool/gates"
	"wikitool/internal/config"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/state"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/change"
	gitwrite "wikitool/internal/write/git"
)

// Remotes is the state of the Publish-Remote Gate.
type Remotes struct {
	Armed bool     `json:"armed"`
	URLs  []string `json:"allowed_push_urls"`
	// InFile is false if the list's file is gone and only its record holds.
	InFile  bool           `json:"in_file"`
	Remotes []RemoteStatus `json:"remotes"`
}

// RemoteStatus says whether a remote may be pushed to.
type RemoteStatus struct {
	Name    string   `json:"name"`
	URLs    []string `json:"push_urls"`
	Allowed bool     `json:"allowed"`
}

// Remember records the list in force, so that it outlasts its file.
func Remember(repo *git.Repo, list outgoing.AllowList) error {
	if list.List == nil || list.Remembered || list.List.Invalid != "" {
		return nil
	}
	return arm(repo, list.List.URLs)
}

func arm(repo *git.Repo, urls []string) error {
	return state.Write(outgoing.ArmedFile(repo), outgoing.ArmedRecord{Header: state.Current(), AllowListJSON: outgoing.AllowListJSON{URLs: urls}})
}

func validList(ctx context.Context, repo *git.Repo) (outgoing.AllowList, error) {
	list, err := outgoing.LoadAllowList(ctx, repo)
	if err == nil && list.List != nil && list.List.Invalid != "" {
		err = fault.Usage(fault.CodeAllowList, "%s", list.List.Invalid).
			Then(`Repair it to the form {"allowed_push_urls": ["URL"]}, or delete it and run "wikitool remotes allow origin".`)
	}
	return list, err
}

// ListRemotes returns the allow-list, and how each remote fares under it.
func ListRemotes(ctx context.Context, repo *git.Repo) (*Remotes, error) {
	list, err := validList(ctx, repo)
	if err != nil {
		return nil, err
	}
	settings, err := repo.Settings(ctx)
	if err != nil {
		return nil, err
	}
	r := &Remotes{Armed: list.List != nil, URLs: []string{}, InFile: list.InFile, Remotes: []RemoteStatus{}}
	if r.Armed {
		r.URLs = append(r.URLs, list.List.URLs...)
	}
	for _, name := range settings.Remotes() {
		urls, err := urlsOf(ctx, repo, settings, name)
		if err != nil {
			return nil, err
		}
		r.Remotes = append(r.Remotes, RemoteStatus{
			Name:    name,
			URLs:    urls,
			Allowed: !slices.ContainsFunc(urls, func(url string) bool { return !list.List.Allows(url) }),
		})
	}
	return r, nil
}

// urlsOf returns, without credentials, the push URLs of a remote, or the URL that was given.
func urlsOf(ctx context.Context, repo *git.Repo, settings git.Settings, nameOrURL string) ([]string, error) {
	if !slices.Contains(settings.Remotes(), nameOrURL) {
		if !strings.ContainsAny(nameOrURL, `/:\`) {
			return nil, fault.Usage(fault.CodeNoSuchRemote, "%q is neither a remote nor a URL", nameOrURL).
				Then("See the remotes with `git remote -v`.")
		}
		return []string{plain.Redact(nameOrURL)}, nil
	}
	urls, err := repo.PushURLs(ctx, nameOrURL)
	for i, url := range urls {
		urls[i] = plain.Redact(url)
	}
	return urls, err
}

// Allow puts a remote's push URLs, or one URL, on the list, and arms the gate.
func Allow(ctx context.Context, repo *git.Repo, nameOrURL string) error {
	return changeList(ctx, repo, nameOrURL, func(list *gates.AllowList, url string) error {
		if !list.Allows(url) {
			list.URLs = append(list.URLs, url)
		}
		return nil
	})
}

// Disallow takes a remote's push URLs, or one URL, off the list. The gate stays armed.
func Disallow(ctx context.Context, repo *git.Repo, nameOrURL string) error {
	return changeList(ctx, repo, nameOrURL, func(list *gates.AllowList, url string) error {
		if !list.Allows(url) {
			return fault.Usage(fault.CodeNoSuchRemote, "%s is not on the allow-list", url).Then("See it with `wikitool remotes list`.")
		}
		list.URLs = slices.DeleteFunc(list.URLs, (&gates.AllowList{URLs: []string{url}}).Allows)
		return nil
	})
}

func changeList(ctx context.Context, repo *git.Repo, nameOrURL string, edit func(*gates.AllowList, string) error) error {
	writer, err := change.Lock(ctx, change.In(repo))
	if err != nil {
		return err
	}
	defer writer.Unlock()
	settings, err := repo.Settings(ctx)
	if err != nil {
		return err
	}
	urls, err := urlsOf(ctx, repo, settings, nameOrURL)
	if err != nil {
		return err
	}
	var list *gates.AllowList
	_, err = writer.Rewrite(ctx, filepath.Join(repo.Root(), config.AllowListFile), change.SameMode, func([]byte) ([]byte, error) {
		current, err := validList(ctx, repo)
		if err != nil {
			return nil, err
		}
		list = &gates.AllowList{URLs: []string{}}
		if current.List != nil {
			list.URLs = append(list.URLs, current.List.URLs...)
		}
		for _, url := range urls {
			if err := edit(list, url); err != nil {
				return nil, err
			}
		}
		if err := excludeList(ctx, writer); err != nil {
			return nil, err
		}
		return state.Encode(outgoing.AllowListJSON{URLs: list.URLs})
	})
	if err != nil {
		return err
	}
	return arm(repo, list.URLs)
}

// excludeList keeps the list out of git, since it belongs to the checkout. If it is committed, this has no effect.
func excludeList(ctx context.Context, writer *change.Writer) error {
	_, err := writer.Rewrite(ctx, filepath.Join(writer.Repo.CommonDir, "info", "exclude"), change.SameMode, func(old []byte) ([]byte, error) {
		edited, _ := gitwrite.WithPatterns(old, config.AllowListFile)
		return edited, nil
	})
	return err
}

// Disarm removes the list and its record, so that every URL passes.
func Disarm(repo *git.Repo) error {
	for _, file := range [...]string{filepath.Join(repo.Root(), config.AllowListFile), outgoing.ArmedFile(repo)} {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
