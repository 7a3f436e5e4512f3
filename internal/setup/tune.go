package setup

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"wikitool/internal/config"
	"wikitool/internal/setup/tune"
	"wikitool/internal/text/plain"
	"wikitool/internal/write/change"
)

// Planned is the status of a step in a dry run.
const Planned = "planned"

// Tune is Init, and then fits the settings to the wiki. A dry run does neither, and only says what tuning would do.
func Tune(ctx context.Context, root string, dryRun bool) (*Result, error) {
	in, err := open(ctx, root)
	if err != nil {
		return nil, err
	}
	file := filepath.Join(in.root, config.FileName)
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		content, _ = in.firstConfig()
	} else if err != nil {
		return nil, err
	}
	// This comes first, since it may fail or be interrupted, and changes nothing.
	proposal, err := tune.Propose(ctx, in.loader, content)
	if err != nil {
		return nil, err
	}
	res := in.emptyResult()
	if !dryRun {
		res, err = in.run(ctx)
		if err != nil {
			return nil, err
		}
	}
	res.Tuning = proposal
	changes := plain.Count(len(proposal.Settings), "setting") + " in " + config.FileName
	step := Step{Name: "tune", Status: Kept, Message: "there is no setting to change"}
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
