package cli

import (
	"io"
	"os"
	"slices"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textfile"
	"wikitool/internal/write/edit"
)

type editOptions struct {
	append, before, after, delete, clear bool

	file       optionalString
	etag       string
	set, unset []string
	dryRun     bool
}

func editCommand() command {
	o := &editOptions{}
	return command{
		name:    "edit",
		group:   groupWrite,
		summary: "Change one section, or a field, and nothing else",
		args:    "PAGE[#SECTION]",
		minArgs: 1,
		maxArgs: 1,
		about:   "The text comes from stdin or --file. By default it replaces the section's body and its subsections, and the heading stays.",
		flags: []flag{
			boolFlag(&o.append, "append", "add the text at the end of the section, or of the page"),
			boolFlag(&o.before, "before", "add sections before this one"),
			boolFlag(&o.after, "after", "add sections after this one's last child"),
			boolFlag(&o.delete, "delete", "remove the section with its children"),
			boolFlag(&o.clear, "clear", "empty the section, and keep its heading"),
			optionalFlag(&o.file, "file", "FILE", "read the text from a file"),
			stringFlag(&o.etag, "etag", "ETAG", "refuse if the text has changed since it was read"),
			listFlag(&o.set, "set", "KEY=VALUE", "set a field"),
			listFlag(&o.unset, "unset", "KEY", "remove a field"),
			dryRunFlag(&o.dryRun),
		},
		example: "echo 'Net it by July.' | wikitool edit 'Kale#problems' --append\nwikitool edit Kale --set sow=June",
		run:     o.run,
	}
}

func (o *editOptions) run(c *call) error {
	res, err := o.change(c)
	if err != nil {
		return err
	}
	return show(c, res, func(p *printer, res *edit.Result) {
		printChanges(p, res, o.dryRun)
		if len(res.Files) == 0 {
			p.line("Nothing to change.")
		}
	})
}

// change edits the fields or the section, whichever the flags ask for.
func (o *editOptions) change(c *call) (*edit.Result, error) {
	action, err := o.action(c)
	if err != nil {
		return nil, err
	}
	fields, err := o.fields(c)
	if err != nil {
		return nil, err
	}
	options := edit.Options{Root: c.root(), DryRun: o.dryRun}
	req := edit.Request{Address: c.page(c.args[0]), Action: action, Etag: o.etag}
	if len(fields) > 0 {
		if action != edit.Replace || o.file.given {
			return nil, c.usageError("change fields and a section in two commands")
		}
		return edit.Fields(c.ctx, options, req.Address, req.Etag, fields)
	}
	if action != edit.Delete && action != edit.Clear {
		req.Text, err = c.input(o.file.value)
		if err != nil {
			return nil, err
		}
	}
	return edit.Section(c.ctx, options, req)
}

func (o *editOptions) action(c *call) (edit.Action, error) {
	given := map[edit.Action]bool{edit.Append: o.append, edit.Before: o.before, edit.After: o.after, edit.Clear: o.clear, edit.Delete: o.delete}
	chosen := edit.Replace
	for _, action := range []edit.Action{edit.Append, edit.Before, edit.After, edit.Clear, edit.Delete} {
		if !given[action] {
			continue
		}
		if chosen != edit.Replace {
			return "", c.usageError("--%s and --%s exclude each other", chosen, action)
		}
		chosen = action
	}
	return chosen, nil
}

func (o *editOptions) fields(c *call) ([]edit.Field, error) {
	var fields []edit.Field
	for _, pair := range o.set {
		key, value, ok := strings.Cut(pair, "=")
		if !ok || strings.TrimSpace(key) == "" {
			return nil, c.usageError("--set needs KEY=VALUE, not %q", pair)
		}
		fields = append(fields, edit.Field{Key: strings.TrimSpace(key), Value: value})
	}
	for _, key := range o.unset {
		fields = append(fields, edit.Field{Key: key, Unset: true})
	}
	return fields, nil
}

// input returns the text in the named file or, for "" and "-", on stdin.
func (c *call) input(name string) (string, error) {
	in := c.In
	if name != "" && name != "-" {
		f, err := os.Open(name)
		if err != nil {
			return "", fault.Usage(fault.CodeUsage, "cannot read the text: %w", err).Then("Check the path given to --file.")
		}
		defer f.Close()
		in = f
	} else if isTerminal(in) {
		return "", c.usageError("there is no text; pipe it in, or give --file")
	}
	data, err := io.ReadAll(io.LimitReader(in, page.MaxSize+1))
	if err != nil {
		return "", err
	}
	file, err := textfile.Decode(data)
	if err != nil || len(data) > page.MaxSize {
		return "", fault.Usage(fault.CodeUsage, "the input is binary, or larger than the limit of 16 MiB").Then("Give text in UTF-8.")
	}
	return file.Text, nil
}

func printChanges(p *printer, res *edit.Result, dryRun bool) {
	for _, file := range res.Files {
		p.diff(file.Diff)
		if !dryRun {
			p.line("Changed %s", file.Path)
		}
	}
	for _, skip := range res.Skipped {
		p.line("%s", p.style(yellow, skip.Reason))
	}
	if slices.ContainsFunc(res.Broken, func(b lint.Finding) bool { return !strings.HasPrefix(b.Rule, "broken-") }) {
		p.line("%s", p.style(red, "This adds "+plain.Count(len(res.Broken), "lint error")+":"))
	} else if len(res.Broken) > 0 {
		p.line("%s", p.style(red, "This breaks "+plain.Count(len(res.Broken), "link")+":"))
	}
	for _, b := range res.Broken {
		p.line("  %s:%d: %s", b.Path, b.Line, b.Message)
	}
}
