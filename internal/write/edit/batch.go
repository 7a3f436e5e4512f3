package edit

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"wikitool/internal/fault"
	"wikitool/internal/page/fields"
	"wikitool/internal/text/near"
	"wikitool/internal/text/plain"
)

// mostInBatch bounds a batch, each line of which may have a large page parsed again.
const mostInBatch = 10_000

// Flags are those that describe one edit, whether on the command line or in a line of a batch.
type Flags struct {
	Append, Before, After, Clear, Delete, Create bool
	// HasText is true if a text has been given or named. One that waits on stdin has not.
	HasText bool
	Fields  []Field
}

// Action returns what the flags ask to be done to a section, or "" if they only change fields.
func (f Flags) Action() (Action, error) {
	given := map[Action]bool{Append: f.Append, Before: f.Before, After: f.After, Clear: f.Clear, Delete: f.Delete}
	chosen := Replace
	for _, action := range []Action{Append, Before, After, Clear, Delete} {
		if !given[action] {
			continue
		}
		if chosen != Replace {
			return "", fault.Usage(fault.CodeUsage, "--%s and --%s exclude each other", chosen, action).Then("Leave one of them out.")
		}
		chosen = action
	}
	if f.Create && chosen != Replace && chosen != Append {
		return "", fault.Usage(fault.CodeUsage, "--create and --%s exclude each other", chosen).Then("Use --create alone, or with --append.")
	}
	if chosen == Replace && len(f.Fields) > 0 && !f.HasText && !f.Create {
		return "", nil
	}
	return chosen, nil
}

// ParseBatch reads JSON lines. Each has "page", and the names of the flags of one edit. ReadFile gives the text for a "file".
func ParseBatch(text string, readFile func(name string) (string, error)) ([]Request, error) {
	var requests []Request
	number := 0
	for line := range strings.Lines(text) {
		number++
		if isBlank(line) {
			continue
		}
		if len(requests) == mostInBatch {
			return nil, fault.Usage(fault.CodeUsage, "the batch is longer than the limit of %s edits", plain.Number(mostInBatch)).
				Then("Nothing was written. Divide it.")
		}
		req, err := parseBatchLine(line, readFile)
		if err != nil {
			return nil, onLine(number, err)
		}
		req.Line = number
		requests = append(requests, req)
	}
	if len(requests) == 0 {
		return nil, fault.Usage(fault.CodeNoText, "the batch is empty").Then("Nothing was written. Pipe JSON lines in, or give --file.")
	}
	return requests, nil
}

// onLine names the line of a batch in an error. Zero is no line.
func onLine(line int, err error) error {
	cause, isFault := errors.AsType[*fault.Error](err)
	if line == 0 || !isFault {
		return err
	}
	named := fault.Failed(fault.Code(cause.Code), "line %d of the batch: %w", line, cause).Then("%s", cause.Hint)
	named.Usage = cause.Usage
	if !strings.Contains(named.Hint, "Nothing was written") {
		named.Hint = "Nothing was written. " + named.Hint
	}
	return named
}

func lineError(format string, args ...any) error {
	return fault.Usage(fault.CodeUsage, format, args...).
		Then(`Write one object on each line, such as {"page":"Kale#growing","append":true,"text":"..."} or {"page":"Kale","set":{"sow":"May"}}.`)
}

// batchLine is one line, as far as it has been read.
type batchLine struct {
	Flags
	page, text, file, etag string
}

func parseBatchLine(line string, readFile func(string) (string, error)) (Request, error) {
	var members map[string]json.RawMessage
	if err := json.Unmarshal([]byte(line), &members); err != nil || members == nil {
		if _, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax {
			return Request{}, lineError("it is not valid JSON: %w", err)
		}
		return Request{}, lineError("it is not a JSON object")
	}
	if _, err := keysOf(json.RawMessage(line)); err != nil {
		return Request{}, err
	}
	var l batchLine
	if err := l.read(members); err != nil {
		return Request{}, err
	}
	action, err := l.Action()
	switch {
	case err != nil:
		return Request{}, err
	case isBlank(l.page):
		return Request{}, lineError(`it has no "page"`)
	case l.file != "" && l.text != "":
		return Request{}, lineError(`"text" and "file" exclude each other`)
	case l.HasText && (action == Clear || action == Delete):
		return Request{}, lineError("%q takes no text", action)
	case strings.ContainsRune(l.text, 0):
		return Request{}, lineError("the text has a NUL character")
	case l.file != "":
		l.text, err = readFile(l.file)
	}
	return Request{Address: l.page, Action: action, Text: l.text, Create: l.Create, Fields: l.Fields, Etag: l.etag}, err
}

