package publish

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"
	"unicode"

	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/outgoing"
	"wikitool/internal/outgoing/secrets"
	"wikitool/internal/state"
	"wikitool/internal/text/plain"
)

func checkIsBranchName(ctx context.Context, repo *git.Repo, name string) error {
	isValid, err := repo.IsBranchName(ctx, name)
	if err != nil || isValid {
		return err
	}
	return fault.Usage(fault.CodeUsage, "%q cannot be the name of a branch", secrets.Mask(name)).Then("Give a short name without spaces, such as first-frost.")
}

// checkHidesNoRemote refuses a new branch with a name such as origin/main, which git would take in place of the remote's branch.
func (pc *pinnedCheckout) checkHidesNoRemote(branch string) error {
	for _, remote := range pc.GitConfig.Remotes() {
		if short, ok := strings.CutPrefix(branch, remote+"/"); ok {
			return fault.Usage(fault.CodeUsage, "a branch called %s would hide the branch %s of %s", plain.Line(branch), plain.Line(short), plain.Line(remote)).
				Then("Nothing was changed. Give --branch a name without the remote's.")
		}
	}
	return nil
}

// namesClash reports whether one ref's name is a folder of the other's. git cannot store both.
func namesClash(a, b git.Ref) bool { return a.IsIn(b+"/") || b.IsIn(a+"/") }

// nameForBranch names a new branch after the message of the work that goes there.
func (pc *pinnedCheckout) nameForBranch(ctx context.Context, staging *outgoing.Staging) (string, error) {
	commit, err := pc.workUnder(ctx, staging.Commit)
	if err != nil {
		return "", err
	}
	return pc.freeName(ctx, slug(cmp.Or(pc.Intent.Message, commit.Message)), commit.Tree)
}

// freeName returns a name for a branch that neither this clone nor the remote knows. It ends in a few digits that
// depend on the content, since two clones may both "Update the log", and the forge may have deleted the first one's branch.
func (pc *pinnedCheckout) freeName(ctx context.Context, stem string, content git.ID) (string, error) {
	taken, err := pc.Repo.Refs(ctx, git.Branches)
	if err != nil {
		return "", err
	}
	maps.Copy(taken, pc.remote.Tips)
	maps.Copy(taken, pc.tipsBeforeListing)
	for attempt := 0; ; attempt++ {
		name := stem + "-" + state.Digest(fmt.Append(nil, content, attempt))[:6]
		if taken[git.BranchRef(name)] == "" {
			return name, nil
		}
	}
}

// slug returns the first words of a commit's message, in a form that git, a shell and a URL all take.
func slug(message string) string {
	const longest = 48
	subject, _, _ := strings.Cut(strings.TrimSpace(secrets.Mask(message)), "\n")
	words := strings.FieldsFunc(strings.ToLower(subject), func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) })
	if len(words) == 0 {
		return "edits"
	}
	name := plain.Prefix(words[0], longest)
	for _, word := range words[1:] {
		if len(name)+len(word) >= longest {
			break
		}
		name += "-" + word
	}
	return name
}
