package dialect

import (
	"encoding/json"
	"slices"
	"strings"

	"wikitool/internal/page"
	"wikitool/internal/text/plain"
)

// Some sites have their settings in JavaScript. That is never run: only the values that are written out are read.

// literal is a string, true or false in a script or in JSON.
type literal struct {
	text string
	// start and end enclose it as it is written, without its quotes.
	start, end int
	// key is the name of the nearest property that holds it, and outer that of the one before.
	key, outer string
	// object tells the nearest object that holds it from the others.
	object int
	// inArray is true for an item of an array, and inCall for an argument.
	inArray, inCall bool
	// isWhole is true if it is all of its value, and no part of a longer expression.
	isWhole bool
}

var scriptToken = page.NewPattern("", `//[^\n]*|(?s:/\*.*?\*/)|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(?s:`+"`(?:[^`\\\\]|\\\\.)*`"+`)|\\.|[\w$]+|\S`)

// scriptFrame is a bracket that is open.
type scriptFrame struct {
	bracket    string
	key, outer string
	object     int
}

// literals returns those of a script, in order.
func literals(script string) []literal {
	if len(script) > maxSettings {
		return nil
	}
	tokens := slices.DeleteFunc(slices.Collect(scriptToken.In(script)), func(m page.Match) bool {
		return strings.HasPrefix(m.Text(0), "//") || strings.HasPrefix(m.Text(0), "/*")
	})
	textAt := func(i int) string {
		if i < 0 || i >= len(tokens) {
			return ""
		}
		return tokens[i].Text(0)
	}
	var found []literal
	open := []scriptFrame{{}}
	for i, token := range tokens {
		text := token.Text(0)
		frame := &open[len(open)-1]
		isString := len(text) > 1 && strings.ContainsAny(text[:1], "\"'`")
		switch {
		case text == "{":
			open = append(open, scriptFrame{bracket: text, outer: frame.key, object: i + 1})
		case text == "[", text == "(":
			open = append(open, scriptFrame{bracket: text, key: frame.key, outer: frame.outer, object: frame.object})
		case text == "}", text == "]", text == ")":
			open = open[:max(len(open)-1, 1)]
		case text == "," && frame.bracket == "{":
			frame.key = ""
		case frame.bracket == "{" && frame.key == "" && textAt(i+1) == ":":
			frame.key = strings.Trim(text, `"'`)
		case isString && !strings.Contains(text, "${"), text == "true", text == "false":
			l := literal{text: text, start: token.Start(0), end: token.End(0), key: frame.key, outer: frame.outer, object: frame.object}
			if isString {
				l.start++
				l.end--
				l.text = unquote(text)
			}
			l.inArray = frame.bracket == "["
			l.inCall = frame.bracket == "("
			l.isWhole = plain.Among(textAt(i-1), ": , [ (") && plain.Among(textAt(i+1), ", ] } ) as")
			found = append(found, l)
		}
	}
	return found
}

func unquote(quoted string) string {
	inner := quoted[1 : len(quoted)-1]
	var text string
	if strings.Contains(inner, `\`) && json.Unmarshal([]byte(`"`+strings.ReplaceAll(inner, `\'`, "'")+`"`), &text) == nil {
		return text
	}
	return inner
}

// valueOf returns the first literal that is all of the value of a property, or "".
func valueOf(literals []literal, key string) string {
	for _, l := range literals {
		if l.key == key && l.isWhole && !l.inCall {
			return l.text
		}
	}
	return ""
}

// addEntry records the literal as an entry of the listing that it was read from.
func (l literal) addEntry(scan *page.Scan) {
	scan.AddRefAt(page.Ref{Kind: page.Entry, Target: l.text}, l.start, l.end)
}
