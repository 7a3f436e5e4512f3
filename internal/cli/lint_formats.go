package cli

import (
	"net/url"
	"slices"
	"strings"

	"wikitool/internal/git"
	"wikitool/internal/program"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/plain"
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
		p.line("::%s file=%s,line=%d,col=%d,title=%s::%s", f.Severity, property.Replace(string(prefix)+f.Path), f.Line, f.Column, f.Rule, data.Replace(f.Message))
	}
}

// The parts of SARIF 2.1.0 that are used.
type (
	sarif struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name    string      `json:"name"`
				Version string      `json:"version"`
				Rules   []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		ColumnKind string        `json:"columnKind"`
		Results    []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID          string    `json:"id"`
		Description sarifText `json:"shortDescription"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID    string           `json:"ruleId"`
		RuleIndex int              `json:"ruleIndex"`
		Level     string           `json:"level"`
		Message   sarifText        `json:"message"`
		Locations [1]sarifLocation `json:"locations"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				Line   int `json:"startLine"`
				Column int `json:"startColumn"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
)

func sarifLog(findings []wiki.Finding, prefix relpath.Repo) sarif {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	driver := &run.Tool.Driver
	driver.Name = program.Name
	driver.Version, _ = program.Version()
	for _, rule := range lint.Rules() {
		driver.Rules = append(driver.Rules, sarifRule{ID: rule.Name, Description: sarifText{Text: rule.Description}})
	}
	// In a SARIF message, "[text](target)" is a link.
	noLinks := strings.NewReplacer("](", `\](`)
	for _, f := range findings {
		result := sarifResult{RuleID: f.Rule, Level: f.Severity, Message: sarifText{Text: noLinks.Replace(plain.Line(f.Message))}}
		result.RuleIndex = slices.IndexFunc(driver.Rules, func(r sarifRule) bool { return r.ID == f.Rule })
		at := &result.Locations[0].Physical
		at.Artifact.URI = (&url.URL{Path: string(prefix) + f.Path}).String()
		at.Region.Line = f.Line
		at.Region.Column = f.Column
		run.Results = append(run.Results, result)
	}
	return sarif{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}}
}
