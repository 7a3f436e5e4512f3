package config

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"wikitool/internal/config/approver"
	"wikitool/internal/fault"
	"wikitool/internal/page/dialect"
	"wikitool/internal/page/fields"
	"wikitool/internal/page/terms"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/near"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
	"wikitool/internal/text/textfile"
)

// Parse reads a configuration file. With an error, it returns the defaults.
func Parse(data []byte) (Config, error) {
	file, err := textfile.Decode(data)
	if err != nil {
		return Default(), fault.Usage(fault.CodeConfig, "cannot read %s: %w", FileName, err).Then("Save it as UTF-8.")
	}
	tree, syntaxErr := fields.ParseYAML(file.Text, 1)
	if syntaxErr != nil {
		return Default(), ErrorAt(syntaxErr.Line, "%s", syntaxErr.Message)
	}
	c := Default()
	at := &c.Publish.ConfirmAt
	err = section(keys{
		"pages":        list(&c.Pages, folder),
		"sources":      list(&c.Sources, folder),
		"exclude":      list(&c.Exclude, pattern),
		"types":        scalar(&c.Types, folder),
		"languages":    list(&c.Languages, oneOf(terms.Languages()...)),
		"wanted_pages": scalar(&c.WantedPages, boolean),
		"lint":         func(v fields.Value) error { return c.readLint(v, "") },
		"links": section(keys{
			"label_first": c.readLabelOrder,
			"dialect":     c.readDialects,
			"ignore":      list(&c.Links.Ignore, targetPattern),
			"site_root":   scalar(&c.Links.SiteRoot, folder),
			"site_prefix": scalar(&c.Links.SitePrefix, func(s string) (string, error) { return path.Clean("/" + s), nil }),
		}),
		"publish": section(keys{
			"remote":          scalar(&c.Publish.Remote, word),
			"uncounted":       list(&c.Publish.Uncounted, pattern),
			"immutable":       list(&c.Publish.Immutable, pattern),
			"append_only":     list(&c.Publish.AppendOnly, pattern),
			"always_confirm":  list(&c.Publish.AlwaysConfirm, pattern),
			"allowed_secrets": list(&c.Publish.AllowedSecrets, word),
			"network_timeout": scalar(&c.Publish.NetworkTimeout, duration),
			"merge":           scalar(&c.Publish.Merge, oneOf(MergeProse, MergeLines)),
			"pull_requests":   scalar(&c.Publish.PullRequests, boolean),
			"approvers":       c.readApprovers,
			"confirm_at": section(keys{
				"files": scalar(&at.Files, positive), "lines": scalar(&at.Lines, positive),
				"deleted_pages": scalar(&at.DeletedPages, positive), "files_per_hour": scalar(&at.FilesPerHour, positive),
				"lost_words": scalar(&at.LostWords, positive),
				"text_bytes": scalar(&at.TextBytes, positive), "bytes": scalar(&at.Bytes, positive),
			}),
		}),
	})(tree)
	if err != nil {
		return Default(), err
	}
	return c, nil
}

// ErrorAt reports an error on a line of the configuration file.
func ErrorAt(line int, format string, args ...any) error {
	return fault.Usage(fault.CodeConfig, "%s:%d: %s", FileName, line, fmt.Sprintf(format, args...)).
		Then("Correct that line, or delete it to use the default.")
}

// A reader stores one setting.
type reader func(fields.Value) error

type keys map[string]reader

func section(known keys) reader {
	return func(v fields.Value) error {
		if v.Kind != fields.Map {
			return ErrorAt(v.Line, `%s must hold lines of "key: value"`, v.Key)
		}
		for _, item := range v.Items {
			read, ok := known[item.Key]
			if !ok {
				names := slices.Sorted(maps.Keys(known))
				return ErrorAt(item.Line, "unknown key %q%s; the keys here are %s", item.Key, near.Hint(item.Key, names), strings.Join(names, ", "))
			}
			if item.Kind == fields.Null {
				continue
			}
			if err := read(item); err != nil {
				return err
			}
		}
		return nil
	}
}

func scalar[T any](dst *T, parse func(string) (T, error)) reader {
	return func(v fields.Value) (err error) {
		if v.Kind == fields.List || v.Kind == fields.Map || v.Kind == fields.Null {
			return ErrorAt(v.Line, "%s needs a single value here", v.Key)
		}
		*dst, err = parse(strings.TrimSpace(v.Text))
		if err != nil {
			return ErrorAt(v.Line, "%s: %v", v.Key, err)
		}
		return nil
	}
}

func list[T any](dst *[]T, parse func(string) (T, error)) reader {
	return func(v fields.Value) error {
		items := v.Items
		if v.Kind != fields.List {
			items = []fields.Value{v}
		}
		*dst = make([]T, len(items))
		for i, item := range items {
			item.Key = v.Key
			if err := scalar(&(*dst)[i], parse)(item); err != nil {
				return err
			}
		}
		return nil
	}
}

