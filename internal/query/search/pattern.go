package search

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"

	"wikitool/internal/fault"
	"wikitool/internal/text/plain"
)

// maxPatternMatches is the most matches of a pattern that are counted in a page.
const maxPatternMatches = 100

func compilePattern(text string) (*regexp.Regexp, error) {
	_, err := syntax.Parse(text, syntax.Perl)
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		at := max(strings.Index(text, bad.Expr), 0)
		if bad.Code == syntax.ErrMissingParen {
			at = max(strings.LastIndexByte(text, '('), 0)
		}
		return nil, fault.Usage(fault.CodeQuery, "the pattern is not valid: %s\n%s", bad.Code, pointAt(text, at)).
			Then("Put a backslash before a character that should stand for itself.")
	}
	pattern, err := regexp.Compile("(?mi)" + text)
	if err != nil {
		return nil, fault.Usage(fault.CodeQuery, "the pattern is not valid: %w", err).Then("Write a simpler one.")
	}
	return pattern, nil
}

// pointAt shows text with a caret under the byte at that offset.
func pointAt(text string, at int) string {
	return "  " + plain.Line(text) + "\n  " + strings.Repeat(" ", utf8.RuneCountInString(plain.Line(text[:at]))) + "^"
}
