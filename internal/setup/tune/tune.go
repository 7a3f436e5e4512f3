// Package tune finds the settings that fit the way in which a wiki is kept.
//
// [Propose] reads the wiki and its recent commits, and tries what it finds on those commits with the
// real gates. It only ever lets routine through: the limits on deletions, lines and lost words stay.
// It writes nothing; [Apply] gives the new text of the configuration.
package tune

import (
	"context"
	"fmt"
	"strings"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/fault"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textfile"
)

// Setting is one change to the configuration.
type Setting struct {
	// Key has dots between its parts.
	Key    string `json:"key"`
	Value  string `json:"value"`
	Reason string `json:"reason"`

	keys []string
}

func newSetting(value, reason string, keys ...string) Setting {
	return Setting{Key: strings.Join(keys, "."), Value: value, Reason: reason, keys: keys}
}

// Proposal is the settings that fit a wiki, and what they would have done.
type Proposal struct {
	Settings []Setting `json:"settings"`
	// Commits is how many recent ones were tried. The others count those that a gate would hold.
	Commits    int `json:"commits"`
	HeldBefore int `json:"held_before"`
	HeldAfter  int `json:"held_after"`
	// Notes say what was left alone, and why.
	Notes []string `json:"notes"`
}

// Propose finds the settings for a wiki whose configuration file has, or is about to have, that content.
func Propose(ctx context.Context, loader *corpus.Loader, file []byte) (*Proposal, error) {
	cfg, err := config.Parse(file)
	if err != nil {
		return nil, err
	}
	snapshot, habits, err := readHabits(ctx, loader)
	if err != nil {
		return nil, err
	}
	past, err := openHistory(ctx, loader, &cfg)
	if err != nil {
		return nil, err
	}
	defer past.close()
	before, err := past.measure(ctx, cfg, nil)
	if err != nil {
		return nil, err
	}
	p := &Proposal{Settings: []Setting{}, Notes: []string{}, Commits: len(past.commits), HeldBefore: past.held(before, cfg)}
	if len(past.commits) < fewestCommits {
		p.Notes = append(p.Notes, fmt.Sprintf("the limits stay as they are: the history has %s, and it takes %d to tell what is usual",
			plain.Count(len(past.commits), "commit"), fewestCommits))
	}
	p.Settings = append(p.Settings, limitSettings(past.commits, cfg.Publish.ConfirmAt)...)
	p.Settings = append(p.Settings, pullRequestSettings(past.commits, &cfg)...)
	wanting, err := past.commitsThatWantPages(ctx, cfg, before)
	if err != nil {
		return nil, err
	}
	p.Settings = append(p.Settings, linkSettings(snapshot, &cfg, habits, share{some: wanting, all: len(past.commits)})...)
	tunedFile, err := Apply(file, p.Settings)
	if err != nil {
		return nil, err
	}
	tuned, err := config.Parse(tunedFile)
	if err != nil {
		return nil, err
	}
	after := before
	if !tuned.LintsLike(&cfg) {
		after, err = past.measure(ctx, tuned, stillValid(before, &cfg, &tuned))
		if err != nil {
			return nil, err
		}
	}
	p.HeldAfter = past.held(after, tuned)
	return p, nil
}

// WouldHelp reports whether Propose would let more routine through. It is quick, since it runs no gate.
func WouldHelp(ctx context.Context, loader *corpus.Loader) (bool, error) {
	snapshot, habits, err := readHabits(ctx, loader)
	if err != nil {
		return false, err
	}
	if habits.DeadInLogs > 0 || habits.WantsPages() && !snapshot.Config.WantedPages {
		return true, nil
	}
	past, err := openHistory(ctx, loader, &snapshot.Config)
	if err != nil {
		return false, err
	}
	defer past.close()
	limits := limitSettings(past.commits, snapshot.Config.Publish.ConfirmAt)
	return len(limits)+len(pullRequestSettings(past.commits, &snapshot.Config)) > 0, nil
}

func readHabits(ctx context.Context, loader *corpus.Loader) (*corpus.Snapshot, lint.Habits, error) {
	load := func() (*corpus.Snapshot, error) { return loader.Current(ctx) }
	report, err := corpus.RetryIfCacheCorrupt(load, func(s *corpus.Snapshot) (*lint.Report, error) {
		return lint.Run(ctx, s, lint.Options{ErrorsOnly: true})
	})
	if err != nil {
		return nil, lint.Habits{}, err
	}
	return report.Graph.Snapshot, report.Habits(), nil
}

// Apply returns the content of a configuration file with the settings in it, each under its reason.
func Apply(file []byte, settings []Setting) ([]byte, error) {
	if len(settings) == 0 {
		return file, nil
	}
	decoded, err := textfile.Decode(file)
	if err != nil {
		return nil, err
	}
	text := decoded.Text
	for _, s := range settings {
		text, err = config.Set(text, config.Assignment{Keys: s.keys, Value: s.Value, Comment: s.Reason + "."})
		if err != nil {
			return nil, fault.Usage(fault.CodeConfig, "cannot set %s in %s: %w", s.Key, config.FileName, err).
				Then("Nothing was tuned. Set it to %s by hand, and run this again.", s.Value)
		}
	}
	return decoded.Encode(text)
}
