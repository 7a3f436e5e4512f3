package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"wikitool/internal/corpus"
	"wikitool/internal/git"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/wiki"
)

func (d *checker) configuration(ctx context.Context) (Check, error) {
	valid := ok("the settings are valid")
	if d.configErr != nil || len(d.cfg.Publish.AlwaysConfirm) == 0 {
		return valid, d.configErr
	}
	_, s, err := corpus.OpenPages(ctx, d.Root, corpus.Options{ReadOnly: true})
	if err != nil {
		return Check{}, err
	}
	for _, pattern := range d.cfg.Publish.AlwaysConfirm {
		if file, isMissed := nearMiss(pattern, s.Files); isMissed {
			message := fmt.Sprintf("%q under publish.always_confirm matches no file, so %s needs no token", pattern, file)
			return warn(message, "Write the glob from the wiki's root, in the case that the names have."), nil
		}
	}
	return valid, nil
}

// nearMiss returns a file that a glob which matches nothing would match in another case or folder.
// A glob with no such file may be meant for files that are yet to come.
func nearMiss(pattern string, files []relpath.Wiki) (relpath.Wiki, bool) {
	if slices.ContainsFunc(files, func(file relpath.Wiki) bool { return glob.Match([]string{pattern}, file) }) {
		return "", false
	}
	looser := []string{"**/" + strings.ToLower(pattern)}
	for _, file := range files {
		if glob.Match(looser, strings.ToLower(string(file))) {
			return file, true
		}
	}
	return "", false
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
	since := d.Since
	// An error that the base has fixed since the fork is not the branch's.
	if d.Gates && d.fork != d.proposed.Base {
		since = git.Short(d.fork)
	}
	res, err := w.Lint(ctx, wiki.LintRequest{Since: since, Window: wiki.Window{Limit: 3}})
	if err != nil {
		return Check{}, err
	}
	message := plain.Count(res.Errors, "error") + ", " + plain.Count(res.Warnings, "warning")
	command := []string{"wikitool", "lint"}
	if since != "" {
		message = message + " new since " + since
		command = append(command, "--since", since)
	}
	if res.Errors == 0 {
		return ok(message), nil
	}
	for _, f := range res.Findings[:min(res.Errors, len(res.Findings))] {
		message += fmt.Sprintf("; %s:%d: %s", f.Path, f.Line, f.Rule)
	}
	approvers, err := d.approvedWithErrors(ctx)
	if approvers != "" {
		return ok(message + "; approved by " + approvers), nil
	}
	return fail(message, plain.Shell(command...)), err
}
