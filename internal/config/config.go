// Package config owns the wiki's root, its file .wikitool.yml, and which files that makes pages.
//
// [FindRoot] finds the root. [Load] reads the settings on disk, and [Parse] those from a commit. To
// add a setting, give [Config] a field and the table in Parse a key.
package config

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"wikitool/gates"
	"wikitool/internal/atomicfile"
	"wikitool/internal/config/approver"
	"wikitool/internal/fault"
	"wikitool/internal/page"
	"wikitool/internal/page/dialect"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/relpath"
)

// FileName is the name of the configuration file, at the wiki's root.
const FileName = ".wikitool.yml"

// AllowListFile is the name of the list of URLs that may be pushed to, at the wiki's root.
const AllowListFile = ".wikitool-remotes.json"

// Config is the wiki's settings. Paths and globs are relative to the root.
type Config struct {
	Pages       []relpath.Wiki
	Sources     []relpath.Wiki
	Exclude     []string
	Types       relpath.Wiki
	Languages   []string
	WantedPages bool
	Links       Links
	// Lint is in the order of the file.
	Lint    []LintSetting
	Publish Publish
}

// Links says how links are read.
type Links struct {
	// Dialects override what the wiki's own files say, in this order.
	Dialects []dialect.Choice
	// LabelFirst selects the pipe order of a GitHub wiki. If HasLabelOrder is true, the wiki has said so, and no dialect changes that.
	LabelFirst, HasLabelOrder bool
	// SiteRoot is the folder in which links that start with SitePrefix begin.
	// It is empty if the wiki does not say.
	SiteRoot   relpath.Wiki
	SitePrefix string
	// Ignore holds patterns for the targets that a site's own code makes.
	Ignore []string
}

// Ignores reports whether a pattern of Ignore matches a link's target, as it is written or as a path from the root.
// A pattern with a "#" in it is for the target and its fragment together, and one that starts so for that fragment in any page.
func (l *Links) Ignores(from relpath.Wiki, ref page.Ref) bool {
	for _, pattern := range l.Ignore {
		if strings.HasPrefix(pattern, "#") && glob.Match([]string{pattern}, "#"+ref.Fragment) {
			return true
		}
		fragment := ""
		if strings.Contains(pattern, "#") {
			fragment = "#" + ref.Fragment
		}
		fromRoot := from.Dir().Join(ref.Target)
		if ref.Target == "" {
			fromRoot = from
		}
		for _, target := range [...]string{ref.Target, path.Clean(ref.Target), string(fromRoot)} {
			if glob.Match([]string{pattern}, target+fragment) {
				return true
			}
		}
	}
	return false
}

// LintSetting gives a rule a severity, in the files that Glob matches or in all.
type LintSetting struct {
	Glob, Rule, Severity string
	Line                 int
}

// Publish is the policy that the gates apply, and the default remote.
type Publish struct {
	Remote         string
	ConfirmAt      gates.Limits
	Uncounted      []string
	Immutable      []string
	AppendOnly     []string
	AlwaysConfirm  []string
	AllowedSecrets []string
	// NetworkTimeout is how long a remote may send nothing.
	NetworkTimeout time.Duration
	Merge          MergeMode
	// PullRequests sends changes to branches of their own, and lets only the default branch ask for tokens.
	PullRequests bool
	// Approvers, if there are any, must sign a change that a gate holds.
	Approvers approver.List
}

// MergeMode says how two people's edits to a page are merged.
type MergeMode string

// The modes.
const (
	MergeProse MergeMode = "prose"
	// MergeLines leaves it to git.
	MergeLines MergeMode = "lines"
)

// Default returns the settings of a wiki that has no configuration file.
func Default() Config {
	return Config{
		Pages: []relpath.Wiki{"."}, Sources: []relpath.Wiki{"raw"}, Types: "types", Languages: []string{"en"},
		Links: Links{SitePrefix: "/"},
		Publish: Publish{
			Remote: "origin", NetworkTimeout: time.Minute, Merge: MergeProse,
			ConfirmAt: gates.DefaultLimits(),
		},
	}
}

