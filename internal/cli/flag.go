package cli

import (
	"slices"

	urfave "github.com/urfave/cli/v2"
)

// flag ties a flag of the command line to a field of a command's options struct.
type flag struct {
	name  string
	short string
	kind  flagKind
	// valueName stands for the value in the help, as DIR does.
	valueName string
	usage     string
	// choices are the usual values, for completion.
	choices []string
	// store copies the parsed value into the field.
	store func(parsed *urfave.Context)
}

type flagKind uint8

const (
	boolKind flagKind = iota
	stringKind
	intKind
	// listKind may be given more than once.
	listKind
	// tokenKind has a value that may be left out.
	tokenKind
)

// optionalString is the value of a flag that means something even when it is given as "".
type optionalString struct {
	value string
	given bool
}

func boolFlag(field *bool, name, usage string) flag {
	store := func(parsed *urfave.Context) { *field = parsed.Bool(name) }
	return flag{name: name, kind: boolKind, usage: usage, store: store}
}

func stringFlag(field *string, name, valueName, usage string) flag {
	store := func(parsed *urfave.Context) { *field = parsed.String(name) }
	return flag{name: name, kind: stringKind, valueName: valueName, usage: usage, store: store}
}

func optionalFlag(field *optionalString, name, valueName, usage string) flag {
	store := func(parsed *urfave.Context) {
		*field = optionalString{value: parsed.String(name), given: parsed.IsSet(name)}
	}
	return flag{name: name, kind: stringKind, valueName: valueName, usage: usage, store: store}
}

// tokenFlag takes a token, or stands alone.
func tokenFlag(field *optionalString, name, usage string) flag {
	f := optionalFlag(field, name, "TOKEN", usage)
	f.kind = tokenKind
	return f
}

func intFlag(field *int, name, usage string) flag {
	store := func(parsed *urfave.Context) { *field = parsed.Int(name) }
	return flag{name: name, kind: intKind, valueName: "N", usage: usage, store: store}
}

func listFlag(field *[]string, name, valueName, usage string) flag {
	store := func(parsed *urfave.Context) { *field = parsed.StringSlice(name) }
	return flag{name: name, kind: listKind, valueName: valueName, usage: usage, store: store}
}

func (f flag) withChoices(choices ...string) flag {
	f.choices = choices
	return f
}

// declare returns the flag as urfave/cli needs it.
func (f flag) declare() urfave.Flag {
	switch f.kind {
	case boolKind:
		return &urfave.BoolFlag{Name: f.name}
	case intKind:
		return &urfave.IntFlag{Name: f.name, Base: 10}
	case listKind:
		return &urfave.StringSliceFlag{Name: f.name, KeepSpace: true}
	default:
		return &urfave.StringFlag{Name: f.name}
	}
}

// commonOptions are the flags that nearly every command takes.
type commonOptions struct {
	rootFlag string
	json     bool
}

func (o *commonOptions) flags() []flag {
	return []flag{
		stringFlag(&o.rootFlag, "root", "DIR", "the wiki's folder"),
		boolFlag(&o.json, "json", "print the result as JSON"),
	}
}

// commonFlags is for a caller that needs only their names and their help.
func commonFlags() []flag { return new(commonOptions).flags() }

// flagsWith returns the command's own flags, and those of the common ones that it takes.
func (c *command) flagsWith(common []flag) []flag {
	all := slices.Concat(c.flags, common)
	return slices.DeleteFunc(all, func(f flag) bool { return c.noJSON && f.name == "json" })
}

func (c *command) allFlags() []flag { return c.flagsWith(commonFlags()) }

func dryRunFlag(field *bool) flag {
	return boolFlag(field, "dry-run", "show what would happen, and change nothing")
}

func remoteFlag(field *string) flag {
	return stringFlag(field, "remote", "NAME", "the remote to use instead of the branch's own")
}
