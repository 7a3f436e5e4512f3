package outgoing

import (
	"fmt"
	"strings"

	"wikitool/internal/git"
	"wikitool/internal/page"
	"wikitool/internal/text/plain"
)

// commitMessage writes a commit message from a change.
func commitMessage(repo *git.Repo, changes []git.Change) string {
	verbs := []string{"add", "update", "rename", "delete"}
	names := map[string][]string{}
	var body strings.Builder
	for i, c := range changes {
		file, _ := repo.WikiPath(c.New.Path)
		verb := "update"
		name := page.Name(file)
		detail := string(file)
		switch {
		case c.Old.ID == "":
			verb = "add"
		case c.New.ID == "":
			verb = "delete"
		case c.Old.Path != c.New.Path:
			old, _ := repo.WikiPath(c.Old.Path)
			verb = "rename"
			name = fmt.Sprintf("%s to %s", page.TrimExt(old), page.TrimExt(file))
			detail = fmt.Sprintf("%s to %s", old, file)
		}
		names[verb] = append(names[verb], plain.Line(name))
		if i < 50 {
			fmt.Fprintf(&body, "- %s %s\n", verb, plain.Line(detail))
		} else if i == 50 {
			fmt.Fprintf(&body, "- and %d more\n", len(changes)-i)
		}
	}
	var byName, byCount []string
	for _, verb := range verbs {
		if list := names[verb]; len(list) > 0 {
			byName = append(byName, verb+" "+strings.Join(list, ", "))
			byCount = append(byCount, verb+" "+plain.Count(len(list), "file"))
		}
	}
	subject := strings.Join(byName, "; ")
	if len(subject) > 72 && len(changes) > 1 {
		subject = strings.Join(byCount, ", ")
	}
	subject = strings.ToUpper(subject[:1]) + subject[1:]
	if len(changes) == 1 {
		return subject
	}
	return subject + "\n\n" + body.String()
}
