package tune

import (
	"fmt"
	"slices"
	"strings"

	"wikitool/internal/config"
	"wikitool/internal/corpus"
	"wikitool/internal/query/lint"
	"wikitool/internal/text/glob"
	"wikitool/internal/text/plain"
	"wikitool/internal/text/relpath"
)

// share is some commits out of all that were read.
type share struct{ some, all int }

func (s share) isHabit() bool { return s.some >= 3 && 10*s.some >= s.all }

// linkSettings decides which dead links are a way of working. Wanting has the commits that link to unwritten pages.
func linkSettings(s *corpus.Snapshot, cfg *config.Config, habits lint.Habits, wanting share) []Setting {
	var settings []Setting
	var evidence []string
	if habits.WantsPages() {
		evidence = append(evidence, fmt.Sprintf("%s link to %s", plain.Count(habits.WantingPages, "page"), plain.Count(habits.UnwrittenNames, "unwritten one")))
	}
	if wanting.isHabit() {
		evidence = append(evidence, fmt.Sprintf("%d of the last %d commits link to unwritten pages", wanting.some, wanting.all))
	}
	turnsOn := len(evidence) > 0 && !cfg.WantedPages
	if turnsOn {
		settings = append(settings, newSetting("true", strings.Join(evidence, ", and "), "wanted_pages"))
	}
	for i := range s.Len() {
		file := s.Path(i)
		var wanted []Setting
		switch {
		case lint.IsLog(cfg, file):
			for _, rule := range lint.DeadLinkRules() {
				wanted = append(wanted, newSetting(lint.Warning, "a log's old entries are not rewritten when a page changes", "lint", logGlob(cfg, file), rule))
			}
		case lint.IsIndex(file) && (turnsOn || cfg.WantedPages):
			wanted = append(wanted, newSetting(lint.Error, "an index lists pages that exist, even where others may be wanted", "lint", "**/"+file.Base(), "broken-link"))
		}
		for _, setting := range wanted {
			rule := setting.keys[2]
			isListed := slices.ContainsFunc(settings, func(other Setting) bool { return other.Key == setting.Key })
			if !isListed && !isDecided(cfg, file, rule) {
				settings = append(settings, setting)
			}
		}
	}
	return settings
}

// isDecided reports whether the configuration already says what a rule is in a file, or that it is no error anywhere.
func isDecided(cfg *config.Config, file relpath.Wiki, rule string) bool {
	return slices.ContainsFunc(cfg.Lint, func(s config.LintSetting) bool {
		if s.Glob == "" {
			return s.Rule == rule && s.Severity != lint.Error
		}
		return s.Rule == rule && glob.Match([]string{s.Glob}, file)
	})
}

// logGlob returns the glob that makes a file a log, or else one for its name.
func logGlob(cfg *config.Config, file relpath.Wiki) string {
	for _, pattern := range cfg.Publish.AppendOnly {
		if glob.Match([]string{pattern}, file) {
			return pattern
		}
	}
	return "**/" + file.Base()
}
