package publish

import (
	"context"

	"wikitool/gates"
	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/git/draft"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/digest"
	"wikitool/internal/outgoing/review"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/write/change"
)

// reviewBranch shows the commits that a base lacks, with the verdict of `doctor --gates`. It needs neither a branch nor a remote.
func reviewBranch(ctx context.Context, o ReviewOptions) (*review.Review, error) {
	loader, err := corpus.OpenInGit(ctx, o.Root, corpus.Options{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	repo := loader.Repo()
	branch, err := outgoing.BranchSince(ctx, repo, o.Since)
	if err != nil {
		return nil, err
	}
	branch.Review = true
	scratch, err := draft.New(repo)
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	measured, err := outgoing.Measurer{Draft: scratch, Loader: loader}.MeasureBranch(ctx, branch)
	if err != nil {
		return nil, err
	}
	if !git.IsID(o.Since) && o.Since != measured.Since {
		measured.Since = o.Since + " (" + measured.Since + ")"
	}
	outcome := review.Outcome{Status: review.Ready, Report: measured}
	if len(measured.Verdict.Trips) > 0 {
		outcome.Status = review.Held
	} else if len(measured.Commits) == 0 {
		outcome.Status = review.Nothing
	}
	if !o.IsWholeWiki() {
		covers := func(path string) bool { return path != "" && o.Covers(repo, repo.RepoPath(relpath.Wiki(path))) }
		measured.Narrow(func(f gates.File) bool { return covers(f.Path) || covers(f.OldPath) })
	}
	if len(o.Paths) > 0 && len(measured.Change.Files) == 0 {
		return nil, fault.Usage(fault.CodeNoSuchPage, "the commits since %s change no file in %s", plain.Line(o.Since), plain.List(o.Paths, 5)).
			Then("Give a path as the review of the whole change lists it.")
	}
	note, err := outgoing.UncommittedNote(ctx, repo)
	if err != nil {
		return nil, err
	}
	if note != "" {
		change.Notify(ctx, "%s", note)
	}
	return review.Of(ctx, scratch.Repo, outcome, digest.Options{Images: o.Images})
}
