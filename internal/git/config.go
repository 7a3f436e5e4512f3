package git

import (
	"context"
	"slices"
	"strings"
)

// Settings is git's configuration: every value of each key, in order.
type Settings map[string][]string

// Settings reads the whole configuration, includes and all.
func (r *Repo) Settings(ctx context.Context) (Settings, error) {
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
