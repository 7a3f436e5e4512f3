package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"wikitool/internal/doctor"
)

type doctorOptions struct {
	since  string
	strict bool
	online bool
}

func doctorCommand() command {
	o := &doctorOptions{}
	return command{
		name:    "doctor",
		group:   groupStart,
		brief:   "Check the wiki and its set-up",
		summary: "Check the wiki and its set-up, and say how to fix them",
		about:   "With CI=true it checks only the content and the configuration.",
		flags: []flag{
			stringFlag(&o.since, "since", "REV", "count only the lint errors that are new since a revision, a date or a span such as 7d"),
			boolFlag(&o.strict, "strict", "exit with 1 on a warning too"),
			boolFlag(&o.online, "online", "also check that the remote answers"),
		},
		exits:   []int{exitFindings},
		example: "wikitool doctor",
		run:     o.run,
	}
}

func (o *doctorOptions) run(c *call) error {
	inCI := slices.Contains([]string{"true", "1"}, strings.ToLower(os.Getenv("CI")))
	res, err := doctor.Run(c.ctx, doctor.Options{Root: c.root(), Since: o.since, Online: o.online, CI: inCI})
	if err != nil {
		return err
	}
	if err := show(c, res, printChecks); err != nil {
		return err
	}
	if res.Count(doctor.Fail) > 0 || o.strict && res.Count(doctor.Warn) > 0 {
		return errFindings
	}
	return nil
}

func printChecks(p *printer, r *doctor.Report) {
	colours := map[string]string{doctor.OK: green, doctor.Warn: yellow, doctor.Fail: red}
	for _, check := range r.Checks {
		p.line("%s  %-15s  %s", p.style(colours[check.Status], fmt.Sprintf("%-4s", check.Status)), check.Name, check.Message)
		if check.Fix != "" {
			p.block(fmt.Sprintf("%23sFix: %s", "", check.Fix))
		}
	}
}
