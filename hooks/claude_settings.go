package hooks

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wikitool/internal/atomicfile"
	"wikitool/internal/fault"
	"wikitool/internal/jsonedit"
	"wikitool/internal/state"
)

const (
	claudeCommand = "wikitool hooks run claude"
	claudeEntry   = `{"matcher":"Bash","hooks":[{"type":"command","command":"` + claudeCommand + `"}]}`
)

// askRules prompt in every permission mode, and still hold if the hook's program is missing.
func askRules() []string {
	return []string{
		"Bash(wikitool *--confirm*)", "Bash(*WIKITOOL_CONFIRM*)", "Bash(git *wikitool-pass*)", "Bash(git *--no-verify*)",
		"Bash(wikitool remotes allow*)", "Bash(wikitool remotes remove*)", "Bash(wikitool remotes disarm*)", "Bash(wikitool hooks uninstall*)",
		"Edit(**/.wikitool-remotes.json)", "Edit(**/.wikitool.yml)", "Edit(**/.git/hooks/**)", "Edit(**/.git/wikitool/**)", "Edit(**/.git/config)",
		"Edit(**/.husky/**)", "Edit(**/.lefthook/**)", "Edit(**/.claude/settings*.json)",
	}
}

// claudeRecord lets an uninstall restore the settings exactly.
type claudeRecord struct {
	// Before is the file as it was, or nil if there was none.
	Before *string `json:"before"`
	// After is a digest of the file as it was left.
	After string `json:"after"`
	// Rules are the ask rules that were added, as opposed to found.
	Rules []string `json:"rules"`
}

func (s *site) claudeFile() string { return filepath.Join(s.repo.Top, ".claude", "settings.json") }

func readSettings(file string) ([]byte, *jsonedit.Document, error) {
	data, err := atomicfile.ReadOptional(file)
	if err != nil {
		return nil, nil, err
	}
	doc, err := jsonedit.Parse(data)
	return data, doc, badSettings(file, err)
}

func badSettings(file string, err error) error {
	if err == nil {
		return nil
	}
	return fault.Usage("config", "cannot change %s: %w", file, err).Then("Repair the file, which is untouched, and run the command again.")
}

func hasClaudeEntry(doc *jsonedit.Document) bool {
	return slices.ContainsFunc(doc.Items("hooks", "PreToolUse"), func(item json.RawMessage) bool { return strings.Contains(string(item), claudeCommand) })
}

func (s *site) claudeStatus() Hook {
	h := Hook{Name: Claude, State: On, Path: s.claudeFile(), Wikis: []string{}}
	if _, doc, err := readSettings(h.Path); err != nil || !hasClaudeEntry(doc) {
		h.State, h.Fix = Off, "wikitool hooks install --agent claude"
		if _, installed := s.record.Claude[h.Path]; installed {
			h.State = Displaced
		}
	}
	return h
}

func (s *site) installClaude() (Hook, error) {
	h := Hook{Name: Claude, State: On, Path: s.claudeFile(), Wikis: []string{}}
	before, doc, err := readSettings(h.Path)
	if err != nil {
		return h, err
	}
	rec, known := s.record.Claude[h.Path]
	if !hasClaudeEntry(doc) {
		if _, err := doc.Append(json.RawMessage(claudeEntry), "hooks", "PreToolUse"); err != nil {
			return h, badSettings(h.Path, err)
		}
	}
	for _, rule := range askRules() {
		added, err := doc.Append(jsonedit.String(rule), "permissions", "ask")
		if err != nil {
			return h, badSettings(h.Path, err)
		}
		if added && !slices.Contains(rec.Rules, rule) {
			rec.Rules = append(rec.Rules, rule)
		}
	}
	if h.Changed = string(doc.Bytes()) != string(before); !h.Changed {
		return h, nil
	}
	// After a repair, the copy from the first install would lack what was edited in between.
	if rec.After = ""; !known {
		if rec.After = state.Digest(doc.Bytes()); before != nil {
			rec.Before = new(string(before))
		}
	}
	s.record.Claude[h.Path] = rec
	return h, atomicfile.Write(atomicfile.Resolve(h.Path), doc.Bytes(), 0o666)
}

func (s *site) uninstallClaude() (Hook, error) {
	h := Hook{Name: Claude, State: Off, Path: s.claudeFile(), Wikis: []string{}}
	rec, known := s.record.Claude[h.Path]
	if !known && !strings.Contains(readText(h.Path), claudeCommand) {
		return h, nil
	}
	now, doc, err := readSettings(h.Path)
	if err != nil {
		return h, err
	}
	delete(s.record.Claude, h.Path)
	if h.Changed = now != nil; !h.Changed {
		return h, nil
	}
	if rec.After == state.Digest(now) {
		if rec.Before != nil {
			return h, atomicfile.Write(atomicfile.Resolve(h.Path), []byte(*rec.Before), 0o666)
		}
		err := os.Remove(h.Path)
		_ = os.Remove(filepath.Dir(h.Path)) // it goes only if nothing else is in it
		return h, err
	}
	// The file has been edited since, or came with the clone, so only wikitool's entries go.
	if !known {
		rec.Rules = askRules()
	}
	err = doc.DeleteItem(json.RawMessage(claudeEntry), "hooks", "PreToolUse")
	for _, rule := range rec.Rules {
		if err == nil {
			err = doc.DeleteItem(jsonedit.String(rule), "permissions", "ask")
		}
	}
	if err != nil {
		return h, badSettings(h.Path, err)
	}
	if hasClaudeEntry(doc) {
		h.State, h.Fix = Manual, "The entry for `"+claudeCommand+"` has been edited; delete it from "+h.Path
	}
	return h, atomicfile.Write(atomicfile.Resolve(h.Path), doc.Bytes(), 0o666)
}
