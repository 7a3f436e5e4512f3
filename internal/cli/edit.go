package cli

import (
	"io"
	"os"
	"slices"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/textfile"
	"wikitool/internal/write/edit"
)

func editCommand() command {
	return command{
		name: "edit", group: groupWrite, summary: "Change one section, or a field, and nothing else", args: "PAGE[#SECTION]", least: 1, most: 1,
		about: "The text comes from stdin or --file. By default it replaces the section's body and its subsections, and the heading stays.",
		flags: []flag{
			option("append", "add the text at the end of the section, or of the page"), option("before", "add sections before this one"),
			option("after", "add sections after this one's last child"), option("delete", "remove the section with its children"),
			option("clear", "empty the section, and keep its heading"),
			text("file", "FILE", "read the text from a file"), text("etag", "ETAG", "refuse if the text has changed since it was read"),
			several("set", "KEY=VALUE", "set a field"), several("unset", "KEY", "remove a field"), dryRunFlag(),
		},
		example: "echo 'Net it by July.' | wikitool edit 'Kale#problems' --append\nwikitool edit Kale --set sow=June",
		run:     runEdit,
	}
}

func runEdit(c *call) error {
	req := edit.Request{Address: c.page(c.args[0]), Action: edit.Replace, Etag: c.text("etag")}
	for _, action := range []edit.Action{edit.Append, edit.Before, edit.After, edit.Clear, edit.Delete} {
		if c.is(string(action)) && req.Action != edit.Replace {
			return c.typed.mistake("--%s and --%s exclude each other", req.Action, action)
		} else if c.is(string(action)) {
			req.Action = action
		}
	}
	var fields []edit.Field
	for _, pair := range c.list("set") {
		key, value, ok := strings.Cut(pair, "=")
		if !ok || strings.TrimSpace(key) == "" {
			return c.typed.mistake("--set needs KEY=VALUE, not %q", pair)
		}
		fields = append(fields, edit.Field{Key: strings.TrimSpace(key), Value: value})
	}
	for _, key := range c.list("unset") {
		fields = append(fields, edit.Field{Key: key, Unset: true})
	}
	var res *edit.Result
	var err error
	switch {
	case len(fields) > 0 && (req.Action != edit.Replace || c.flags.IsSet("file")):
		return c.typed.mistake("change fields and a section in two commands")
	case len(fields) > 0:
		res, err = edit.Fields(c.ctx, c.editOptions(), req.Address, req.Etag, fields)
	default:
		if req.Action != edit.Delete && req.Action != edit.Clear {
			if req.Text, err = c.input(); err != nil {
				return err
			}
		}
		res, err = edit.Section(c.ctx, c.editOptions(), req)
	}
	return show(c, res, err, func(p *printer, res *edit.Result) {
		if printChanges(c, p, res); len(res.Files) == 0 {
			p.line("Nothing to change.")
		}
	})
}

// input returns the text from --file or stdin.
func (c *call) input() (string, error) {
	in := c.In
	if name := c.text("file"); name != "" && name != "-" {
		f, err := os.Open(name)
		if err != nil {
			return "", fault.Usage("usage", "cannot read the text: %w", err).Then("Check the path given to --file.")
		}
		defer f.Close()
		in = f
	} else if isTerminal(in) {
		return "", c.typed.mistake("there is no text; pipe it in, or give --file")
	}
	data, err := io.ReadAll(io.LimitReader(in, page.MaxSize+1))
	if err != nil {
		return "", err
	}
	file, err := textfile.Decode(data)
	if err != nil || len(data) > page.MaxSize {
		return "", fault.Usage("usage", "the input is binary, or larger than the limit of 16 MiB").Then("Give text in UTF-8.")
	}
	return file.Text, nil
}

func printChanges(c *call, p *printer, res *edit.Result) {
	for _, file := range res.Files {
		if p.diff(file.Diff); !c.is("dry-run") {
			p.line("Changed %s", file.Path)
		}
	}
	for _, skip := range res.Skipped {
		p.line("%s", p.style(yellow, skip.Reason))
	}
	if slices.ContainsFunc(res.Broken, func(b edit.Broken) bool { return !strings.HasPrefix(b.Rule, "broken-") }) {
		p.line("%s", p.style(red, "This adds "+plain.Count(len(res.Broken), "lint error")+":"))
	} else if len(res.Broken) > 0 {
		p.line("%s", p.style(red, "This breaks "+plain.Count(len(res.Broken), "link")+":"))
	}
	for _, b := range res.Broken {
		p.line("  %s:%d: %s", b.Path, b.Line, b.Message)
	}
}