func (l *batchLine) read(members map[string]json.RawMessage) error {
	texts := map[string]*string{"page": &l.page, "text": &l.text, "file": &l.file, "etag": &l.etag}
	switches := map[string]*bool{"append": &l.Append, "before": &l.Before, "after": &l.After, "clear": &l.Clear, "delete": &l.Delete, "create": &l.Create}
	known := slices.Concat(slices.Collect(maps.Keys(texts)), slices.Collect(maps.Keys(switches)))
	for _, action := range FieldActions() {
		known = append(known, string(action))
		changes, err := fieldsFromJSON(action, members[string(action)])
		if err != nil {
			return err
		}
		l.Fields = append(l.Fields, changes...)
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		switch {
		case !slices.Contains(known, name):
			return lineError("there is no flag %q here%s", plain.Clip(name, 100), near.Hint(name, known))
		case texts[name] != nil && json.Unmarshal(members[name], texts[name]) != nil:
			return lineError("%q must be a string", name)
		case switches[name] != nil && json.Unmarshal(members[name], switches[name]) != nil:
			return lineError("%q must be true or false", name)
		}
	}
	l.HasText = l.text != "" || l.file != ""
	return nil
}

// FieldActions returns all of them, in the order in which one edit carries them out.
func FieldActions() []FieldAction { return []FieldAction{Set, Unset, Remove, Add} }

// fieldsFromJSON reads the value of a flag as it is typed, a list of those, or an object of keys and values.
func fieldsFromJSON(action FieldAction, data json.RawMessage) ([]Field, error) {
	if bytes.HasPrefix(data, []byte("{")) && action != Unset {
		return fieldsFromObject(action, data)
	}
	if bytes.HasPrefix(data, []byte(`"`)) {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	var typed []string
	if data != nil && json.Unmarshal(data, &typed) != nil {
		return nil, lineError("%q must be a string, a list of strings or, to give values, an object", action)
	}
	return ParseFields(action, typed)
}

// keysOf returns those of a valid object, in order. It refuses one that comes twice, since a value would be dropped.
func keysOf(object json.RawMessage) ([]string, error) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	_, err := decoder.Token()
	var keys []string
	seen := map[string]bool{}
	for err == nil && decoder.More() {
		token, _ := decoder.Token() // Decode fails too if this does
		key, _ := token.(string)
		if seen[key] {
			return nil, lineError("it has %q twice", plain.Clip(key, 100))
		}
		seen[key] = true
		keys = append(keys, key)
		err = decoder.Decode(new(json.RawMessage))
	}
	return keys, err
}

// fieldsFromObject keeps the order of the keys, in which new fields are written.
func fieldsFromObject(action FieldAction, object json.RawMessage) ([]Field, error) {
	var values map[string]json.RawMessage
	if err := json.Unmarshal(object, &values); err != nil {
		return nil, err
	}
	keys, err := keysOf(object)
	if err != nil {
		return nil, err
	}
	var changes []Field
	for _, key := range keys {
		f := Field{Action: action, Key: key}
		switch value := values[key]; {
		case isBlank(key), value[0] == '{', string(value) == "null":
			return nil, lineError("%q needs a key with a string, a number, true, false or a list; to remove a field, use \"unset\"", action)
		case value[0] == '"':
			f.IsText = true
			err = json.Unmarshal(value, &f.Value)
		default:
			f.Value, err = spellJSON(value)
		}
		if err != nil {
			return nil, err
		}
		changes = append(changes, f)
	}
	return changes, nil
}

// spellJSON writes a number, a boolean or a list so that YAML and TOML both read it.
func spellJSON(value json.RawMessage) (string, error) {
	if value[0] == '"' {
		var text string
		err := json.Unmarshal(value, &text)
		return fields.Quote(text), err
	}
	var items []json.RawMessage
	if value[0] != '[' || json.Unmarshal(value, &items) != nil {
		return string(value), nil
	}
	spelled := make([]string, len(items))
	for i, item := range items {
		var err error
		spelled[i], err = spellJSON(item)
		if err != nil {
			return "", err
		}
	}
	return "[" + strings.Join(spelled, ", ") + "]", nil
}
