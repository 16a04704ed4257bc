package history

import (
	"fmt"

	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// List writes "nothing", "a", "a and b" or "a, b and c".
func List[T any](items []T) string {
	if len(items) == 0 {
		return "nothing"
	}
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = fmt.Sprint(item)
	}
	return wording.List(words, "and")
}
