package hooks

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/state"
	"wikitool/internal/text/jsonedit"
	"wikitool/internal/write/change"
	"wikitool/internal/write/settings"
)

const (
	claudeCommand = "wikitool hooks run claude"
	claudeEntry   = `{"matcher":"Bash","hooks":[{"type":"command","command":"` + claudeCommand + `"}]}`
)

// askRules prompt in every permission mode, and still hold if the hook's program is missing.
func askRules() []string {
	return []string{
		"Bash(wikitool *--confirm*)", "Bash(*WIKITOOL_CONFIRM*)", "Bash(git *wikitool-pass*)", "Bash(git *--no-verify*)", "Bash(wikitool approve*)",
		"Bash(wikitool remotes allow*)", "Bash(wikitool remotes remove*)", "Bash(wikitool remotes disarm*)", "Bash(wikitool hooks uninstall*)",
		"Edit(**/.wikitool-remotes.json)", "Edit(**/.wikitool.yml)", "Edit(**/.git/hooks/**)", "Edit(**/.git/wikitool/**)", "Edit(**/.git/config)",
		"Edit(**/.husky/**)", "Edit(**/.lefthook/**)", "Edit(**/.claude/settings*.json)",
	}
}

func claudeHook() settings.Setting {
	return settings.Setting{Path: []string{"hooks", "PreToolUse"}, Value: json.RawMessage(claudeEntry), Item: true}
}

func askSetting(rule string) settings.Setting {
	return settings.Setting{Path: []string{"permissions", "ask"}, Value: jsonedit.String(rule), Item: true}
}

// claudeRecord lets an uninstall restore the settings exactly.
type claudeRecord struct {
	// Before is the file as it was, or nil if there was none.
	Before *string `json:"before"`
	// After is a digest of the file as it was left.
	After string `json:"after"`
	// Rules are the ask rules that were added, as opposed to found.
	Rules []string `json:"rules"`
	// Made lists the objects and lists that were made to hold them.
	Made [][]string `json:"made,omitempty"`
}

// merged returns the record as package settings has it.
func (r claudeRecord) merged() *settings.Record {
	record := &settings.Record{Settings: []settings.Merged{{Setting: claudeHook()}}, Made: r.Made}
	for _, rule := range r.Rules {
		record.Settings = append(record.Settings, settings.Merged{Setting: askSetting(rule)})
	}
	return record
}

func (s *installation) claudeFile() string {
	return filepath.Join(s.repo.Top, ".claude", "settings.json")
}

func badSettings(file string, cause error) error {
	return fault.Usage(fault.CodeConfig, "cannot change %s: %w", file, cause).
		Then("Repair the file, which is untouched, and run the command again.")
}

func hasClaudeEntry(doc *jsonedit.Document) bool {
	isOurs := func(item json.RawMessage) bool { return strings.Contains(string(item), claudeCommand) }
	return slices.ContainsFunc(doc.Items("hooks", "PreToolUse"), isOurs)
}

func (s *installation) claudeStatus() Hook {
	h := Hook{Name: Claude, State: On, Path: s.claudeFile(), Wikis: []string{}}
	if doc, err := jsonedit.Parse([]byte(readText(h.Path))); err != nil || !hasClaudeEntry(doc) {
		h.State = Off
		h.Fix = "wikitool hooks install --agent claude"
		if _, installed := s.record.Claude[h.Path]; installed {
			h.State = Displaced
		}
	}
	return h
}

func (s *installation) installClaude(ctx context.Context) (Hook, error) {
	h := Hook{Name: Claude, State: On, Path: s.claudeFile(), Wikis: []string{}}
	earlier, known := s.record.Claude[h.Path]
	var record claudeRecord
	var err error
	h.Changed, err = s.writer.Rewrite(ctx, h.Path, change.SameMode, func(before []byte) (after []byte, err error) {
		after, record, err = withClaudeSettings(before, earlier)
		if err != nil {
			return nil, badSettings(h.Path, err)
		}
		// After a repair, the copy from the first install would lack what was edited in between.
		if !known {
			record.After = state.Digest(after)
		}
		if !known && before != nil {
			record.Before = new(string(before))
		}
		return after, nil
	})
	if h.Changed {
		s.record.Claude[h.Path] = record
	}
	return h, err
}

// withClaudeSettings returns the content of the settings with the hook and the rules in it, and what was added.
func withClaudeSettings(content []byte, earlier claudeRecord) ([]byte, claudeRecord, error) {
	doc, err := jsonedit.Parse(content)
	if err != nil {
		return nil, earlier, err
	}
	merged := earlier.merged()
	var wanted []settings.Setting
	if hasClaudeEntry(doc) {
		merged.Settings = merged.Settings[1:] // it stays as it is, edited or not
	} else {
		wanted = append(wanted, claudeHook())
	}
	for _, rule := range askRules() {
		wanted = append(wanted, askSetting(rule))
	}
	if _, err := merged.Merge(doc, wanted, nil); err != nil {
		return nil, earlier, err
	}
	record := claudeRecord{Made: merged.Made}
	for _, rule := range askRules() {
		if slices.ContainsFunc(merged.Settings, func(m settings.Merged) bool { return m.Is(askSetting(rule)) }) {
			record.Rules = append(record.Rules, rule)
		}
	}
	return doc.Bytes(), record, nil
}

func (s *installation) uninstallClaude(ctx context.Context) (Hook, error) {
	h := Hook{Name: Claude, State: Off, Path: s.claudeFile(), Wikis: []string{}}
	record, known := s.record.Claude[h.Path]
	if !known && !strings.Contains(readText(h.Path), claudeCommand) {
		return h, nil
	}
	if !known {
		record.Rules = askRules() // the file came with the clone
	}
	var err error
	h.Changed, err = s.writer.Rewrite(ctx, h.Path, change.SameMode, func(now []byte) ([]byte, error) {
		switch untouched := record.After == state.Digest(now); {
		case now == nil, untouched && record.Before == nil:
			return nil, nil
		case untouched:
			return []byte(*record.Before), nil
		}
		doc, err := jsonedit.Parse(now)
		if err != nil {
			return nil, badSettings(h.Path, err)
		}
		if _, err := record.merged().Undo(doc, nil); err != nil {
			return nil, badSettings(h.Path, err)
		}
		if hasClaudeEntry(doc) {
			h.State = Manual
			h.Fix = "The entry for `" + claudeCommand + "` has been edited; delete it from " + h.Path
		}
		return doc.Bytes(), nil
	})
	if err == nil {
		delete(s.record.Claude, h.Path)
	}
	return h, err
}
