package cli

import (
	"strings"

	"wikitool/internal/git"
	"wikitool/internal/text/relpath"
	"wikitool/wiki"
)

// repoPrefix returns the root's path in its repository, since CI names files from the top.
func (c *call) repoPrefix() relpath.Repo {
	if repo, err := git.Open(c.ctx, c.root()); err == nil {
		return repo.Prefix
	}
	return ""
}

// printAnnotations writes GitHub's workflow commands, in which a line break would start another command.
func printAnnotations(p *printer, findings []wiki.Finding, prefix relpath.Repo) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	for _, f := range findings {
		p.line("::%s file=%s,line=%d,col=%d,title=%s::%s", f.Severity, property.Replace(string(prefix.Join(f.Path))), f.Line, f.Column, f.Rule, data.Replace(f.Message))
	}
}
