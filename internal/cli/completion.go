package cli

import (
	"fmt"
	"slices"
	"strings"
)

func completionCommand() command {
	return command{
		name:    "completion",
		group:   groupStart,
		brief:   "Print the version; a shell's completions",
		summary: "Print a completion script for bash, zsh or fish",
		args:    "SHELL",
		minArgs: 1,
		maxArgs: 1,
		noJSON:  true,
		choices: []string{"bash", "zsh", "fish"},
		about:   "The script is static: pressing Tab never runs a command.",
		example: "wikitool completion bash",
		run: func(c *call) error {
			script, ok := Completion(c.args[0])
			if !ok {
				return c.usageError("there is no completion for %q; choose bash, zsh or fish", c.args[0])
			}
			_, err := fmt.Fprint(c.Out, script)
			return err
		},
	}
}

// Completion returns the completion script for a shell.
func Completion(shell string) (script string, ok bool) {
	table := completionTable()
	cases := func(format string) string {
		var b strings.Builder
		for _, row := range table {
			fmt.Fprintf(&b, format, row.after, strings.Join(row.words, " "))
		}
		return b.String()
	}
	switch shell {
	case "bash":
		return `_wikitool_words() {
	case $1 in
` + cases("\t'%s') echo '%s' ;;\n") + `	esac
}
_wikitool() {
	local name=wikitool word
	for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
		[[ -n $(_wikitool_words "$name $word") ]] && name="$name $word"
	done
	[[ -n $(_wikitool_words "$name=$word") ]] && name="$name=$word"
	COMPREPLY=()
	for word in $(_wikitool_words "$name"); do
		[[ $word == -* && ${COMP_WORDS[COMP_CWORD]} != -* ]] && continue
		[[ $word == "${COMP_WORDS[COMP_CWORD]}"* ]] && COMPREPLY+=("$word")
	done
	return 0
}
complete -o default -F _wikitool wikitool
`, true
	case "zsh":
		return `#compdef wikitool
_wikitool() {
	local name=wikitool word
	local -A next=(
` + cases("\t\t'%s' '%s'\n") + `	)
	for word in "${(@)words[2,CURRENT-1]}"; do
		word="$name $word"
		[[ -n ${next[$word]} ]] && name=$word
	done
	word="$name=${words[CURRENT-1]}"
	[[ -n ${next[$word]} ]] && name=$word
	if [[ ${next[$name]} == -* && $PREFIX != -* ]]; then _files; else compadd -- ${=next[$name]}; fi
}
if [[ $funcstack[1] == _wikitool ]]; then _wikitool "$@"; else compdef _wikitool wikitool; fi
`, true
	case "fish":
		return `function __wikitool_words
	switch $argv[1]
` + cases("\tcase '%s'\n\t\tprintf '%%s\\n' %s\n") + `	end
end
function __wikitool_next
	set -l name wikitool
	for word in (commandline -opc)[2..-1]
		set -l words (__wikitool_words "$name $word")
		set -q words[1]; and set name "$name $word"
	end
	set -l values (__wikitool_words "$name="(commandline -opc)[-1])
	set -q values[1]; and printf '%s\n' $values; or __wikitool_words $name
end
complete -c wikitool -a '(__wikitool_next)'
complete -c wikitool -f -n 'not string match -q -- "-*" (__wikitool_next)[1]'
`, true
	}
	return "", false
}

// completionRow lists the words that may follow a command, such as "wikitool lint",
// or one of its flags, which is written as "wikitool lint=--format".
type completionRow struct {
	after string
	words []string
}

func completionTable() []completionRow {
	table := []completionRow{{after: "wikitool", words: namesOf(commands())}}
	walk(func(l *commandLine) {
		cmd := l.command()
		if len(cmd.subs) > 0 {
			table = append(table, completionRow{after: l.name(), words: namesOf(cmd.subs)})
			return
		}
		words := slices.Clone(cmd.choices)
		for _, f := range cmd.allFlags() {
			words = append(words, "--"+f.name)
			if f.choices != nil {
				table = append(table, completionRow{after: l.name() + "=--" + f.name, words: f.choices})
			}
		}
		table = append(table, completionRow{after: l.name(), words: words})
	})
	return table
}
