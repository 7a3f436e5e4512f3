// Package textfile turns files, as editors really save them, into UTF-8 and back.
//
// [Decode] reads any file of a user's, and [File.Encode] stores new text in the same way. [Lines]
// converts between offsets and positions in the decoded text.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Encoding names how a file's characters are stored.
type Encoding string

// The encodings that Decode recognises.
const (
	UTF8    Encoding = "UTF-8"
	UTF8BOM Encoding = "UTF-8 with a byte order mark"
	UTF16LE Encoding = "UTF-16LE"
	UTF16BE Encoding = "UTF-16BE"
	Latin1  Encoding = "Latin-1 (Windows-1252)"
	// Damaged is UTF-8 with some bytes that are not.
	Damaged Encoding = "UTF-8 with invalid bytes"
)

const bom = "\xef\xbb\xbf"

// errBinary means that the bytes are not text in any recognised encoding.
var errBinary = errors.New("it holds NUL bytes, so it is binary, or UTF-16 without a byte order mark")

// File is decoded text, with what is needed to store it the same way again.
type File struct {
	// Text is valid UTF-8. CRLF line ends are kept.
	Text     string
	Encoding Encoding

	bareCR bool
}

func (e Encoding) codec() encoding.Encoding {
	switch e {
	case UTF16LE:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case UTF16BE:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case Latin1:
		return charmap.Windows1252
	default:
		return nil
	}
}

func detect(data []byte) Encoding {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		return UTF16LE
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		return UTF16BE
	case !utf8.Valid(data):
		if bytes.ContainsFunc(data, func(r rune) bool { return r >= utf8.RuneSelf && r != utf8.RuneError }) {
			return Damaged
		}
		return Latin1
	case bytes.HasPrefix(data, []byte(bom)):
		return UTF8BOM
	}
	return UTF8
}

// Decode reads data in whichever encoding it has.
func Decode(data []byte) (File, error) {
	f := File{Encoding: detect(data)}
	if codec := f.Encoding.codec(); codec != nil {
		var err error
		data, err = codec.NewDecoder().Bytes(data)
		if err != nil {
			return f, fmt.Errorf("it is not valid %s: %w", f.Encoding, err)
		}
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return f, errBinary
	}
	f.Text = strings.TrimPrefix(string(data), bom)
	if f.Encoding == Damaged {
		f.Text = strings.ToValidUTF8(f.Text, "\uFFFD")
	}
	if !strings.Contains(f.Text, "\n") && strings.Contains(f.Text, "\r") {
		f.Text = strings.ReplaceAll(f.Text, "\r", "\n")
		f.bareCR = true
	}
	return f, nil
}

// EndsLinesWithCR reports whether the file has the line ends of old Macs, which Text has as line feeds.
func (f File) EndsLinesWithCR() bool { return f.bareCR }

// Encode stores text the way f was stored.
func (f File) Encode(text string) ([]byte, error) {
	if f.bareCR {
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	if codec := f.Encoding.codec(); codec != nil {
		data, err := codec.NewEncoder().Bytes([]byte(text))
		if err != nil {
			return nil, fmt.Errorf("the new text has characters that %s lacks", f.Encoding)
		}
		return data, nil
	}
	if f.Encoding == UTF8BOM {
		text = bom + text
	}
	return []byte(text), nil
}

// EOL returns the line end that text uses, going by its first line.
func EOL(text string) string {
	if i := strings.IndexByte(text, '\n'); i > 0 && text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// LF gives text Unix line ends.
func LF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
