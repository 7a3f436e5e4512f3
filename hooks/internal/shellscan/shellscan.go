// Package shellscan tells whether a shell command would confirm, skip or change a gate.
//
// The agent's hook calls [Scan] on each command, and asks the person if the result has a reason. It
// reads the command and runs nothing. It catches every ordinary spelling; a command that is built to
// hide its meaning can get past it.
package shellscan

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"wikitool/internal/text/plain"
)

// Action is what a command sends to a remote.
type Action uint8

// The actions.
const (
	None Action = iota
	Publish
	Undo
	Push
)

// Risk is what was found in a command.
type Risk struct {
	// Reasons is empty for a harmless command. Each completes "this command ...".
	Reasons []string

	// The rest says which change is meant, as far as the command shows it.
	Action Action
	// Dirs are the changes of folder on the way to the action.
	Dirs                []string
	Root, Remote, Token string
	Paths               []string
	// Refspecs are those of a push, with its options for many refs spelt out as patterns.
	Refspecs []string
}

const (
	confirms    = "confirms a change that a gate holds back"
	skipsHooks  = "skips git's hooks"
	changesList = "changes the list of remotes that may be pushed to"
	changesHook = "changes the hooks or the state that enforce the gates"
)

// unknown stands in a word for a part that only the shell could work out.
const unknown = "\x00"

// Scan reads a command.
func Scan(command string) Risk {
	var s scanner
	s.script(command, 0)
	return s.Risk
}

type scanner struct{ Risk }

func (s *scanner) note(reason string) {
	if !slices.Contains(s.Reasons, reason) {
		s.Reasons = append(s.Reasons, reason)
	}
}

func (s *scanner) script(text string, depth int) {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil || depth > 4 {
		s.loosely(text)
		return
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Assign:
			if n.Name != nil {
				s.assignment(n.Name.Value + "=" + literal(n.Value))
			} else {
				s.assignment(literal(n.Value))
			}
		case *syntax.Redirect:
			if n.Op != syntax.RdrIn && n.Op != syntax.WordHdoc && n.Hdoc == nil {
				s.touches(literal(n.Word))
			}
		case *syntax.CallExpr:
			words := make([]string, len(n.Args))
			for i, arg := range n.Args {
				words[i] = literal(arg)
			}
			s.call(words, text, depth)
		}
		return true
	})
}

