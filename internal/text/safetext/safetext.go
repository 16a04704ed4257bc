// Package safetext keeps users' text from acting on a terminal.
package safetext

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clean returns text as one harmless line. Line breaks and tabs become spaces.
// Other control characters, the marks that reorder text, and bytes that are
// not UTF-8 become U+FFFD, so the reader can see that something was there.
func Clean(text string) string { return clean(text, false) }

// Lines is Clean, but keeps line feeds.
func Lines(text string) string { return clean(text, true) }

func clean(text string, keepLines bool) string {
	return strings.Map(func(r rune) rune {
		switch {
		case ' ' <= r && r <= '~', r == '\n' && keepLines:
			return r
		case r == '\n', r == '\r', r == '\t', r == '\u2028', r == '\u2029':
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return utf8.RuneError
		}
		return r
	}, text)
}
