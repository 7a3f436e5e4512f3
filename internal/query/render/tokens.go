package render

import (
	"strings"

	"golang.org/x/net/html"

	"wikitool/internal/text/plain"
)

// token is a tag or a run of text.
type token struct {
	html.Token
	// raw is as it was written.
	raw string
	// startsLine is true of a tag that nothing but spaces stands before.
	startsLine bool
	// isUnpaired is true of a start tag that nothing ends, and of an end tag that nothing has started.
	isUnpaired bool
}

func (t *token) attribute(name string) string {
	for _, a := range t.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// tokensOf divides HTML, and leaves out its comments, scripts and styles.
func tokensOf(markup string) []token {
	var tokens []token
	lower := strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, markup)
	lastEnd := map[string]int{"script": strings.LastIndex(lower, "</script"), "style": strings.LastIndex(lower, "</style")}
	at := 0
	isHidden := false
	for z := html.NewTokenizer(strings.NewReader(markup)); z.Next() != html.ErrorToken; {
		before := strings.TrimRight(markup[:at], " \t")
		t := token{raw: markup[at : at+len(z.Raw())], startsLine: before == "" || strings.HasSuffix(before, "\n")}
		t.Token = z.Token()
		at += len(t.raw)
		switch {
		case isHidden:
			isHidden = t.Type != html.EndTagToken
		case t.Type == html.CommentToken, t.Type == html.DoctypeToken:
		case t.Type == html.StartTagToken && lastEnd[t.Data] >= at:
			isHidden = true
		default:
			// A page that only speaks of <script> or <title> must not lose the rest of its text to one.
			z.NextIsNotRawText()
			tokens = append(tokens, t)
		}
	}
	markUnpaired(tokens)
	return tokens
}

func markUnpaired(tokens []token) {
	open := map[string][]int{}
	for i, t := range tokens {
		starts := open[t.Data]
		switch {
		case t.Type == html.TextToken, !plain.Among(t.Data, inlineTags) && !plain.Among(t.Data, blockTags):
		case t.Type != html.EndTagToken:
			tokens[i].isUnpaired = true
			if t.Type == html.StartTagToken {
				open[t.Data] = append(starts, i)
			}
		case len(starts) == 0:
			tokens[i].isUnpaired = true
		default:
			tokens[starts[len(starts)-1]].isUnpaired = false
			open[t.Data] = starts[:len(starts)-1]
		}
	}
}
