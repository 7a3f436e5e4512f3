package cli

import (
	"strings"

	"wikitool/internal/text/plain"
	"wikitool/wiki"
)

type typesOptions struct {
	infer  bool
	window wiki.Window
}

func typesCommand() command {
	o := &typesOptions{}
	infer := boolFlag(&o.infer, "infer", "print a starting spec from the pages of type NAME")
	return command{
		name: "types", group: groupRead, summary: "List the page types, or describe one", args: "[NAME]", maxArgs: 1,
		flags:   append([]flag{infer}, windowFlags(&o.window, "all by default")...),
		example: "wikitool types crop",
		run:     o.run,
	}
}

func (o *typesOptions) run(c *call) error {
	w, err := c.wiki()
	if err != nil {
		return err
	}
	if len(c.args) == 1 {
		res, err := w.DescribeType(c.ctx, wiki.TypeRequest{Name: c.args[0], Infer: o.infer})
		if err != nil {
			return err
		}
		return show(c, res, printType)
	}
	if o.infer {
		return c.usageError("--infer needs the name of a type")
	}
	res, err := w.Types(c.ctx, wiki.TypesRequest{Window: o.window})
	if err != nil {
		return err
	}
	return show(c, res, printTypes)
}

func printTypes(p *printer, res *wiki.TypesResult) {
	if len(res.Types) == 0 {
		p.line("No page has a type, and there are no specs.")
	}
	for _, t := range res.Types {
		printTypeInfo(p, t)
	}
	printFields(p, res.FieldList)
}

func printTypeInfo(p *printer, t wiki.TypeInfo) {
	about := styled(plain.Line(t.Description))
	if t.Spec == "" {
		about = p.style(dim, "no spec")
	}
	p.line("%s (%s)  %s", p.style(bold, t.Name), plain.Count(t.Pages, "page"), about)
}

func printFields(p *printer, list wiki.FieldList) {
	if len(list.Fields) > 0 {
		p.line("\nFields in use (%d of %d):", len(list.Fields), list.FieldsTotal)
	}
	for _, f := range list.Fields {
		p.line("  %s: %s, in %s", f.Name, strings.Join(f.Kinds, " or "), plain.Count(f.Pages, "page"))
	}
}

func printType(p *printer, t *wiki.TypeResult) {
	if t.Inferred != "" {
		p.block(t.Inferred)
		return
	}
	printTypeInfo(p, t.TypeInfo)
	if t.Spec == "" {
		printFields(p, t.FieldList)
		return
	}
	if t.Folder != "" {
		p.line("Folder:   %s", t.Folder)
	}
	if len(t.Sections) > 0 {
		p.line("Sections: %s", strings.Join(t.Sections, ", "))
	}
	p.line("Schema:   %s\n", string(t.Schema))
	p.block(t.Guidance)
}
