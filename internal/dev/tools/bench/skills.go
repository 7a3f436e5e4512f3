package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"wikitool/wiki"
)

// scoreSkills counts the tasks whose answer is among the first five components of the wiki's catalogue.
func scoreSkills(root, tasksFile string) error {
	tasks, err := os.ReadFile(tasksFile)
	if err != nil {
		return err
	}
	w, err := wiki.Open(root)
	if err != nil {
		return err
	}
	for _, kind := range []string{"", "skill"} {
		found := 0
		asked := 0
		for line := range strings.Lines(string(tasks)) {
			answer, task, ok := strings.Cut(strings.TrimSpace(line), "\t")
			if !ok {
				continue
			}
			res, err := w.Skills(context.Background(), wiki.SkillsRequest{Op: "search", Task: task, Kind: kind, Limit: 5})
			if err != nil {
				return err
			}
			asked++
			if slices.ContainsFunc(res.Results, func(c wiki.Component) bool { return c.Name == answer }) {
				found++
			}
		}
		fmt.Printf("With the kind %q, the answer is in the top five for %d of %d tasks\n", kind, found, asked)
	}
	return nil
}
