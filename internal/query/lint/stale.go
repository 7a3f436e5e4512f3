package lint

import (
	"strings"

	"wikitool/internal/page/fields"
)

func stale(c *pageCheck) {
	field := c.page.Fields.Get("stale_after")
	if field.Text == "" || c.page.IsTemplate {
		return
	}
	limit, ok := fields.ParseTime(field.Text)
	if !ok {
		c.report(field.Line, 1, "date", "stale_after is not a date that can be read one way only; write it as YYYY-MM-DD")
		return
	}
	if !strings.Contains(field.Text, ":") {
		limit = limit.AddDate(0, 0, 1) // the day itself still counts
	}
	if c.lookBeyond().now.After(limit) {
		c.report(field.Line, 1, "", "the page has been stale since "+field.Text+"; check it, then move stale_after on")
	}
}
