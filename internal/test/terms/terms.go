// Package terms lets tests look for words that mean nothing to one client's users.
package terms

import (
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
)

// Foreign is a set of such words.
type Foreign []string

// ForeignTo lists the other clients' settings that a client lacks, and poll() if it has none.
func ForeignTo(client *config.Client) Foreign {
	var words Foreign
	if !client.Polls() {
		words = append(words, "poll()")
	}
	for _, other := range config.Clients {
		for _, name := range other.Table.Names() {
			_, own := client.Table.Lookup(name)
			_, brokers := config.BrokerTable.Lookup(name)
			// A name in lower case with no dot may be an everyday word too, and Kafka's own tools say group.id.
			plain := !strings.Contains(name, ".") && name == strings.ToLower(name) || name == config.GroupID
			if !own && !brokers && !plain && !client.Table.Unmodelled(name) {
				words = append(words, name)
			}
		}
	}
	return words
}

// In returns the first of the words in a text, or nothing.
func (f Foreign) In(text string) string {
	apart := func(r rune) bool { return strings.ContainsRune(" \t\n,;:=\"'", r) }
	for word := range strings.FieldsFuncSeq(text, apart) {
		word = strings.TrimRight(strings.TrimLeft(word, "("), ".")
		if slices.Contains(f, word) || slices.Contains(f, strings.TrimSuffix(word, ")")) {
			return word
		}
	}
	return ""
}
