package code

import (
	"crypto/sha256"
	"fmt"
	"go/scanner"
	"go/token"
	"path"
	"slices"
	"strings"
	"unicode"

	"wikitool/internal/text/relpath"
)

// Lock files store these hashes, so what they cover must never change.

func digest(data []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(data)) }

// goHash leaves out comments, and what gofmt or a change of line breaks adds and removes.
func goHash(text []byte) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
	var tokens []byte
	for {
		_, tok, literal := s.Scan()
		switch tok {
		case token.EOF:
			return digest(tokens)
		case token.SEMICOLON, token.COMMA:
		default:
			tokens = append(append(append(tokens, tok.String()...), literal...), 0)
		}
	}
}

// textHash covers the words, signs and strings of code in any language, and its nesting where indentation decides that.
// It leaves out what formatters change: other white space, the kind of quotes, and closing commas and semicolons.
func textHash[P relpath.Repo | relpath.Wiki](file P, text string) string {
	ext := strings.ToLower(path.Ext(string(file)))
	indented := slices.Contains([]string{".py", ".pyi", ".yaml", ".yml", ".nim", ".hs", ".fs", ".coffee", ".gd", ".sass"}, ext)
	var tokens []string
	var indents []int
	brackets := 0
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		rest := strings.TrimSpace(line)
		if indented && brackets == 0 && rest != "" && rest[0] != '#' {
			width := len(line) - len(strings.TrimLeft(line, " \t"))
			indents = append(slices.DeleteFunc(indents, func(w int) bool { return w >= width }), width)
			tokens = append(tokens, fmt.Sprint("\n", len(indents)))
		}
		for comment := false; rest != ""; {
			var t string
			t, rest = nextToken(rest)
			comment = comment || indented && t == "#"
			if n := bracket(t); !comment {
				brackets = max(brackets+n, 0)
				if last := len(tokens) - 1; n < 0 && last >= 0 && tokens[last] == "," {
					tokens = tokens[:last]
				}
			}
			if t != ";" {
				tokens = append(tokens, t)
			}
		}
	}
	return digest([]byte(strings.Join(tokens, "\x00")))
}

// nextToken cuts a word, a string or one sign off a line that starts with one.
func nextToken(line string) (first, rest string) {
	end := len(line) - len(strings.TrimLeftFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }))
	first = line[:max(end, 1)]
	if quote := line[0]; quote == '"' || quote == '\'' || quote == '`' {
		for end = 1; end < len(line) && line[end] != quote; end++ {
			if line[end] == '\\' {
				end++
			}
		}
		if end < len(line) {
			return `"` + line[1:end], strings.TrimLeft(line[end+1:], " \t")
		}
	}
	return first, strings.TrimLeft(line[len(first):], " \t")
}

// bracket returns 1 for a token that opens a bracket, and -1 for one that closes it.
func bracket(t string) int {
	switch t {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}
