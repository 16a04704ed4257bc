package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/internal/text/spelling"
)

// assignor pairs an assignor's short name with its Java class.
type assignor struct{ name, class string }

var (
	clientAssignors = []assignor{
		{"range", "org.apache.kafka.clients.consumer.RangeAssignor"},
		{"roundrobin", "org.apache.kafka.clients.consumer.RoundRobinAssignor"},
		{"sticky", "org.apache.kafka.clients.consumer.StickyAssignor"},
		{"cooperative-sticky", "org.apache.kafka.clients.consumer.CooperativeStickyAssignor"},
	}
	serverAssignors = []assignor{
		{"uniform", "org.apache.kafka.coordinator.group.assignor.UniformAssignor"},
		{"range", "org.apache.kafka.coordinator.group.assignor.RangeAssignor"},
	}
)

func assignorNames(list []assignor) []string {
	var names []string
	for _, a := range list {
		names = append(names, a.name)
	}
	return names
}

// normalizeAssignors returns a list of short names.
func normalizeAssignors(text string, builtin []assignor, custom []string) (value string, rejected bool, err error) {
	known := assignorNames(builtin)
	for _, name := range custom {
		if !slices.Contains(known, name) && !isBuiltin(name) {
			known = append(known, name)
		}
	}
	var names []string
	for _, item := range SplitList(text) {
		// Logs write "class org.apache...".
		item = strings.TrimPrefix(item, "class ")
		name := item
		if i := slices.IndexFunc(builtin, func(a assignor) bool { return a.class == item }); i >= 0 {
			name = builtin[i].name
		} else if !slices.Contains(known, item) {
			simple := strings.TrimSuffix(strings.ToLower(item), "assignor")
			name, err = spelling.Choice(simple, known)
			if err != nil {
				simple = simple[strings.LastIndex(simple, ".")+1:]
				return "", false, fmt.Errorf("there is no assignor %s here%s", spelling.Quote(item), spelling.Hint(simple, known, ""))
			}
			rejected = true
		}
		// ConfigDef drops a repeat, with a warning in the log.
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ","), rejected, nil
}

func isBuiltin(name string) bool {
	return name == "server-range" || slices.Contains(assignorNames(slices.Concat(clientAssignors, serverAssignors)), name)
}

// ForKafka returns a normalized value as a real client's properties would have it.
func (s Setting) ForKafka(value string) string {
	if s.Type != Strategies {
		return value
	}
	names := SplitList(value)
	for i, name := range names {
		for _, a := range clientAssignors {
			if a.name == name {
				names[i] = a.class
			}
		}
	}
	return strings.Join(names, ",")
}
