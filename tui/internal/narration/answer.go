package narration

import (
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/tui/internal/dialog"
)

// Labels returns the keys that answer the current question. They are numbers,
// unless a choice starts with one: "1 0" and "2 4" would be hard to read.
func (n *Narrator) Labels() []string {
	ask, _, _ := n.ask(n.current)
	labels := "123456789"
	if slices.ContainsFunc(ask.Choices, func(choice string) bool { return strings.IndexAny(choice, "0123456789") == 0 }) {
		labels = "abcdefghi"
	}
	return strings.Split(labels[:len(ask.Choices)], "")
}

// Key offers a key to the current question, and reports whether it took it.
// A prediction has no verdict yet, so the run goes on as soon as it is made.
func (n *Narrator) Key(key string) bool {
	if !n.Asking() {
		return false
	}
	ask, _, _ := n.ask(n.current)
	labelled := slices.Index(n.Labels(), key)
	switch {
	case key == "up" || key == "down" || key == "j" || key == "k":
		n.choice = min(max(n.choice+dialog.Step(key, 1), 0), len(ask.Choices)-1)
		return true
	case labelled >= 0:
		n.choice = labelled
	case strings.Contains("0123456789", key) && slices.Contains(ask.Choices, key):
		n.choice = slices.Index(ask.Choices, key)
	case key != "enter":
		return false
	}
	n.answers[question{n.at, ask.Question}] = n.choice
	if n.revealedAt(n.current) != n.current {
		n.GoOn()
	}
	return true
}
