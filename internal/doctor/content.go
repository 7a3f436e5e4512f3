package doctor

import (
	"context"
	"fmt"

	"wikitool/internal/corpus"
	"wikitool/internal/text/plain"
	"wikitool/wiki"
)

func (d *checker) configuration(context.Context) (Check, error) {
	return ok("the settings are valid"), d.configErr
}

func skipped() Check {
	return warn("not checked, because the settings are invalid", "See the check config.")
}

func (d *checker) unreadable(ctx context.Context) (Check, error) {
	if d.configErr != nil {
		return skipped(), nil
	}
	_, s, err := corpus.OpenPages(ctx, d.Root, corpus.Options{})
	if err != nil {
		return Check{}, err
	}
	var names []string
	for _, i := range s.Unreadable() {
		names = append(names, string(s.Path(i)))
	}
	switch {
	case len(names) == 0:
		return ok(plain.Count(s.Len(), "page") + ", all readable"), nil
	case d.Since != "":
		return ok(plain.Count(len(names), "page") + " cannot be read in full; the check lint says whether that is new"), nil
	}
	message := plain.Count(len(names), "page") + " cannot be read in full: " + plain.List(names, 5)
	return warn(message, "wikitool lint says why, and wikitool lint --fix repairs the common errors"), nil
}

func (d *checker) lint(ctx context.Context) (Check, error) {
	if d.configErr != nil {
		return skipped(), nil
	}
	w, err := wiki.OpenContext(ctx, d.Root)
	if err != nil {
		return Check{}, err
	}
	res, err := w.Lint(ctx, wiki.LintRequest{Since: d.Since, Window: wiki.Window{Limit: 3}})
	if err != nil {
		return Check{}, err
	}
	message := plain.Count(res.Errors, "error") + ", " + plain.Count(res.Warnings, "warning")
	command := []string{"wikitool", "lint"}
	if d.Since != "" {
		message = message + " new since " + d.Since
		command = append(command, "--since", d.Since)
	}
	if res.Errors == 0 {
		return ok(message), nil
	}
	for _, f := range res.Findings[:min(res.Errors, len(res.Findings))] {
		message += fmt.Sprintf("; %s:%d: %s", f.Path, f.Line, f.Rule)
	}
	return fail(message, plain.Shell(command...)), nil
}
