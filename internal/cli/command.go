package cli

import (
	"slices"

	urfave "github.com/urfave/cli/v2"
)

// command describes a command once, for parsing, help, completion and the reference.
type command struct {
	name    string
	group   string
	summary string
	// brief is its line in the overview, which must fit a screen. Without one, it shares the next command's line.
	brief string
	// args is the arguments as the help shows them; least and most bound their number.
	args        string
	least, most int
	// choices are the only values of the first argument, for completion.
	choices []string
	flags   []flag
	// about says what the summary does not.
	about   string
	example string
	// exits are the exit codes beyond 0, 2 and 3.
	exits []int
	// dashWords takes an unknown word with one leading dash as an argument.
	dashWords bool
	// silent prints no result, and so takes no --json.
	silent bool
	run    func(*call) error
	subs   []command
}

const many = 1 << 30

// The groups of the help, in order.
const (
	groupStart   = "Start"
	groupRead    = "Read"
	groupWrite   = "Write"
	groupPublish = "Publish"
	groupGuard   = "Guard"
	groupAgents  = "Agents"
)

func commands() []command {
	return []command{
		initCommand(), doctorCommand(), versionCommand(), completionCommand(),
		searchCommand(), readCommand(), exploreCommand(), listCommand(), typesCommand(), statusCommand(), webCommand(),
		newCommand(), editCommand(), mvCommand(), lintCommand(),
		publishCommand(), reviewCommand(), syncCommand(), undoCommand(),
		remotesCommand(), hooksCommand(),
		mcpCommand(), codeCommand(), skillsCommand(), memoryCommand(),
	}
}

type flagKind uint8

const (
	switchFlag flagKind = iota
	textFlag
	numberFlag
	// listFlag may be given more than once.
	listFlag
	// tokenFlag has a value that may be left out.
	tokenFlag
)

type flag struct {
	name  string
	kind  flagKind
	value string
	usage string
	short string
	// choices are the usual values, for completion.
	choices []string
}

func (f flag) among(choices ...string) flag {
	f.choices = choices
	return f
}

func option(name, usage string) flag { return flag{name: name, usage: usage} }
func text(name, value, usage string) flag {
	return flag{name: name, kind: textFlag, value: value, usage: usage}
}
func number(name, usage string) flag {
	return flag{name: name, kind: numberFlag, value: "N", usage: usage}
}
func several(name, value, usage string) flag {
	return flag{name: name, kind: listFlag, value: value, usage: usage}
}

func commonFlags() []flag {
	return []flag{text("root", "DIR", "the wiki's folder"), option("json", "print the result as JSON")}
}

func (c *command) allFlags() []flag {
	if c.silent {
		return slices.Concat(c.flags, commonFlags()[:1])
	}
	return slices.Concat(c.flags, commonFlags())
}

func (f flag) declare() urfave.Flag {
	switch f.kind {
	case switchFlag:
		return &urfave.BoolFlag{Name: f.name}
	case numberFlag:
		return &urfave.IntFlag{Name: f.name, Base: 10}
	case listFlag:
		return &urfave.StringSliceFlag{Name: f.name, KeepSpace: true}
	default:
		return &urfave.StringFlag{Name: f.name}
	}
}
