package wording

import (
	"fmt"
	"strings"
)

// List joins words for a sentence: "a, b and c".
func List[T ~string](words []T, conjunction string) string {
	var b strings.Builder
	for i, word := range words {
		switch {
		case i == 0:
		case i == len(words)-1:
			b.WriteString(" " + conjunction + " ")
		default:
			b.WriteString(", ")
		}
		b.WriteString(string(word))
	}
	return b.String()
}

// Few is List with "and", but names only the first most and counts the rest.
// It never says "and 1 more".
func Few(words []string, most int) string {
	if rest := len(words) - most; rest > 1 {
		words = append(words[:most:most], fmt.Sprintf("%d more", rest))
	}
	return List(words, "and")
}

// Abridge joins the text of the first six items, and counts the rest.
func Abridge[T any](items []T, separator string, text func(T) string) string {
	const most = 6
	var shown []string
	for _, item := range items[:min(len(items), most)] {
		shown = append(shown, text(item))
	}
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, separator), len(items)-most)
	}
	return strings.Join(shown, separator)
}
