// Package textfile turns a file, as editors and shells save it, into plain text.
package textfile

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Decode returns UTF-8 with line feeds and no byte-order mark. It takes UTF-8
// and UTF-16. Other text is read as Windows-1252, and guessed says so.
func Decode(data []byte) (text string, guessed bool, err error) {
	var from encoding.Encoding
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), len(data) > 1 && data[0] != 0 && data[1] == 0:
		from = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), len(data) > 1 && data[0] == 0 && data[1] != 0:
		from = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case !utf8.Valid(data):
		from, guessed = charmap.Windows1252, true
		data = bytes.TrimPrefix(data, []byte("\ufeff"))
	}
	if from != nil {
		data, err = from.NewDecoder().Bytes(data)
	}
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return "", false, errors.New("this is not a text file; save it as UTF-8")
	}
	return withLineFeeds(bytes.TrimLeft(data, "\ufeff")), guessed, nil
}

// withLineFeeds replaces CR, CR LF, and the CR CR LF of a file converted twice.
func withLineFeeds(data []byte) string {
	var text strings.Builder
	text.Grow(len(data))
	for {
		line, rest, found := bytes.Cut(data, []byte("\r"))
		if text.Write(line); !found {
			return text.String()
		}
		text.WriteByte('\n')
		if data, found = bytes.CutPrefix(rest, []byte("\r\n")); !found {
			data = bytes.TrimPrefix(rest, []byte("\n"))
		}
	}
}