func (c *Config) readLint(v fields.Value, within string) error {
	if v.Kind != fields.Map {
		return ErrorAt(v.Line, `lint must hold lines of "rule: severity"`)
	}
	for _, item := range v.Items {
		if item.Kind == fields.Map && within == "" {
			files, err := pattern(item.Key)
			if err != nil {
				return ErrorAt(item.Line, "%v", err)
			}
			if err := c.readLint(item, files); err != nil {
				return err
			}
			continue
		}
		setting := LintSetting{Glob: within, Rule: item.Key, Line: item.Line}
		if err := scalar(&setting.Severity, oneOf("error", "warning", "off"))(item); err != nil {
			return err
		}
		c.Lint = append(c.Lint, setting)
	}
	return nil
}

func (c *Config) readLabelOrder(v fields.Value) error {
	c.Links.HasLabelOrder = true
	return scalar(&c.Links.LabelFirst, boolean)(v)
}

// readDialects takes one name for the whole wiki, or lines of "folder: name".
func (c *Config) readDialects(v fields.Value) error {
	items := v.Items
	if v.Kind != fields.Map {
		items = []fields.Value{v}
	}
	for _, item := range items {
		choice := dialect.Choice{Folder: "."}
		if err := scalar(&choice.Dialect, oneOf(dialect.Names()...))(item); err != nil {
			return err
		}
		if v.Kind == fields.Map {
			var err error
			choice.Folder, err = folder(item.Key)
			if err != nil {
				return ErrorAt(item.Line, "%v", err)
			}
		}
		c.Links.Dialects = append(c.Links.Dialects, choice)
	}
	// The choice for a folder must not undo that for one inside it.
	depth := func(c dialect.Choice) int { return len(strings.TrimPrefix(string(c.Folder), ".")) }
	slices.SortStableFunc(c.Links.Dialects, func(a, b dialect.Choice) int { return depth(a) - depth(b) })
	return nil
}

// readApprovers takes a list of lines, or a block of them as a file of authorized keys has.
func (c *Config) readApprovers(v fields.Value) error {
	var read []string
	if v.Kind != fields.List {
		v.Items = []fields.Value{v}
	}
	for _, item := range v.Items {
		item.Key = v.Key
		if item.Kind == fields.Map {
			return fault.Usage(fault.CodeConfig, "%s:%d: %s: YAML reads a line with \": \" in it as a key and a value", FileName, item.Line, v.Key).
				Then("Give the key's type, the key and then a name. If the name has a colon, put the line in quotes.")
		}
		if err := list(&read, word)(item); err != nil {
			return err
		}
		for line := range strings.Lines(strings.Join(read, "\n")) {
			if err := c.addApprover(strings.TrimSpace(line)); err != nil {
				return fault.Usage(fault.CodeConfig, "%s:%d: %s: %v", FileName, item.Line, v.Key, err).Then("Correct that line.")
			}
		}
	}
	return nil
}

func (c *Config) addApprover(line string) error {
	if line == "" || strings.HasPrefix(line, "#") {
		return nil
	}
	added, err := approver.Parse(line)
	if err != nil {
		return err
	}
	if name := c.Publish.Approvers.NameOf(added.Key); name != "" {
		return fmt.Errorf("this key is listed already, for %q", name)
	}
	c.Publish.Approvers = append(c.Publish.Approvers, added)
	return nil
}

func word(s string) (string, error) {
	if s == "" {
		return "", fmt.Errorf("%q is empty", s)
	}
	return s, nil
}

func folder(s string) (relpath.Wiki, error) {
	clean := path.Clean(strings.TrimLeft(strings.ReplaceAll(s, `\`, "/"), "/"))
	if glob.Under(clean, "..") {
		return "", fmt.Errorf("%q is outside the wiki's root", s)
	}
	return relpath.Wiki(clean), nil
}

func pattern(s string) (string, error) {
	clean := path.Clean(strings.TrimLeft(s, "/"))
	if s == "" || !doublestar.ValidatePattern(clean) {
		return "", fmt.Errorf("%q is not a valid glob", s)
	}
	return clean, nil
}

// targetPattern keeps a leading slash or dots, since links have those too.
func targetPattern(s string) (string, error) {
	if s == "" || !doublestar.ValidatePattern(s) {
		return "", fmt.Errorf("%q is not a valid glob", s)
	}
	return cmp.Or(strings.TrimSuffix(s, "/"), s), nil
}

func boolean(s string) (bool, error) {
	switch strings.ToLower(s) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither true nor false", s)
}

func positive(s string) (int, error) {
	n, err := strconv.Atoi(s)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("%q is not a whole number of 1 or more", s)
	}
	return n, nil
}

func duration(s string) (time.Duration, error) {
	d, err := time.ParseDuration(s)
	if err != nil || d <= 0 {
		return 0, fmt.Errorf("%q is not a time such as 60s or 5m", s)
	}
	return d, nil
}

func oneOf[Name ~string](names ...Name) func(string) (Name, error) {
	return func(s string) (Name, error) {
		if lower := Name(strings.ToLower(s)); slices.Contains(names, lower) {
			return lower, nil
		}
		return "", fmt.Errorf("%q is not one of %s", s, plain.List(names, len(names)))
	}
}
