package fields

import (
	"strconv"
	"strings"
)

// RepairYAML fixes the errors that have one right answer: a value that needs
// quotes, and a row of bare wikilinks. Every line keeps its number, and other
// lines keep their bytes. It reports whether the result is valid.
func RepairYAML(text string) (string, bool) {
	if len(text) > MaxSize {
		return "", false
	}
	lines := strings.SplitAfter(text, "\n")
	blockIndent := -1
	for i, line := range lines {
		body := strings.TrimRight(line, " \t\r\n")
		indent := indentOf(body)
		if blockIndent >= 0 && (body == "" || indent > blockIndent) {
			continue
		}
		blockIndent = -1
		if comment := strings.Index(body, " # "); comment >= 0 && !strings.ContainsAny(body[comment:], `"'`) {
			body = strings.TrimRight(body[:comment], " ")
		}
		head, value, ok := splitEntry(body)
		switch {
		case !ok:
		case isBlockScalar(value):
			blockIndent = indent
		case i+1 < len(lines) && strings.TrimSpace(lines[i+1]) != "" && indentOf(lines[i+1]) > indentOf(strings.Replace(head, "- ", "  ", 1)):
			// The value goes on in the next line, so this line cannot be checked alone.
		case needsRepair(value):
			lines[i] = head + repairValue(value) + line[len(body):]
		}
	}
	repaired := strings.Join(lines, "")
	_, err := ParseYAML(repaired, 1)
	return repaired, err == nil && repaired != text
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func isBlockScalar(value string) bool {
	indicator, _, _ := strings.Cut(value, " #")
	return strings.ContainsAny(value[:1], "|>") && strings.Trim(indicator[1:], "+-0123456789 ") == ""
}

// splitEntry divides "key: value" or "- value" before the value.
func splitEntry(line string) (head, value string, ok bool) {
	rest, item := strings.CutPrefix(strings.TrimLeft(line, " "), "- ")
	key, after, found := strings.Cut(rest, ": ")
	switch {
	case found && !strings.ContainsAny(key, "[]{}\"'#`"):
		value = strings.TrimLeft(after, " ")
	case item:
		value = strings.TrimLeft(rest, " ")
	}
	return line[:len(line)-len(value)], value, value != ""
}

func needsRepair(value string) bool {
	if len(Wikilinks(value)) > 0 {
		_, err := ParseYAML("k: "+value, 1)
		return err != nil
	}
	// An alias, an unclosed quote or an unclosed list could mean several things.
	switch first := value[:1]; {
	case first == "*" && !strings.Contains(value[1:], "*"), first == "&", first == "!",
		(first == `"` || first == "'") && strings.Count(value, first)%2 == 1,
		first == "[" && (strings.Count(value, "[") != strings.Count(value, "]") || strings.HasSuffix(value, "]") && !strings.HasPrefix(value, "[[")),
		first == "{" && !strings.HasPrefix(value, "{{"):
		return false
	}
	_, err := ParseYAML("k: "+value, 1)
	return err != nil && !err.tooDeep
}

func repairValue(value string) string {
	if value[0] == '[' && len(Wikilinks(value)) == 0 && strings.HasPrefix(value, "[[[") && strings.HasSuffix(value, "]]]") {
		value = value[1 : len(value)-1]
	}
	if links := Wikilinks(value); len(links) > 1 {
		for i, link := range links {
			links[i] = Quote(link)
		}
		return "[" + strings.Join(links, ", ") + "]"
	}
	if row, err := ParseYAML("k: ["+value+"]", 1); err == nil && strings.ContainsAny(value[:1], `"'`) && len(row.Get("k").Items) > 1 {
		return "[" + value + "]"
	}
	if q := value[0]; (q == '"' || q == '\'') && len(value) > 1 && value[len(value)-1] == q {
		value = value[1 : len(value)-1]
	}
	return Quote(value)
}

// Quote writes s as a double-quoted YAML scalar.
func Quote(s string) string { return strconv.QuoteToGraphic(s) }

// Scalar writes s as a YAML string, with quotes only where it needs them.
func Scalar(s string) string {
	v, err := ParseYAML("k: "+s, 1)
	if got := v.Get("k"); err == nil && got.Kind == String && got.Text == s && !strings.HasPrefix(s, "[") {
		return s
	}
	return Quote(s)
}

// Wikilinks returns the links of a value that holds nothing else but commas and spaces.
func Wikilinks(value string) []string {
	var links []string
	for value = strings.TrimSpace(value); value != ""; value = strings.TrimLeft(value, ", ") {
		end := strings.Index(value, "]]")
		if !strings.HasPrefix(value, "[[") || end < 3 || strings.ContainsAny(value[2:end], "[\n") {
			return nil
		}
		links = append(links, value[:end+2])
		value = value[end+2:]
	}
	return links
}
