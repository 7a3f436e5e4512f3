package cli

import (
	"io"
	"os"
	"path/filepath"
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
	flags edit.Flags

	file                    optionalString
	etag                    string
	set, unset, add, remove []string
	where                   []string
	batch, dryRun           bool
}

func editCommand() command {
	o := &editOptions{}
	return command{
		name:    "edit",
		group:   groupWrite,
		summary: "Change a section or some fields, and nothing else",
		args:    "PAGE[#SECTION]...",
		maxArgs: many,
		about: "The text comes from stdin or --file. By default it replaces the section's body and its subsections, and the heading stays.\n" +
			"A change to fields may name several pages. Whatever it changes, it is all or nothing.",
		flags: []flag{
			boolFlag(&o.flags.Append, "append", "add the text at the end of the section, or of the page"),
			boolFlag(&o.flags.Before, "before", "add sections before this one"),
			boolFlag(&o.flags.After, "after", "add sections after this one's last child"),
			boolFlag(&o.flags.Delete, "delete", "remove the section with its children"),
			boolFlag(&o.flags.Clear, "clear", "empty the section, and keep its heading"),
			boolFlag(&o.flags.Create, "create", "make the section if it is missing or, for a path with no section, the page"),
			optionalFlag(&o.file, "file", "FILE", "read the text, or the batch, from a file"),
			stringFlag(&o.etag, "etag", "ETAG", "refuse if the text has changed since it was read"),
			listFlag(&o.set, "set", "KEY=VALUE", "set a field"),
			listFlag(&o.unset, "unset", "KEY", "remove a field"),
			listFlag(&o.add, "add", "KEY=VALUE", "add an item to a list, unless it has that"),
			listFlag(&o.remove, "remove", "KEY=VALUE", "remove an item from a list"),
			listFlag(&o.where, "where", "TEST", "change the fields of the pages that `list --where` gives"),
			boolFlag(&o.batch, "batch", `read many edits as JSON lines, each with "page", "text" and these flags' names`),
			dryRunFlag(&o.dryRun),
		},
		example: "echo 'Net it by July.' | wikitool edit 'Kale#problems' --append\nwikitool edit Kale Tomato --set sow=June --add tags=netted\n" +
			`echo '{"page":"Kale#Harvest","create":true,"text":"After a frost."}' | wikitool edit --batch`,
		run: o.run,
	}
}

func (o *editOptions) run(c *call) error {
	requests, err := o.requests(c)
	if err != nil {
		return err
	}
	res, err := edit.Edit(c.ctx, edit.Options{Root: c.root(), DryRun: o.dryRun}, requests...)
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

func (o *editOptions) requests(c *call) ([]edit.Request, error) {
	typed := map[edit.FieldAction][]string{edit.Set: o.set, edit.Unset: o.unset, edit.Add: o.add, edit.Remove: o.remove}
	for _, action := range edit.FieldActions() {
		changes, err := edit.ParseFields(action, typed[action])
		if err != nil {
			return nil, err
		}
		o.flags.Fields = append(o.flags.Fields, changes...)
	}
	o.flags.HasText = o.file.given
	action, err := o.flags.Action()
	if err != nil {
		return nil, err
	}
	if err := o.validate(c, action); err != nil {
		return nil, err
	}
	req := edit.Request{Where: o.where, Action: action, Create: o.flags.Create, Fields: o.flags.Fields, Etag: o.etag}
	if action != "" && action != edit.Delete && action != edit.Clear {
		req.Text, err = c.input(o.file.value)
		if err != nil {
			return nil, err
		}
	}
	switch {
	case o.batch:
		return readBatch(c, req.Text)
	case len(o.where) > 0:
		return []edit.Request{req}, nil
	}
	var requests []edit.Request
	for _, typed := range c.args {
		req.Address = c.pageOrNewPath(typed, req.Create)
		requests = append(requests, req)
	}
	return requests, nil
}

func (o *editOptions) validate(c *call, action edit.Action) error {
	describesEdit := action != edit.Replace || o.flags.Create || o.etag != "" || len(c.args)+len(o.where)+len(o.flags.Fields) > 0
	hasSeveral := len(c.args) > 1 || len(o.where) > 0
	switch {
	case o.batch && describesEdit:
		return c.usageError("with --batch, each line names its own page and flags")
	case o.batch:
	case len(c.args) == 0 && len(o.where) == 0:
		return c.usageError("%s needs PAGE[#SECTION], --where or --batch", c.line.name())
	case len(c.args) > 0 && len(o.where) > 0:
		return c.usageError("name the pages or give --where, and not both")
	case hasSeveral && (action != "" || o.etag != ""):
		return c.usageError("several pages go only with a change to fields; put quotes around a name with spaces, or use --batch")
	case action != "" && len(o.flags.Fields) > 0:
		return c.usageError("change fields and a section in two commands, or with --batch")
	}
	return nil
}

func readBatch(c *call, text string) ([]edit.Request, error) {
	requests, err := edit.ParseBatch(text, func(name string) (string, error) {
		if name == "-" {
			return "", c.usageError("stdin cannot give the text of one line")
		}
		return c.input(name)
	})
	for i, req := range requests {
		// A batch means the same in every folder: as in all JSON, its paths are from the root.
		if filepath.IsAbs(req.Address) {
			requests[i].Address = c.pageOrNewPath(req.Address, req.Create)
		}
	}
	return requests, err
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
	if file.Encoding == textfile.Damaged {
		return "", fault.Usage(fault.CodeUsage, "the input has bytes that are not UTF-8, which would be lost").Then("Give text in UTF-8.")
	}
	return file.Text, nil
}

func printChanges(p *printer, res *edit.Result, dryRun bool) {
	for _, file := range res.Files {
		p.diff(file.Diff)
		switch {
		case dryRun:
		case file.Created:
			p.line("Created %s", file.Path)
		case file.Removed:
			p.line("Removed %s", file.Path)
		default:
			p.line("Changed %s", file.Path)
		}
	}
	for _, note := range res.Notes {
		p.line("%s", p.style(yellow, note))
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
