package lint

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"wikitool/internal/corpus"
	"wikitool/internal/git"
	"wikitool/internal/page"
	"wikitool/internal/query/links"
	"wikitool/internal/text/relpath"
)

// renames knows the former names of files that still exist.
type renames struct {
	former *links.Resolver
	now    map[relpath.Wiki]relpath.Wiki
}

// renameDepth is how many commits are searched for renames.
const renameDepth = 200

// readRenames asks git, and does without if git cannot say.
func (r *run) readRenames(ctx context.Context) *renames {
	s := r.Snapshot
	if s.Repo == nil || s.Commit == "" || s.Historic {
		return nil
	}
	var committed []git.Change
	var reading sync.WaitGroup
	reading.Go(func() { committed, _ = s.Repo.LogRenames(ctx, s.Commit, renameDepth) })
	var changes []git.Change
	if s.Dirty {
		changes = r.uncommittedRenames(ctx)
	}
	reading.Wait()
	changes = append(changes, committed...)
	now := map[relpath.Wiki]relpath.Wiki{}
	// Newest first, so the last name of a file is known before its earlier ones.
	for _, change := range changes {
		from, _ := s.Repo.WikiPath(change.Old.Path)
		to, _ := s.Repo.WikiPath(change.New.Path)
		if _, seen := now[from]; seen || s.HasFile(from) || from == to && change.New.ID != "" {
			continue
		}
		now[from] = to
		if !s.HasFile(to) {
			now[from] = now[to]
		}
		if from == to {
			now[from] = ""
		}
	}
	maps.DeleteFunc(now, func(_, to relpath.Wiki) bool { return to == "" })
	if len(now) == 0 {
		return nil
	}
	return &renames{former: r.resolverAmong(slices.Sorted(maps.Keys(now))), now: now}
}

// resolverAmong returns a resolver to files that are gone. A page among them has the addresses that its path alone gives.
func (r *run) resolverAmong(gone []relpath.Wiki) *links.Resolver {
	s := r.Snapshot
	var names []links.PageNames
	addresses := map[relpath.Wiki][]string{}
	for _, file := range gone {
		if s.Sites.Of(file) != nil && s.Config.IsPage(file) {
			p, _ := corpus.Parse(file, nil, s.ParseOptions(file))
			addresses[file] = p.Addresses
			names = append(names, links.PageNames{Path: file, Addresses: p.Addresses})
		}
	}
	addressesOf := func(file relpath.Wiki) []string { return slices.Concat(addresses[file], r.AddressesOf(file)) }
	return links.NewResolver(links.LinkTargets{Config: r.cfg, Files: gone, Names: slices.Values(names), Sites: s.Sites, AddressesOf: addressesOf})
}

// uncommittedRenames finds what was moved with `git mv`, or moved unchanged without it.
func (r *run) uncommittedRenames(ctx context.Context) []git.Change {
	s := r.Snapshot
	before, err := s.Repo.Tree(ctx, s.Commit)
	if err != nil {
		return nil
	}
	gone := map[git.ID][]git.Entry{}
	for _, e := range before {
		file, inside := s.Repo.WikiPath(e.Path)
		if inside && !s.HasFile(file) {
			gone[e.ID] = append(gone[e.ID], e)
		}
	}
	if len(gone) == 0 {
		return nil
	}
	changes, _ := s.Repo.StagedRenames(ctx, s.Commit)
	changes = slices.DeleteFunc(changes, func(c git.Change) bool { return c.Old.Path == c.New.Path })
	arrived := map[git.ID][]relpath.Wiki{}
	for i := range s.Len() {
		byPath := func(e git.Entry, file relpath.Repo) int { return cmp.Compare(e.Path, file) }
		if _, known := slices.BinarySearchFunc(before, s.RepoPath(s.Path(i)), byPath); !known {
			id := git.IDFromHash(s.Blob(i))
			arrived[id] = append(arrived[id], s.Path(i))
		}
	}
	for id, paths := range arrived {
		if len(paths) == 1 && len(gone[id]) == 1 {
			changes = append(changes, git.Change{Old: gone[id][0], New: git.Entry{Path: s.Repo.RepoPath(paths[0]), ID: id}})
		}
	}
	return changes
}

// follow returns the target that ref used to have, under its present name. It has no file unless that is certain.
func (r *renames) follow(from relpath.Wiki, ref page.Ref) links.Target {
	if r == nil || strings.TrimSpace(ref.Target) == "" {
		return links.Target{}
	}
	t := r.former.Resolve(from, ref)
	if !t.IsCertain() {
		return links.Target{}
	}
	t.File = r.now[t.File]
	t.Match = links.Exact
	return t
}
