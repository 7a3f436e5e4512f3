package outgoing

import (
	"context"

	"wikitool/internal/config"
	"wikitool/internal/fault"
	"wikitool/internal/git"
	"wikitool/internal/query/approvers"
	"wikitool/internal/query/lint"
)

// rules is the configuration that a measurement applies.
type rules struct {
	config.Config
	// invalid says why the defaults stand in for the remote's, if they do.
	invalid string
	// approvers outlast an invalid configuration.
	approvers approvers.InForce
}

func (measurer Measurer) rulesFor(ctx context.Context, req Request) (rules, error) {
	if req.Config != nil {
		return rules{Config: *req.Config}, nil
	}
	found, err := rulesAt(ctx, measurer.Draft.Repo, req.Remote)
	if req.StaysLocal {
		found.approvers = approvers.InForce{}
	}
	return found, err
}

// rulesAt returns the rules that a remote has for the wiki at repo's root.
func rulesAt(ctx context.Context, repo *git.Repo, remote Remote) (rules, error) {
	cfg, invalid, err := RemoteConfig(ctx, repo, remote)
	found := rules{Config: cfg, invalid: invalid, approvers: approvers.In(cfg)}
	if err == nil && invalid != "" {
		found.approvers, err = approvers.At(ctx, repo, remote.DefaultTip())
	}
	return found, err
}

// RemoteConfig returns the configuration on the remote's default branch. If that is
// invalid, it returns the defaults and the reason.
func RemoteConfig(ctx context.Context, repo *git.Repo, remote Remote) (cfg config.Config, invalid string, err error) {
	cfg, err = lint.ConfigAt(ctx, repo, remote.DefaultTip())
	if fault.Is(err, fault.CodeConfig) {
		return config.Default(), fault.From(err).Message, nil
	}
	return cfg, "", err
}
