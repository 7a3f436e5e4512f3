package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wikitool/internal/text/relpath"
)

// Settings is git's configuration: every value of each key, in order.
type Settings map[string][]string

// Settings reads the whole configuration, includes and all. The result must not be changed.
func (r *Repo) Settings(ctx context.Context) (Settings, error) {
	if r.fixed != nil {
		return Settings{}, nil
	}
	s := r.session
	if s == nil {
		return r.readSettings(ctx)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.settings == nil {
		settings, err := r.readSettings(ctx)
		if err != nil {
			return nil, err
		}
		s.settings = settings
	}
	return s.settings, nil
}

func (r *Repo) readSettings(ctx context.Context) (Settings, error) {
	out, err := r.Output(ctx, "config", "--list", "-z")
	settings := Settings{}
	for _, record := range Records(out) {
		key, value, hasValue := strings.Cut(record, "\n")
		if !hasValue {
			value = "true"
		}
		settings[key] = append(settings[key], value)
	}
	return settings, err
}

// Get returns the value in force. The section and the name in key are lower case.
func (s Settings) Get(key string) string {
	if values := s[key]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Bool reports whether key is switched on.
func (s Settings) Bool(key string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(s.Get(key)))
}

// PartialClone reports whether the repository lacks objects on purpose, and fetches each when it is needed.
func (s Settings) PartialClone() bool {
	isPromisor := func(remote string) bool { return s.Bool("remote." + remote + ".promisor") }
	return s.Get("extensions.partialclone") != "" || slices.ContainsFunc(s.Remotes(), isPromisor)
}

// Remotes returns the names of the remotes, sorted.
func (s Settings) Remotes() []string {
	var names []string
	for key := range s {
		rest, ok := strings.CutPrefix(key, "remote.")
		if dot := strings.LastIndexByte(rest, '.'); ok && dot > 0 && (rest[dot:] == ".url" || rest[dot:] == ".pushurl") {
			names = append(names, rest[:dot])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Names returns what the repository is called: its URL, its folder if it is bare, and the URLs in its own
// configuration file. Every command asks, so it starts no process, and follows no include.
func (r *Repo) Names() []string {
	if r.fixed != nil {
		return []string{r.fixed.URL}
	}
	names := []string{r.CommonDir}
	data, _ := os.ReadFile(filepath.Join(r.CommonDir, "config")) // with none, it has no remote
	for line := range strings.Lines(string(data)) {
		if key, value, _ := strings.Cut(line, "="); strings.EqualFold(strings.TrimSpace(key), "url") {
			names = append(names, strings.Trim(value, " \t\r\n\""))
		}
	}
	return names
}

// Role is a person's part in a commit.
type Role string

// The roles.
const (
	Author    Role = "GIT_AUTHOR_IDENT"
	Committer Role = "GIT_COMMITTER_IDENT"
)

// Identity returns "name <email> seconds zone" for a commit made now. It fails if git does not know who the user is.
func (r *Repo) Identity(ctx context.Context, role Role) (string, error) {
	return r.Output(ctx, "var", string(role))
}

// ConfiguredAuthor returns "name <email>", or "" if git could only guess them.
func (r *Repo) ConfiguredAuthor(ctx context.Context) (string, error) {
	identity, err := r.Output(ctx, "-c", "user.useConfigOnly=true", "var", string(Author))
	if Exited(err, 128) {
		return "", nil
	}
	return identity[:strings.IndexByte(identity, '>')+1], err
}

// HooksDir returns the folder from which git runs hooks.
func (r *Repo) HooksDir(ctx context.Context) (string, error) {
	settings, err := r.Settings(ctx)
	if err != nil {
		return "", err
	}
	if settings["core.hookspath"] == nil {
		return filepath.Join(r.CommonDir, "hooks"), nil
	}
	dir, err := r.Output(ctx, "rev-parse", "--git-path", "hooks")
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(r.Top, dir)
	}
	return dir, err
}

// HooksPathScope returns where core.hooksPath is set, such as "local" or "global", or "" if it is not.
func (r *Repo) HooksPathScope(ctx context.Context) (string, error) {
	out, err := r.Optional(ctx, "config", "--show-scope", "--get", "core.hooksPath")
	scope, _, _ := strings.Cut(out, "\t")
	return scope, err
}

// IsSubmodule reports whether .gitmodules lists a path.
func (r *Repo) IsSubmodule(ctx context.Context, folder relpath.Repo) bool {
	// There may be no such file.
	out, _ := r.Output(ctx, "config", "--file", ".gitmodules", "--get-regexp", "--fixed-value", `^submodule\..*\.path$`, string(folder))
	return out != ""
}

// People returns the names and the addresses that the settings and the environment give a new commit. It starts no process.
func (s Settings) People(getenv func(string) string) []string {
	var people []string
	for _, role := range [...]string{"author", "committer"} {
		for _, part := range [...]string{"name", "email"} {
			variable := strings.ToUpper("git_" + role + "_" + part)
			people = append(people, cmp.Or(getenv(variable), s.Get(role+"."+part), s.Get("user."+part)))
		}
	}
	return people
}
