package lint

import (
	"fmt"
	"unicode/utf8"

	"wikitool/internal/page"
	"wikitool/internal/page/fields"
)

func skill(c *pageCheck) {
	if c.page.Path.Base() != "SKILL.md" || c.page.Unreadable != "" || c.page.IsTemplate {
		return
	}
	if c.page.HasTOML {
		c.report(1, 1, "frontmatter", "a skill's frontmatter must be YAML, between lines of ---")
	}
	name := c.page.Fields.Get("name")
	folder := c.page.Path.Dir().Base()
	switch {
	case name.Text == "" || utf8.RuneCountInString(name.Text) > 64 || page.Hyphenate(name.Text) != name.Text:
		c.report(name.Line, 1, "name", "a skill needs a name of 1 to 64 lower-case letters, digits and single hyphens")
	case name.Text != folder && folder != ".":
		c.report(name.Line, 1, "name", fmt.Sprintf("the skill's name must equal its folder's; write %q, or rename the folder", folder))
	}
	if v := c.page.Fields.Get("description"); v.Text == "" || utf8.RuneCountInString(v.Text) > 1024 {
		c.report(v.Line, 1, "description", "a skill needs a description of 1 to 1,024 characters that says when to use it")
	}
	if v := c.page.Fields.Get("compatibility"); utf8.RuneCountInString(v.Text) > 500 {
		c.report(v.Line, 1, "compatibility", "compatibility may have 500 characters; shorten it")
	}
	if v := c.page.Fields.Get("metadata"); v.Kind != fields.Null && v.Kind != fields.Map {
		c.report(v.Line, 1, "metadata", `metadata must hold lines of "key: value"`)
	}
}
