package cli

import (
	"net/url"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"wikitool/internal/atomicfile"
	"wikitool/internal/page"
	"wikitool/internal/program"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
	"wikitool/wiki"
)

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
		Full        sarifText `json:"fullDescription"`
		Help        sarifText `json:"help"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID       string           `json:"ruleId"`
		RuleIndex    int              `json:"ruleIndex"`
		Level        string           `json:"level"`
		Message      sarifText        `json:"message"`
		Locations    [1]sarifLocation `json:"locations"`
		Fingerprints struct {
			Line string `json:"primaryLocationLineHash,omitempty"`
		} `json:"partialFingerprints"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				Line      int `json:"startLine"`
				Column    int `json:"startColumn"`
				EndLine   int `json:"endLine"`
				EndColumn int `json:"endColumn"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
)

// sarifFile is what a result needs from the text of its file.
type sarifFile struct {
	lines  *textfile.Lines
	hashes []string
}

func readSARIFFile(root string, name relpath.Wiki) sarifFile {
	var text string
	// A finding may be just that the file is too large, or cannot be read.
	if info, err := os.Lstat(name.OnDisk(root)); err == nil && atomicfile.IsPlainFile(info) && info.Size() <= page.MaxSize {
		data, _ := os.ReadFile(name.OnDisk(root))
		decoded, _ := textfile.Decode(data)
		text = decoded.Text
	}
	return sarifFile{lines: textfile.NewLines(text), hashes: textfile.LineHashes(text)}
}

// sarifLog has each finding's region run to the end of its line.
func sarifLog(findings []wiki.Finding, root string, prefix relpath.Repo) sarif {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	driver := &run.Tool.Driver
	driver.Name = program.Name
	driver.Version, _ = program.Version()
	for _, rule := range lint.Rules() {
		silence := " If it is meant to stay, put <!-- wikitool-ignore " + rule.Name + " --> before it."
		driver.Rules = append(driver.Rules, sarifRule{
			ID:          rule.Name,
			Description: sarifText{Text: rule.Description},
			Full:        sarifText{Text: rule.Description + " " + rule.Help},
			Help:        sarifText{Text: rule.Help + silence},
		})
	}
	// In a SARIF message, "[text](target)" is a link.
	noLinks := strings.NewReplacer("](", `\](`)
	files := map[string]sarifFile{}
	for _, f := range findings {
		file, isRead := files[f.Path]
		if !isRead {
			file = readSARIFFile(root, relpath.Wiki(f.Path))
			files[f.Path] = file
		}
		result := sarifResult{RuleID: f.Rule, Level: f.Severity, Message: sarifText{Text: noLinks.Replace(plain.Line(f.Message))}}
		result.RuleIndex = slices.IndexFunc(driver.Rules, func(r sarifRule) bool { return r.ID == f.Rule })
		at := &result.Locations[0].Physical
		at.Artifact.URI = (&url.URL{Path: string(prefix.Join(f.Path))}).String()
		at.Region.Line = f.Line
		at.Region.Column = f.Column
		at.Region.EndLine = f.Line
		at.Region.EndColumn = max(utf8.RuneCountInString(file.lines.Text(f.Line)), f.Column) + 1
		result.Fingerprints.Line = file.hashes[min(f.Line, len(file.hashes))-1]
		run.Results = append(run.Results, result)
	}
	return sarif{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}}
}