// Load reads the configuration of the wiki at root.
func Load(root string) (Config, error) {
	name := filepath.Join(root, FileName)
	info, err := os.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return Default(), nil
	}
	if err == nil && !atomicfile.IsPlainFile(info) {
		return Default(), fault.Usage(fault.CodeConfig, "%s is not a regular file", FileName).Then("Replace it with a file, or remove it.")
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return Default(), fault.Usage(fault.CodeConfig, "cannot read %s: %w", FileName, err).Then("Check the file's permissions.")
	}
	return Parse(data)
}

// NetworkTimeoutEnv overrides publish.network_timeout, for a machine with a slow link.
const NetworkTimeoutEnv = "WIKITOOL_NETWORK_TIMEOUT"

// NetworkTimeout returns how long a remote of the wiki at root may send nothing.
func NetworkTimeout(root string) (time.Duration, error) {
	cfg, _ := Load(root) // an invalid file gives the default, since a sync may be what repairs it
	return NetworkTimeoutOr(cfg.Publish.NetworkTimeout)
}

// NetworkTimeoutOr returns the limit that the environment sets, or else the configured one.
func NetworkTimeoutOr(configured time.Duration) (time.Duration, error) {
	value := os.Getenv(NetworkTimeoutEnv)
	if value == "" {
		return configured, nil
	}
	timeout, err := duration(value)
	if err != nil {
		return 0, fault.Usage(fault.CodeConfig, "%s: %w", NetworkTimeoutEnv, err).Then("Correct that variable, or unset it.")
	}
	return timeout, nil
}

func underAny(file relpath.Wiki, folders []relpath.Wiki) bool {
	return slices.ContainsFunc(folders, func(folder relpath.Wiki) bool { return glob.Under(file, folder) })
}

// IsHidden reports whether a file is kept out of the wiki, by a dot in its path or by `exclude`.
func (c *Config) IsHidden(file relpath.Wiki) bool {
	return file.IsHidden() || glob.Match(c.Exclude, file)
}

// IsPage reports whether a file that git does not ignore is a page.
func (c *Config) IsPage(file relpath.Wiki) bool {
	return page.SyntaxOf(file) != page.NoSyntax && (underAny(file, c.Pages) || glob.Under(file, c.Types)) &&
		!underAny(file, c.Sources) && !c.IsHidden(file)
}

// IsSource reports whether file is source material.
func (c *Config) IsSource(file relpath.Wiki) bool {
	return underAny(file, c.Sources) && !c.IsHidden(file)
}

// ParseOptions returns those for a page of a wiki that has some sites. The settings win over those.
func (c *Config) ParseOptions(sites *dialect.Sites, file relpath.Wiki) page.Options {
	opts := sites.Options(file)
	if c.Links.LabelFirst {
		opts.Wikilinks = page.LabelFirst
	} else if c.Links.HasLabelOrder {
		opts.Wikilinks = page.TargetFirst
	}
	return opts
}

// LintsLike reports whether two configurations have the same settings for pages, links and lint.
func (c *Config) LintsLike(other *Config) bool {
	sameSetting := func(a, b LintSetting) bool { return a.Glob == b.Glob && a.Rule == b.Rule && a.Severity == b.Severity }
	samePages := slices.Equal(c.Pages, other.Pages) && slices.Equal(c.Sources, other.Sources) && slices.Equal(c.Exclude, other.Exclude)
	sameLinks := c.WantedPages == other.WantedPages && reflect.DeepEqual(c.Links, other.Links)
	return samePages && sameLinks && c.Types == other.Types && slices.EqualFunc(c.Lint, other.Lint, sameSetting)
}

// Policy returns the rules that the configuration sets for the gates. It has no allow-list, which is a file of its own.
func (c *Config) Policy() gates.Policy {
	return gates.Policy{
		Limits:         c.Publish.ConfirmAt,
		Uncounted:      c.Publish.Uncounted,
		Immutable:      c.Publish.Immutable,
		AppendOnly:     c.Publish.AppendOnly,
		AlwaysConfirm:  c.Publish.AlwaysConfirm,
		AllowedSecrets: c.Publish.AllowedSecrets,
		PullRequests:   c.Publish.PullRequests,
		Signatures:     len(c.Publish.Approvers) > 0,
	}
}
