package tune

import (
	"context"
	"slices"
	"time"

	"wikitool/gates"
	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/git"
	"wikitool/internal/git/draft"
	"wikitool/internal/outgoing"
	"wikitool/internal/text/glob"
	"wikitool/internal/write/publish/forge"
)

// recentCommits is how far back the history is read.
const recentCommits = 100

// commit is one step of the branch. A merge is one step with all that it brings.
type commit struct {
	id, parent git.ID
	time       time.Time
	// files are those that the Mass-Update Gate counts.
	files []string
	// wasPullRequest is true if a forge has merged it.
	wasPullRequest bool
}

// history is a wiki's recent commits, oldest first. A wiki that is not in git has none.
type history struct {
	outgoing.Measurer
	commits []commit
}

// openHistory reads the commits. The result must be closed.
func openHistory(ctx context.Context, loader *corpus.Loader, cfg *config.Config) (*history, error) {
	if loader.Repo() == nil {
		return &history{}, nil
	}
	scratch, err := draft.New(loader.Repo())
	if err != nil {
		return nil, err
	}
	walker := corpus.NewLoader(loader.Root(), loader.Repo(), corpus.Options{ReadOnly: true, Walking: true})
	h := &history{Measurer: outgoing.Measurer{Draft: scratch, Loader: walker}}
	if err := h.readCommits(ctx, cfg); err != nil {
		h.close()
		return nil, err
	}
	return h, nil
}

func (h *history) close() {
	if h.Draft != nil {
		h.Draft.Close()
	}
}

func (h *history) readCommits(ctx context.Context, cfg *config.Config) error {
	repo := h.Draft.Repo
	head, err := repo.Head(ctx)
	if err != nil || head == "" {
		return err
	}
	ids, err := repo.LastChangesToWiki(ctx, head, recentCommits)
	if err != nil {
		return err
	}
	for _, id := range slices.Backward(ids) {
		info, err := repo.ReadCommit(ctx, id)
		if err != nil {
			return err
		}
		c := commit{id: id, parent: info.Parents[0], time: info.Time(), wasPullRequest: forge.WasPullRequest(info.Message)}
		changes, err := repo.DiffRenames(ctx, c.parent, id)
		if err != nil {
			return err
		}
		for _, change := range changes {
			if path, inWiki := repo.WikiPath(change.New.Path); inWiki && !glob.Match(cfg.Publish.Uncounted, path) {
				c.files = append(c.files, string(path))
			}
		}
		h.commits = append(h.commits, c)
	}
	return nil
}

// measure takes each commit for a push, under some settings. Where known has a change for a commit, that is kept.
func (h *history) measure(ctx context.Context, cfg config.Config, known []*gates.Change) ([]*gates.Change, error) {
	const ref git.Ref = "refs/heads/main"
	changes := make([]*gates.Change, len(h.commits))
	copy(changes, known)
	for i, c := range h.commits {
		if changes[i] != nil {
			continue
		}
		remote := outgoing.Remote{Head: ref, Tips: map[git.Ref]git.ID{ref: c.parent}, Have: []git.ID{c.parent}}
		measured, err := h.Measure(ctx, outgoing.Request{Remote: remote, Updates: []outgoing.Update{{Ref: ref, Old: c.parent, New: c.id}}, Config: &cfg})
		if err != nil {
			return nil, err
		}
		changes[i] = &measured.Change
	}
	return changes, nil
}

// withoutErrors returns the changes that have no lint errors, and nil for the others. Looser settings cannot give them any.
func withoutErrors(changes []*gates.Change) []*gates.Change {
	clean := make([]*gates.Change, len(changes))
	for i, change := range changes {
		if len(change.Errors) == 0 {
			clean[i] = change
		}
	}
	return clean
}

// stillValid returns the changes that need not be measured again under the tuned settings.
func stillValid(changes []*gates.Change, cfg, tuned *config.Config) []*gates.Change {
	// Where wanted pages were allowed already, an index's dead entries turn into errors.
	if cfg.WantedPages && tuned.WantedPages {
		return nil
	}
	return withoutErrors(changes)
}

// commitsThatWantPages counts those that have fewer errors once a link to an unwritten page is none.
func (h *history) commitsThatWantPages(ctx context.Context, cfg config.Config, before []*gates.Change) (int, error) {
	if cfg.WantedPages {
		return 0, nil
	}
	cfg.WantedPages = true
	after, err := h.measure(ctx, cfg, withoutErrors(before))
	if err != nil {
		return 0, err
	}
	count := 0
	for i := range after {
		if len(after[i].Errors) < len(before[i].Errors) {
			count++
		}
	}
	return count, nil
}

// held counts the commits that a gate would hold, had each been published when it was made and then approved.
func (h *history) held(changes []*gates.Change, cfg config.Config) int {
	count := 0
	sinceApproval := 0
	for i, measured := range changes {
		change := *measured
		change.Recent = filesWithinAnHour(h.commits[sinceApproval:i], h.commits[i].time)
		if !gates.Evaluate(change, cfg.Policy()).Allows("") {
			count++
			sinceApproval = i + 1
		}
	}
	return count
}

// filesWithinAnHour returns the distinct files of the commits that were made in the hour up to a time.
func filesWithinAnHour(commits []commit, until time.Time) []string {
	var files []string
	for _, c := range commits {
		if until.Sub(c.time).Abs() < time.Hour {
			files = append(files, c.files...)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}
