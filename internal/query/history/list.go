package history

import (
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"wikitool/internal/corpus/cache"
	"wikitool/internal/git/approval"
	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// Target is a page, or a section of it. The zero value is the whole wiki.
type Target struct {
	Path    relpath.Wiki
	Section string
}

// Query selects changes.
type Query struct {
	Target
	// After leaves out a commit and all that it builds on, and Since what was committed earlier.
	After plumbing.Hash
	Since time.Time
	// Author is a part of a name or an address, in any case.
	Author string
	// Find is text that the change must add or remove, in any case and however it is wrapped.
	Find string
}

// Change is a commit that has changed pages.
type Change struct {
	Commit *object.Commit
	// Signatures are the approvals that cover it, newest first.
	Signatures []Signature
	// ConfirmedByToken is true if it was the last commit of a publish that says so.
	ConfirmedByToken bool
	// ChangesSettings is true of a signed change to the wiki's configuration. It is listed even if it has no page.
	ChangesSettings bool
	edits           []*edit
}

// PageCount returns how many pages it has changed, of those that the query is about.
func (c Change) PageCount() int { return len(c.edits) }

// Subject returns the first paragraph of the commit's message, on one line.
func (c Change) Subject() string {
	first, _, _ := strings.Cut(strings.TrimSpace(textfile.LF(c.Commit.Message)), "\n\n")
	return strings.Join(strings.Fields(first), " ")
}

// List yields the changes that a query selects, newest first. It stops after an error.
func (h *History) List(q Query) iter.Seq2[Change, error] {
	return func(yield func(Change, error) bool) {
		w, err := h.walkFor(q.Target, q.After)
		if err != nil {
			yield(Change{}, err)
			return
		}
		l := &lister{follower: follower{History: h}, Query: q, records: newRecords(), listed: map[copyKey]bool{}}
		for s, err := range w.ownCommits() {
			if err == nil && time.Unix(s.Time, 0).Before(q.Since) {
				return
			}
			var change Change
			if err == nil {
				change, err = l.changeIn(s)
			}
			if err == nil && len(change.edits) == 0 && !change.ChangesSettings {
				continue
			}
			if !yield(change, err) || err != nil {
				return
			}
		}
	}
}

// walkFor starts a walk from HEAD, with the track of a target. It leaves out what another commit reaches.
func (h *History) walkFor(t Target, excluded plumbing.Hash) (*walk, error) {
	w, err := h.newWalk(h.Head, excluded)
	if err == nil && t.Path != "" && !h.Head.IsZero() {
		w.steps[h.Head].addTrack(track{path: h.repoPath(t.Path), section: t.Section})
	}
	return w, err
}

type lister struct {
	follower
	Query
	records
	listed map[copyKey]bool
}

// copyKey is the same for a commit and its copy on another branch, which a merge may have brought together.
type copyKey struct {
	author, message string
	time            int64
	file            cache.FileChange
}

// changeIn returns a change with no edits if the query does not select the commit.
func (l *lister) changeIn(s *step) (c Change, err error) {
	if err := l.noteRecord(s); err != nil {
		return Change{}, err
	}
	if l.Path == "" {
		c.edits = l.editsToPages(s)
	} else {
		c.edits, err = l.follow(s)
	}
	if err == nil && l.Find != "" {
		c.edits, err = l.thoseThatFind(c.edits)
	}
	if err == nil && l.Path == "" && l.Find == "" {
		c.ChangesSettings, err = l.isSignedChangeToSettings(s)
	}
	if err != nil || len(c.edits) == 0 && !c.ChangesSettings {
		return Change{}, err
	}
	c.Commit, err = object.GetCommit(l.Objects, s.ID)
	if err != nil {
		return Change{}, l.unreadable(s.ID, err)
	}
	c.Signatures = l.signatures[s.ID]
	c.ConfirmedByToken = l.confirmed[s.ID] || approval.HasTokenTrailer(c.Commit.Message, "")
	author := c.Commit.Author
	if !strings.Contains(page.Fold(author.Name+" <"+author.Email+">"), page.Fold(l.Author)) {
		return Change{}, nil
	}
	key := copyKey{author: author.Email, message: c.Commit.Message, time: author.When.Unix()}
	c.edits = slices.DeleteFunc(c.edits, func(e *edit) bool {
		key.file = e.file
		isCopy := l.listed[key]
		l.listed[key] = true
		return isCopy
	})
	return c, nil
}

// editsToPages returns all of a commit's edits as the wiki sees them. A page that has left the wiki is deleted.
func (h *History) editsToPages(s *step) []*edit {
	var edits []*edit
	for _, f := range s.Files {
		switch {
		case h.isPage(f.Path) && f.From != "" && h.isHidden(f.From):
			edits = append(edits, &edit{file: cache.FileChange{Path: f.Path, After: f.After}})
		case h.isPage(f.Path):
			edits = append(edits, &edit{file: f})
		case f.From != "" && h.isPage(f.From):
			edits = append(edits, &edit{file: cache.FileChange{Path: f.From, Before: f.Before}})
		}
	}
	return edits
}

// thoseThatFind returns the edits after which the query's text occurs more or less often.
func (l *lister) thoseThatFind(edits []*edit) ([]*edit, error) {
	normal := func(text string) string { return strings.Join(strings.Fields(page.Fold(text)), " ") }
	wanted := normal(l.Find)
	var found []*edit
	for _, e := range edits {
		// Most are dropped, and a commit may have very many pages, so their texts are not kept.
		read := *e
		if err := l.read(&read); err != nil {
			return nil, err
		}
		if strings.Count(normal(read.before.Content()), wanted) != strings.Count(normal(read.after.Content()), wanted) {
			found = append(found, e)
		}
	}
	return found, nil
}

// End returns the newest commit at which a shallow clone's history stops, or nil for a whole clone.
func (h *History) End() (*object.Commit, error) {
	var newest *object.Commit
	for _, id := range h.Shallow {
		c, err := object.GetCommit(h.Objects, id)
		if err != nil {
			return nil, h.unreadable(id, err)
		}
		// A clone as deep as the whole history still lists its first commit.
		if len(c.ParentHashes) > 0 && (newest == nil || c.Committer.When.After(newest.Committer.When)) {
			newest = c
		}
	}
	return newest, nil
}
