package cli

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/text/near"
	"wikitool/internal/text/plain"
)

// commandLine is a command line with its flags and its arguments told apart.
// urfave/cli stops at the first argument, so that `publish page.md --dry-run`
// would publish for real.
type commandLine struct {
	path []*command
	// flags are all of the form --name or --name=value.
	flags     []string
	args      []string
	wantsHelp bool
	// wantsJSON decides the form of an error that comes before the flags are parsed.
	wantsJSON bool
}

func (l *commandLine) command() *command { return l.path[len(l.path)-1] }

func (l *commandLine) name() string {
	words := []string{"wikitool"}
	for _, c := range l.path {
		words = append(words, c.name)
	}
	return strings.Join(words, " ")
}

func (l *commandLine) usageError(format string, args ...any) error {
	return fault.Usage(fault.CodeUsage, "%s", plain.Redact(fmt.Sprintf(format, args...))).Then("See `%s --help`.", l.name())
}

func findFlag(flags []flag, word string) (f flag, value string, hasValue, ok bool) {
	name, value, hasValue := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(word, "-"), "-"), "=")
	i := slices.IndexFunc(flags, func(f flag) bool { return f.name == name || f.short == name && name != "" })
	if i < 0 || !strings.HasPrefix(word, "-") {
		return flag{}, "", false, false
	}
	return flags[i], value, hasValue, true
}

// asksForJSON reads --json as the parser will, for an error that comes before the parser has run.
func asksForJSON(words []string) bool {
	isOn := false
	for _, word := range words {
		name, value, hasValue := strings.Cut(word, "=")
		if name == "--json" || name == "-json" {
			parsed, _ := strconv.ParseBool(value) // any other value is reported with the flags
			isOn = parsed || !hasValue
		}
	}
	return isOn
}

func isHelp(word string) bool { return word == "--help" || word == "-h" }

// parseLine finds the command among top, and tells its flags from its arguments.
func parseLine(top []command, words []string) (commandLine, error) {
	end := slices.Index(words, "--")
	if end < 0 {
		end = len(words)
	}
	l := commandLine{wantsJSON: asksForJSON(words[:end])}
	rest, err := l.findCommand(top, words)
	if err != nil || l.wantsHelp {
		return l, err
	}
	for len(rest) > 0 {
		rest, err = l.takeWord(rest[0], rest[1:])
		if err != nil || l.wantsHelp {
			return l, err
		}
	}
	cmd := l.command()
	switch {
	case len(l.args) < cmd.minArgs:
		return l, l.usageError("%s needs %s", l.name(), cmd.args)
	case len(l.args) > cmd.maxArgs:
		return l, l.usageError("%s does not expect the argument %q; put quotes around a name with spaces", l.name(), l.args[cmd.maxArgs])
	}
	return l, nil
}

// takeWord files a word as an argument or a flag. It returns the words after it, less any that it has used.
func (l *commandLine) takeWord(word string, rest []string) ([]string, error) {
	cmd := l.command()
	flags := cmd.allFlags()
	f, value, hasValue, known := findFlag(flags, word)
	switch {
	case word == "--":
		l.args = append(l.args, rest...)
		return nil, nil
	case isHelp(word):
		l.wantsHelp = true
		return nil, nil
	case !strings.HasPrefix(word, "-"), word == "-", cmd.dashWords && !strings.HasPrefix(word, "--"):
		l.args = append(l.args, word)
		return rest, nil
	case !known:
		return nil, l.unknownFlag(word, flags)
	case f.kind == boolKind && !hasValue:
		l.flags = append(l.flags, "--"+f.name)
		return rest, nil
	}
	valueFollows := !hasValue && (f.kind != tokenKind || len(rest) > 0 && mayBeToken(rest[0]))
	if valueFollows {
		if len(rest) == 0 || looksLikeFlag(flags, rest[0]) {
			return nil, l.usageError("%s needs a value; if the value looks like a flag, write --%s=VALUE", word, f.name)
		}
		value = rest[0]
		rest = rest[1:]
	}
	if _, err := strconv.Atoi(value); f.kind == intKind && err != nil {
		return nil, l.usageError("--%s needs a whole number, not %q", f.name, value)
	}
	l.flags = append(l.flags, "--"+f.name+"="+value)
	return rest, nil
}

func (l *commandLine) unknownFlag(word string, flags []flag) error {
	var names []string
	for _, f := range flags {
		names = append(names, "--"+f.name)
	}
	name, _, _ := strings.Cut(word, "=")
	return l.usageError("there is no flag %s%s", name, near.Hint(name, names))
}

func looksLikeFlag(flags []flag, word string) bool {
	_, _, _, known := findFlag(flags, word)
	isOwnFlag := known && (strings.HasPrefix(word, "--") || len(word) == 2)
	return isOwnFlag || word == "--" || isHelp(word)
}

// mayBeToken tells the value of --confirm from a path that follows a bare --confirm.
func mayBeToken(word string) bool {
	_, err := os.Lstat(word)
	return !strings.HasPrefix(word, "-") && !strings.ContainsAny(word, "./") && err != nil
}

// findCommand takes the command's names out of words. The common flags may stand before and among them.
func (l *commandLine) findCommand(choices []command, words []string) (rest []string, err error) {
	for len(choices) > 0 {
		if len(words) == 0 {
			if len(l.path) > 0 && !l.wantsHelp {
				return nil, l.usageError("%s needs one of: %s", l.name(), strings.Join(namesOf(choices), ", "))
			}
			l.wantsHelp = true
			return nil, nil
		}
		word := words[0]
		words = words[1:]
		if word == "--version" && len(l.path) == 0 {
			word = "version"
		}
		f, _, hasValue, common := findFlag(commonFlags(), word)
		i := slices.IndexFunc(choices, func(c command) bool { return c.name == word })
		switch {
		case i >= 0:
			l.path = append(l.path, &choices[i])
			choices = choices[i].subs
		case isHelp(word), word == "help":
			l.wantsHelp = true
		case common && f.kind != boolKind && !hasValue && len(words) > 0:
			rest = append(rest, word, words[0])
			words = words[1:]
		case common:
			rest = append(rest, word)
		case strings.HasPrefix(word, "-"):
			return nil, l.usageError("the flag %s must come after the command's name", word)
		default:
			return nil, l.usageError("%s has no command %q%s", l.name(), word, near.Hint(word, namesOf(choices)))
		}
	}
	return append(rest, words...), nil
}

func namesOf(commands []command) []string {
	names := make([]string, len(commands))
	for i, c := range commands {
		names[i] = c.name
	}
	return names
}
