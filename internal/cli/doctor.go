package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"wikitool/internal/doctor"
)

func doctorCommand() command {
	return command{
		name: "doctor", group: groupStart, brief: "Check the wiki and its set-up", summary: "Check the wiki and its set-up, and say how to mend them", exits: []int{exitFindings},
		about: "With CI=true it judges only the content and the configuration.",
		flags: []flag{
			text("since", "REV", "count only the lint errors that are new since a git revision"),
			option("strict", "exit with 1 on a warning too"), option("online", "also check that the remote answers"),
		},
		example: "wikitool doctor",
		run: func(c *call) error {
			ci := slices.Contains([]string{"true", "1"}, strings.ToLower(os.Getenv("CI")))
			res, err := doctor.Run(c.ctx, doctor.Options{Root: c.root(), Since: c.text("since"), Online: c.is("online"), CI: ci})
			if err := show(c, res, err, printChecks); err != nil {
				return err
			}
			if res.Count(doctor.Fail) > 0 || c.is("strict") && res.Count(doctor.Warn) > 0 {
				return errFindings
			}
			return nil
		},
	}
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
