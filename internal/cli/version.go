package cli

import (
	"cmp"

	"wikitool/internal/program"
)

func versionCommand() command {
	type versionOutput struct {
		Version string `json:"version"`
		Commit  string `json:"commit"`
	}
	return command{
		name: "version", group: groupStart, summary: "Print the version and the commit", example: "wikitool version",
		run: func(c *call) error {
			version, commit := program.Version()
			return show(c, versionOutput{Version: version, Commit: commit}, func(p *printer, v versionOutput) {
				p.line("wikitool %s (commit %s)", v.Version, cmp.Or(v.Commit, "unknown"))
			})
		},
	}
}
