package secrets

import (
	"bytes"
	"regexp"
	"slices"
	"sync"
)

var (
	keyHeaderAnywhere = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(keyHeader[len("^"):]) })
	base64Word        = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(base64Char + `+={0,2}`) })
)

// span is a part of a view's text.
type span struct{ start, end int }

// keyLines returns the private keys in the text without what a listing or a log puts around
// each of their lines, such as a number or a time. It returns nil if the text names no key.
func (v *view) keyLines() *view {
	if !bytes.Contains(v.text, []byte("PRIVATE KEY")) {
		return nil
	}
	keys := &view{parent: v}
	for _, header := range keyHeaderAnywhere().FindAllIndex(v.text, -1) {
		body := keyBody(v.text, header[1])
		if len(body) == 0 {
			continue
		}
		keys.add(v.text[header[0]:header[1]], header[0], 1)
		for _, word := range body {
			keys.add([]byte{'\n'}, word.start, 1)
			keys.add(v.text[word.start:word.end], word.start, 1)
		}
	}
	return keys
}

// keyBody returns the key's part of each line, for a header that ends at an offset.
func keyBody(text []byte, from int) []span {
	// Before its full lines a key may have a few fields, and after them a short line and a checksum.
	const longestGap = 5
	lines, isClosed := linesOfBlock(text, from)
	var full, short []span
	// wordsAfter is how many words a log puts after the key's own.
	wordsAfter := 0
	gap := 0
	for _, line := range lines {
		words := base64Words(text, line)
		own := slices.IndexFunc(words, func(word span) bool { return isFullKeyLine(text[word.start:word.end]) })
		if own >= 0 {
			full = append(full, words[own])
			wordsAfter = len(words) - 1 - own
			short = nil
			gap = 0
			continue
		}
		gap++
		if gap > longestGap {
			return full
		}
		if len(words) > wordsAfter {
			short = append(short, words[len(words)-1-wordsAfter])
		}
	}
	if !isClosed || len(full) == 0 {
		return full
	}
	return append(full, short...)
}

// linesOfBlock returns the lines after the one that has an offset, up to the next row of dashes, and whether that ends a block.
func linesOfBlock(text []byte, from int) (lines []span, isClosed bool) {
	block, rest, isCut := bytes.Cut(text[from:min(from+Window, len(text))], []byte("-----"))
	start := from
	for line := range bytes.Lines(block) {
		holdsDashes := isCut && !bytes.HasSuffix(line, []byte("\n"))
		if start > from && !holdsDashes {
			lines = append(lines, span{start: start, end: start + len(line)})
		}
		start += len(line)
	}
	return lines, bytes.HasPrefix(bytes.TrimLeft(rest, "-"), []byte("END "))
}

func base64Words(text []byte, line span) []span {
	var words []span
	for _, word := range base64Word().FindAllIndex(text[line.start:line.end], -1) {
		words = append(words, span{start: line.start + word[0], end: line.start + word[1]})
	}
	return words
}

// isFullKeyLine goes by the widths of PEM, OpenSSH and MIME, so that a digest or a public key beside a header is none.
func isFullKeyLine(word []byte) bool {
	hasWidth := func(line []byte) bool { return slices.Contains([]int{64, 70, 76}, len(line)) }
	// A diff's sign is itself a character of base64.
	withoutSign := bytes.TrimPrefix(word, []byte("+"))
	return (hasWidth(word) || hasWidth(withoutSign)) && hasBothCases(candidate{value: string(word)})
}
