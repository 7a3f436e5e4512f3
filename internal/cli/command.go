package cli

// command describes a command once, for parsing, help, completion and the reference.
type command struct {
	name    string
	group   string
	summary string
	// brief is its line in the overview, which must fit a screen. Without one, it shares the next command's line.
	brief string
	// args is the arguments as the help shows them.
	args             string
	minArgs, maxArgs int
	// choices are the only values of the first argument, for completion.
	choices []string
	// flags point into the options struct that run reads.
	flags []flag
	// about says what the summary does not.
	about   string
	example string
	// exits are the exit codes beyond 0, 2 and 3.
	exits []int
	// dashWords takes an unknown word with one leading dash as an argument.
	dashWords bool
	// noJSON is true for a command that prints no result, and so takes no --json.
	noJSON bool
	run    func(*call) error
	// subs are the commands of a group such as "hooks", which has no run of its own.
	subs []command
}

// many is the maxArgs of a command that takes any number.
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

// commands returns every command, in the order of the help. Each call makes new options structs.
func commands() []command {
	return []command{
		initCommand(), doctorCommand(), versionCommand(), completionCommand(),
		searchCommand(), readCommand(), exploreCommand(), listCommand(), typesCommand(), statusCommand(), historyCommand(), webCommand(),
		newCommand(), editCommand(), mvCommand(), restoreCommand(), lintCommand(),
		publishCommand(), reviewCommand(), approveCommand(), syncCommand(), undoCommand(),
		remotesCommand(), hooksCommand(),
		mcpCommand(), codeCommand(), skillsCommand(), memoryCommand(),
	}
}
