package cli

import (
	"slices"
	"strings"

	"wikitool/internal/program"
	"wikitool/internal/text/plain"
)

// flagValue is a flag to repeat in a suggested command. One with no value is left out.
type flagValue struct{ name, value string }

// suggest returns a command for the user to paste. It has this call's root and
// arguments, the given flags, and then more words.
func (c *call) suggest(command string, flags []flagValue, more ...string) string {
	return c.suggestFor(c.args, command, flags, more...)
}

// suggestFor is like suggest, with other arguments.
func (c *call) suggestFor(args []string, command string, flags []flagValue, more ...string) string {
	words := append([]string{program.Command()}, strings.Fields(command)...)
	root := flagValue{name: "root", value: c.rootFlag}
	for _, f := range slices.Concat([]flagValue{root}, flags) {
		switch {
		case f.value == "":
		case strings.HasPrefix(f.value, "-"):
			words = append(words, "--"+f.name+"="+f.value)
		case f.name == "message":
			words = append(words, "-m", f.value)
		default:
			words = append(words, "--"+f.name, f.value)
		}
	}
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }) {
		return plain.Shell(slices.Concat(words, more, []string{"--"}, args)...)
	}
	return plain.Shell(slices.Concat(words, args, more)...)
}