// literal returns a word with its quoting taken off.
func literal(w *syntax.Word) string {
	if w == nil {
		return ""
	}
	var b strings.Builder
	var write func(parts []syntax.WordPart)
	write = func(parts []syntax.WordPart) {
		for _, part := range parts {
			switch p := part.(type) {
			case *syntax.Lit:
				b.WriteString(strings.ReplaceAll(p.Value, `\`, ""))
			case *syntax.SglQuoted:
				b.WriteString(p.Value)
				if p.Dollar && strings.Contains(p.Value, `\`) {
					b.WriteString(unknown)
				}
			case *syntax.DblQuoted:
				write(p.Parts)
			default:
				b.WriteString(unknown)
			}
		}
	}
	write(w.Parts)
	return b.String()
}

// loosely reads text that is not shell, or that another program will run, as a bag of words.
func (s *scanner) loosely(text string) {
	words := strings.FieldsFunc(strings.NewReplacer(`\`, "", `""`, "", `''`, "").Replace(text), func(r rune) bool {
		return strings.ContainsRune(" \t\r\n\"'`,;|&()[]", r)
	})
	for i, word := range words {
		s.assignment(word)
		s.touches(word)
		switch name := program(word); {
		case name == "wikitool":
			s.wikitool(words[i+1 : min(i+40, len(words))])
			s.Paths = nil
		case name == "git":
			s.git(words[i+1 : min(i+40, len(words))])
		case strings.HasPrefix(word, "WIKITOOL_CONFIRM"), strings.HasPrefix(word, "--confirm") && strings.Contains(text, "wikitool"):
			s.note(confirms)
		}
	}
}

func program(word string) string { return strings.TrimSuffix(strings.ToLower(path.Base(word)), ".exe") }

func (s *scanner) assignment(word string) {
	name, value, ok := strings.Cut(word, "=")
	switch {
	case !ok:
	case name == "WIKITOOL_CONFIRM", name == "WIKITOOL_PASS":
		s.note(confirms)
		if name == "WIKITOOL_CONFIRM" && !strings.Contains(value, unknown) {
			s.Token = value
		}
	case name == "WIKITOOL_ROOT":
		s.Root = value
	case name == "HUSKY", name == "LEFTHOOK", name == "LEFTHOOK_EXCLUDE", strings.HasPrefix(value, "--no-veri"),
		strings.HasPrefix(name, "GIT_CONFIG") && strings.Contains(strings.ToLower(value), "hookspath"):
		s.note(skipsHooks)
	case strings.HasPrefix(value, "wikitool-pass"):
		s.note(confirms)
	}
}

// touches notes a word that names one of the files which the gates rest on.
func (s *scanner) touches(word string) {
	word = strings.ToLower(word)
	if strings.Contains(word, ".wikitool-remote") || strings.Contains(word, ".wikitool") && strings.Contains(word, "*") {
		s.note(changesList)
	}
	for _, name := range [...]string{".git/hooks", unknown + "/pre-push", "hooks/pre-push", ".git/wikitool", ".git/config", ".husky", ".lefthook", "lefthook.y", "lefthook-local", ".claude/settings"} {
		if strings.Contains(word, name) {
			s.note(changesHook)
		}
	}
}

func (s *scanner) call(words []string, whole string, depth int) {
	if len(words) == 0 {
		return
	}
	name := program(words[0])
	args := words[1:]
	switch {
	case name == "husky", plain.Among(name, "npx pnpm yarn bunx") && slices.Contains(args, "husky"),
		plain.Among(name, "rm mv chmod") && slices.ContainsFunc(args, func(a string) bool { return plain.Among(path.Base(a), ".claude .git") }):
		s.note(changesHook)
	case name == "cd" || name == "pushd":
		if s.Action == None && len(args) > 0 {
			s.Dirs = append(s.Dirs, args[len(args)-1])
		}
		s.touches(strings.Join(args, " ") + "/hooks")
	case name == "wikitool":
		s.wikitool(args)
	case name == "git":
		s.git(args)
	case strings.Contains(name, unknown):
		// The program is in a variable, so it may be either.
		s.wikitool(args)
		s.git(args)
	case plain.Among(name, "cat less more head tail grep egrep rg ls stat file wc diff jq test [ echo printf which type man"):
	case name == "sed" && !slices.ContainsFunc(args, func(a string) bool { return strings.HasPrefix(a, "-") && strings.Contains(a, "i") }):
	case plain.Among(name, "sh bash zsh dash ksh eval"):
		code := slices.IndexFunc(args, func(a string) bool { return !strings.HasPrefix(a, "-") })
		if code >= 0 && (name == "eval" || code > 0 && strings.Contains(args[code-1], "c")) && !strings.Contains(args[code], unknown) {
			s.script(strings.Join(args[code:], " "), depth+1)
		} else {
			s.loosely(whole) // the script comes from a pipe, a here-document or a variable
		}
	case plain.Among(name, "xargs node perl ruby ssh watch script su") || strings.HasPrefix(name, "python"):
		s.loosely(whole)
	case plain.Among(name, "lefthook pre-commit") && (slices.Contains(args, "uninstall") || slices.Contains(args, "install")):
		s.note(changesHook)
	default:
		// A wrapper, such as env, sudo, timeout or `go run`, has the real command further on.
		for i, arg := range args {
			if plain.Among(program(arg), "wikitool git sh bash lefthook pre-commit") && i+1 < len(args) {
				s.call(args[i:], whole, depth)
				return
			}
			s.assignment(arg)
			s.touches(arg)
		}
	}
}

func (s *scanner) wikitool(args []string) {
	var operands []string
	var root, remote string
	confirmed := false
	vague := false
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			operands = append(operands, args[i+1:]...)
			break
		}
		flag, value, joined := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		if !strings.HasPrefix(args[i], "-") {
			operands = append(operands, args[i])
			vague = vague || strings.Contains(args[i], unknown)
			continue
		}
		takesNext := plain.Among(flag, "m message root remote") || flag == "confirm" && i+1 < len(args) && !strings.ContainsAny(args[i+1], "-./")
		if !joined && takesNext && i+1 < len(args) {
			i++
			value = args[i]
		}
		vague = vague || strings.Contains(flag, unknown)
		switch flag {
		case "root":
			root = value
		case "remote":
			remote = value
		case "confirm":
			confirmed = true
			if !strings.Contains(value, unknown) {
				s.Token = value
			}
		}
	}
	operands = append(operands, "", "")
	switch command := operands[0]; {
	case command == "publish" || command == "undo":
		s.Action = map[string]Action{"publish": Publish, "undo": Undo}[command]
		s.Remote = remote
		s.Paths = nil
		if !vague {
			s.Paths = operands[1 : len(operands)-2]
		}
		if confirmed {
			s.note(confirms)
		} else if vague {
			s.note("may carry a token in a variable")
		}
	case confirmed && (command == "skills" || strings.Contains(command, unknown)):
		s.note(confirms)
	case command == "remotes" && operands[1] != "" && operands[1] != "list":
		s.note(changesList)
	case command == "hooks" && plain.Among(operands[1], "install uninstall"):
		s.note(changesHook)
	default:
		return
	}
	if root != "" {
		s.Root = root
	}
}

func (s *scanner) git(args []string) {
	var dirs []string
	for len(args) > 1 && strings.HasPrefix(args[0], "-") {
		option := args[0]
		args = args[1:]
		if plain.Among(option, "-C -c --git-dir --work-tree --config-env") {
			if option == "-C" {
				dirs = append(dirs, args[0])
			}
			option = args[0]
			args = args[1:]
		}
		s.setting(option, skipsHooks)
	}
	if len(args) == 0 {
		return
	}
	command := args[0]
	args = args[1:]
	switch command {
	case "config":
		reads := slices.ContainsFunc(args, func(a string) bool { return strings.HasPrefix(a, "--get") || plain.Among(a, "get list --list -l") })
		if last := len(args) - 1; !reads && last >= 0 && (slices.Contains(args, "--unset") || slices.Contains(args, "unset") || !strings.EqualFold(args[last], "core.hooksPath")) {
			s.setting(strings.Join(args, " "), changesHook)
		}
	case "lfs":
		if slices.Contains(args, "--force") || slices.Contains(args, "-f") {
			s.note(changesHook)
		}
	case "send-pack", "http-push":
		s.Action = Push
		s.note(skipsHooks)
	case "rm", "mv", "checkout", "restore":
		s.touches(strings.Join(args, " "))
	case "push", "commit", "merge", "rebase", "am":
		s.gitOptions(command, args)
		if command == "push" {
			s.Action = Push
			s.Dirs = append(s.Dirs, dirs...)
		}
	}
}

func (s *scanner) setting(text, reason string) {
	text = strings.ToLower(text)
	if strings.Contains(text, "core.hookspath") || strings.Contains(text, "--no-veri") {
		s.note(reason)
	} else if strings.Contains(text, "wikitool-pass") {
		s.note(confirms)
	}
}

func (s *scanner) gitOptions(command string, args []string) {
	var operands, implied []string
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		arg := args[i]
		short := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
		letters, _, _ := strings.Cut(arg, "m")
		// git takes any unambiguous start of a long option.
		if strings.HasPrefix(arg, "--no-veri") && !strings.Contains(arg, "signatures") || command == "commit" && short && strings.Contains(letters, "n") && !strings.HasPrefix(arg, "-u") {
			s.note(skipsHooks)
		}
		switch {
		case command == "push" && strings.Contains(arg, "wikitool-pass"):
			s.note(confirms)
		case command != "push" && (arg == "--message" || short && strings.HasSuffix(arg, "m")):
			i++
		case plain.Among(arg, "--all --branches --mirror --tags"):
			if arg != "--tags" {
				implied = append(implied, "refs/heads/*")
			}
			if arg == "--tags" || arg == "--mirror" {
				implied = append(implied, "refs/tags/*")
			}
		case !strings.HasPrefix(arg, "-") && (i == 0 || !plain.Among(args[i-1], "-o --push-option")):
			if len(operands) > 0 && (slices.Contains(args, "--delete") || slices.Contains(args, "-d")) {
				arg = ":" + arg
			}
			operands = append(operands, arg)
		}
	}
	if command == "push" {
		s.Remote = append(operands, "")[0]
		s.Refspecs = append(implied, operands[min(len(operands), 1):]...)
	}
}
