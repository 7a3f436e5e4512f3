package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

const tagline = "wikitool searches, checks and publishes a wiki that lives in git."

func helpFor(path []*command) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	if len(path) == 0 {
		writeOverview(w)
	} else {
		writeCommandHelp(w, &commandLine{path: path})
	}
	_ = w.Flush() // a strings.Builder takes everything
	return b.String()
}

func writeOverview(w *tabwriter.Writer) {
	fmt.Fprintf(w, "%s\n\n", tagline)
	group := ""
	var names []string
	for _, c := range commands() {
		names = append(names, c.name)
		if c.brief == "" {
			continue
		}
		label := ""
		if c.group != group {
			group = c.group
			label = c.group
		}
		fmt.Fprintf(w, "%s\t%s\t%s\n", label, strings.Join(names, ", "), c.brief)
		names = nil
	}
	fmt.Fprint(w, "\nMost commands take --root DIR and --json. For more: wikitool COMMAND --help\n")
}

func (f flag) spelling() string {
	s := "--" + f.name
	if f.short != "" {
		s = "-" + f.short + ", " + s
	}
	if f.kind == tokenKind {
		return s + " [" + f.valueName + "]"
	}
	return strings.TrimSpace(s + " " + f.valueName)
}

func writeCommandHelp(w *tabwriter.Writer, l *commandLine) {
	c := l.command()
	args := c.args
	if len(c.subs) > 0 {
		args = strings.Join(namesOf(c.subs), "|")
	}
	fmt.Fprintf(w, "Usage: %s\n\n%s.\n", strings.TrimSpace(l.name()+" "+args), c.summary)
	if c.about != "" {
		fmt.Fprintf(w, "%s\n", c.about)
	}
	if len(c.subs) > 0 {
		fmt.Fprint(w, "\nCommands:\n")
		for _, sub := range c.subs {
			fmt.Fprintf(w, "  %s\t%s\n", strings.TrimSpace(sub.name+" "+sub.args), sub.summary)
		}
	} else {
		fmt.Fprint(w, "\nFlags:\n")
		for _, f := range c.allFlags() {
			fmt.Fprintf(w, "  %s\t%s\n", f.spelling(), f.usage)
		}
	}
	example := c.example
	if len(c.subs) > 0 {
		example = cmp.Or(example, c.subs[0].example)
	}
	fmt.Fprintf(w, "\nExample:\n  %s\n\nExit codes:\n", strings.ReplaceAll(example, "\n", "\n  "))
	for _, code := range slices.Sorted(slices.Values(append([]int{exitOK, exitUsage, exitFailed}, c.exits...))) {
		fmt.Fprintf(w, "  %d\t%s\n", code, exitMeaning(code))
	}
}

func exitMeaning(code int) string {
	return map[int]string{
		exitOK: "done", exitFindings: "a check found errors", exitUsage: "wrong usage or configuration, or no such page",
		exitFailed: "it could not be done; nothing was lost", exitRefused: "a gate refused",
	}[code]
}

// walk calls visit for every command, a group before its members.
func walk(visit func(*commandLine)) {
	var descend func(path []*command, choices []command)
	descend = func(path []*command, choices []command) {
		for i := range choices {
			next := append(slices.Clone(path), &choices[i])
			visit(&commandLine{path: next})
			descend(next, choices[i].subs)
		}
	}
	descend(nil, commands())
}
