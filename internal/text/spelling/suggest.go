// Package spelling reads values as people write them, and suggests what a
// misspelt word was meant to be.
package spelling

import (
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/kafkasim/kafkasim/internal/text/safetext"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// Closest returns the choice that word is most likely a slip for.
func Closest[T ~string](word string, choices []T) (T, bool) {
	var best T
	word = fold(word)
	least := min(1+len(word)/4, 4) + 1
	if len(word) < 3 {
		least = 1
	}
	for _, choice := range choices {
		folded := fold(string(choice))
		if gap := len(folded) - len(word); gap >= least+2 || -gap >= least+2 {
			continue
		}
		distance := levenshtein.ComputeDistance(word, folded)
		if distance == 2 && swapped(word, folded) {
			distance = 1
		}
		if distance < least {
			best, least = choice, distance
		}
	}
	if best != "" || len(word) < 4 {
		return best, best != ""
	}
	for _, choice := range choices {
		if strings.HasPrefix(fold(string(choice)), word) && (best == "" || len(choice) < len(best)) {
			best = choice
		}
	}
	return best, best != ""
}

// Same reports whether two words differ only in case and separators.
func Same(a, b string) bool { return a == b || fold(a) == fold(b) }

// fold drops the differences of case and of separators.
func fold(word string) string {
	return strings.Map(func(r rune) rune {
		if r == '.' || r == '-' || r == '_' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(word))
}

// swapped reports whether two words differ only by two neighbours changing places.
func swapped(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	i := 0
	for i < len(a) && a[i] == b[i] {
		i++
	}
	return i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
}

// Hint ends a message about an unknown word: "; did you mean x?", or the
// choices if they are few, or else the fallback.
func Hint[T ~string](word string, choices []T, fallback string) string {
	if near, ok := Closest(word, choices); ok {
		return "; did you mean " + string(near) + "?"
	}
	if 0 < len(choices) && len(choices) <= 14 {
		return "; use " + wording.List(choices, "or")
	}
	if fallback == "" {
		return ""
	}
	return "; " + fallback
}

// Quote shows a user's text in a message, shortened if it is long.
func Quote(text string) string { return strconv.Quote(shorten(text, 60)) }

// Show is Quote without the quotation marks, for names.
func Show(text string) string { return safetext.Clean(shorten(text, 80)) }

func shorten(text string, most int) string {
	for i := range text {
		if most--; most < 0 {
			return text[:i] + "..."
		}
	}
	return text
}
