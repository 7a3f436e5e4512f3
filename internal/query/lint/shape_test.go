package lint

import (
	"fmt"
	"strings"
	"testing"

	"wikitool/internal/config"
	"wikitool/internal/page"
	"wikitool/internal/text/relpath"
)

func TestTheCommonShapeCoversItsLinks(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		// A "%" in the target stands for the link's number.
		target       string
		links, pages int
		want         string
	}{
		{"g", 12, 4, "g"},
		{"../../api/type-%.html", 12, 4, "**/api/*"},
		{"/reference/v1/%/", 12, 4, "/reference/v1/*"},
		{"#config.%", 12, 4, "#config.*"},
		{"settings.md#config.%", 12, 4, "settings.md#*"},
		{"/examples/#demo-%", 12, 4, "/examples#*"},
		{"../../examples.md#demo-%", 12, 4, "**/examples.md#*"},
		{"./examples.md#demo-%", 12, 4, "examples.md#*"},
		{"./api/type-%.html", 12, 4, "api/*"},
		{"examples.md#demo", 12, 4, "#demo"},
		{"#demo-%", 12, 4, ""},
		{"page-%.md", 12, 4, ""},
		{"/api/%/", 2000, 40, "/api/*"},
		{"g", 9, 4, ""},
		{"g", 12, 2, ""},
	} {
		var findings []Finding
		for i := range c.links {
			file := relpath.Wiki(fmt.Sprintf("a/b/%d.md", i*c.pages/c.links))
			findings = append(findings, Finding{Severity: Error, Path: file, deadPath: strings.ReplaceAll(c.target, "%", fmt.Sprint(i))})
		}
		shape, found := CommonShape(findings)
		if found != (c.want != "") || found && shape != (Shape{Pattern: c.want, Links: c.links}) {
			t.Errorf("%+v: got %+v, %v", c, shape, found)
		}
		settings := config.Links{Ignore: []string{shape.Pattern}}
		for _, f := range findings {
			ref, _ := page.ParseURL(f.deadPath)
			if found && !settings.Ignores(f.Path, ref) {
				t.Errorf("%q does not cover %q", shape.Pattern, f.deadPath)
			}
		}
	}
}
