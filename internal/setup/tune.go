package setup

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wikitool/internal/config"
	"wikitool/internal/setup/tune"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/change"
)

// Planned is the status of a step in a dry run.
const Planned = "planned"

// Tune is Init, and then fits the settings to the wiki. A dry run does neither, and only says what would be done.
func Tune(ctx context.Context, root string, dryRun bool) (*Result, error) {
	in, err := open(ctx, root)
	if err != nil {
		return nil, err
	}
	file := filepath.Join(in.root, config.FileName)
	content, err := os.ReadFile(file)
	var planned []Step
	if errors.Is(err, fs.ErrNotExist) {
		var noticed []string
		content, noticed = in.firstConfig()
		message := strings.Join(append([]string{"would write " + config.FileName}, noticed...), "; ")
		planned = append(planned, Step{Name: "config", Status: Planned, Message: message})
	} else if err != nil {
		return nil, err
	}
	// This comes first, since it may fail or be interrupted, and changes nothing.
	proposal, err := tune.Propose(ctx, in.loader, content)
	if err != nil {
		return nil, err
	}
	in.usesPullRequests = in.usesPullRequests || proposal.TurnsOnPullRequests()
	res := in.emptyResult()
	if dryRun {
		const rest = "would add what is missing of the allow-list, the pre-push hook, .gitignore and the notes for agents"
		res.Steps = slices.Concat(planned, []Step{{Name: "init", Status: Planned, Message: rest}})
	} else {
		res, err = in.run(ctx)
		if err != nil {
			return nil, err
		}
	}
	res.Tuning = proposal
	changes := plain.Count(len(proposal.Settings), "setting") + " in " + config.FileName
	step := Step{Name: "tune", Status: Kept, Message: "tuning finds no setting to change"}
	switch {
	case len(proposal.Settings) == 0:
	case dryRun:
		step = Step{Name: "tune", Status: Planned, Message: "would change " + changes}
	default:
		step = Step{Name: "tune", Status: Done, Message: "changed " + changes}
		_, err = change.Rewrite(ctx, in.place(), file, func(old []byte) ([]byte, error) { return tune.Apply(old, proposal.Settings) })
	}
	res.Steps = append(res.Steps, step)
	return res, err
}
