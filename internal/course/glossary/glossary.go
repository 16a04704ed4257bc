// Package glossary explains Kafka's settings, terms, exceptions and log lines.
package glossary

import (
	"embed"
	"slices"
	"sync"

	"go.yaml.in/yaml/v4"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
)

// Kind says what an entry is, in words for the reader. A setting's kind is its
// table's noun.
type Kind string

// The kinds that are not settings.
const (
	Term      Kind = "term"
	Exception Kind = "exception"
	LogLine   Kind = "log line"
)

// Entry explains one thing.
type Entry struct {
	Name string `yaml:"name"`
	Kind Kind   `yaml:"-"`
	// Also holds other names for it.
	Also []string `yaml:"also"`
	// Wording holds pieces of Kafka's messages, where * stands for any text.
	Wording []string `yaml:"wording"`
	Meaning string   `yaml:"meaning"`
	// Default and Choices describe a setting's values.
	Default string   `yaml:"-"`
	Choices []string `yaml:"-"`
	// Causes holds what usually brings it about, or the trouble that it is known for.
	Causes []string `yaml:"causes"`
	// Lessons names the built-in scenarios that show it, best first.
	Lessons []string `yaml:"lessons"`
}

//go:embed data/*.yaml
var data embed.FS

// Entries returns the whole glossary. The caller must not change it.
var Entries = sync.OnceValue(func() []Entry {
	return slices.Concat(entries("logs", LogLine), exceptions(), settings(), entries("terms", Term))
})

func entries(file string, kind Kind) []Entry {
	list := decode[Entry](file)
	for i := range list {
		list[i].Kind = kind
	}
	return list
}

// exceptions also go by the error codes that stand for them in logs.
func exceptions() []Entry {
	list := entries("exceptions", Exception)
	for code := protocol.None + 1; code <= protocol.StaleMemberEpoch; code++ {
		for i := range list {
			if list[i].Name == string(code.Exception()) {
				list[i].Also = append(list[i].Also, code.String())
			}
		}
	}
	return list
}

func decode[T any](file string) (list []T) {
	text, err := data.ReadFile("data/" + file + ".yaml")
	if err == nil {
		err = yaml.Load(text, &list, yaml.WithKnownFields())
	}
	if err != nil {
		panic("glossary: " + file + ": " + err.Error())
	}
	return list
}
