package lint

import (
	"context"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"wikitool/internal/git"
	"wikitool/internal/page"
	"wikitool/internal/query/links"
)

func brokenLink(c *pageCheck) {
	for ref, edge := range c.refs {
		if edge.Match != links.Broken || ref.Kind == page.Source {
			continue
		}
		f := c.reportRef(ref, "")
		if c.cfg.WantedPages && ref.Kind == page.Wikilink && !ref.Has(page.Embed) {
			f.Severity, f.wanted = Warning, new(ref)
		}
		c.adviseOn(f, ref)
	}
}

// adviseOn words the finding for a reference without a target.
func (c *pageCheck) adviseOn(f *Finding, ref page.Ref) {
	advice := "create the file, or correct the link"
	if c.opts.Advice {
		if moved := c.renames().follow(c.page.Path, ref); moved != "" {
			advice = "it was renamed to " + moved
			if target, ok := c.Spell(c.page.Path, ref, links.Exact, moved); ok && ref.End > ref.Start {
				f.Fix = func(text string) page.Edit { return c.Retarget(text, ref, links.Exact, target) }
			}
		} else if guess := c.Guess(c.page.Path, ref.Target); guess != "" {
			advice = "did you mean " + guess + "?"
		}
	}
	f.Message = ref.String() + " does not exist; " + advice
}

// renames knows the former names of files that still exist.
type renames struct {
	former *links.Resolver
	now    map[string]string
}

// renameDepth is how many commits are searched for renames.
const renameDepth = "--max-count=200"

// readRenames asks git, and does without if git cannot say.
func (r *run) readRenames(ctx context.Context) *renames {
	s := r.Snapshot
	if s.Repo == nil || s.Commit == "" || s.Historic {
		return nil
	}
	var changes []git.Change
	if s.Dirty {
		changes = r.uncommittedRenames(ctx)
	}
	if committed, err := s.Repo.Log(ctx, s.Commit, "-M", "--min-parents=1", renameDepth); err == nil {
		changes = append(changes, committed...)
	}
	now := map[string]string{}
	// Newest first, so the last name of a file is known before its earlier ones.
	for _, change := range changes {
		from, _ := s.Repo.FromRoot(change.Old.Path)
		to, _ := s.Repo.FromRoot(change.New.Path)
		if _, seen := now[from]; seen || s.HasFile(from) || from == to && change.New.ID != "" {
			continue
		}
		if now[from] = to; !s.HasFile(to) {
			now[from] = now[to]
		}
		if from == to {
			now[from] = ""
		}
	}
	maps.DeleteFunc(now, func(_, to string) bool { return to == "" })
	if len(now) == 0 {
		return nil
	}
	return &renames{links.NewResolver(links.World{Config: r.cfg, Files: slices.Sorted(maps.Keys(now))}), now}
}

// uncommittedRenames finds what was moved with `git mv`, or moved unchanged without it.
func (r *run) uncommittedRenames(ctx context.Context) []git.Change {
	s := r.Snapshot
	before, err := s.Repo.Tree(ctx, s.Commit)
	if err != nil {
		return nil
	}
	gone := map[string][]git.Entry{}
	known := make(map[string]bool, len(before))
	for _, e := range before {
		file, inside := s.Repo.FromRoot(e.Path)
		if known[file] = true; inside && !s.HasFile(file) {
			gone[e.ID] = append(gone[e.ID], e)
		}
	}
	if len(gone) == 0 {
		return nil
	}
	changes, _ := s.Repo.StagedRenames(ctx, s.Commit)
	changes = slices.DeleteFunc(changes, func(c git.Change) bool { return c.Old.Path == c.New.Path })
	arrived := map[string][]string{}
	for i := range s.Len() {
		if !known[s.Path(i)] {
			id := hex.EncodeToString([]byte(s.Blob(i)))
			arrived[id] = append(arrived[id], s.Path(i))
		}
	}
	for id, paths := range arrived {
		if len(paths) == 1 && len(gone[id]) == 1 {
			changes = append(changes, git.Change{Old: gone[id][0], New: git.Entry{Path: s.Repo.Prefix + paths[0], ID: id}})
		}
	}
	return changes
}

// follow returns the present name of the one file that ref used to lead to, or "".
func (r *renames) follow(from string, ref page.Ref) string {
	if r == nil || strings.TrimSpace(ref.Target) == "" {
		return ""
	}
	if t := r.former.Resolve(from, ref); t.Rival == "" {
		return r.now[t.File]
	}
	return ""
}
