package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/assignor/assigncase"
	"github.com/kafkasim/kafkasim/internal/assignor/history"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// The largest group that assign draws as a table.
const (
	maxTablePartitions = 100_000
	maxTableMembers    = 5_000
)

// groupFlags describes a group and the changes to it.
type groupFlags struct {
	topics, members []string
	changes         []changeArg
}

// A changeArg is one --join, --leave or --grow.
type changeArg struct{ flag, value string }

// changeFlag appends to a list that the three flags share, to keep their order.
type changeFlag struct {
	name    string
	changes *[]changeArg
}

func (f changeFlag) String() string { return "" }
func (f changeFlag) Type() string   { return "string" }

func (f changeFlag) Set(list string) error {
	for value := range strings.SplitSeq(list, ",") {
		*f.changes = append(*f.changes, changeArg{f.name, value})
	}
	return nil
}

func (f groupFlags) history() (history.History, error) {
	if len(f.topics) == 0 || len(f.members) == 0 {
		return history.History{}, errors.New("describe a group, as in: kafkasim assign --topics orders=6 --members a,b --join c")
	}
	g := assignors.Group{Topics: map[string]int{}}
	for _, arg := range f.topics {
		name, count, err := parseTopicArg(arg)
		if _, repeated := g.Topics[name]; err == nil && repeated {
			err = errors.New("that topic is already listed")
		}
		if err != nil {
			return history.History{}, fmt.Errorf("--topics %q: %w", arg, err)
		}
		g.Topics[name] = count
	}
	for _, arg := range memberArgs(f.members) {
		m, err := parseMemberArg(arg, g.Topics)
		if err != nil {
			return history.History{}, fmt.Errorf("--members %q: %w", arg, err)
		}
		g.Members = append(g.Members, m)
	}
	if err := validateTableGroup(g); err != nil {
		return history.History{}, err
	}

	h := history.History{Start: history.Clone(g)}
	for _, arg := range f.changes {
		c, err := arg.apply(&g)
		if err == nil {
			err = validateTableGroup(g)
		}
		if err != nil {
			return h, fmt.Errorf("--%s %q: %w", arg.flag, arg.value, err)
		}
		h.Changes = append(h.Changes, c)
	}
	return h, nil
}

// apply reads the change, and makes it to g so that the next can be checked.
func (c changeArg) apply(g *assignors.Group) (history.Change, error) {
	switch c.flag {
	case "join":
		m, err := parseMemberArg(c.value, g.Topics)
		g.Members = append(g.Members, m)
		return history.Join{Member: m}, err
	case "leave":
		id := strings.TrimSpace(c.value)
		i := slices.IndexFunc(g.Members, func(m assignors.Member) bool { return m.ID == id })
		if i < 0 {
			return nil, errors.New("it is not a member at that point: name one from --members or an earlier --join")
		}
		g.Members = slices.Delete(g.Members, i, i+1)
		return history.Leave{ID: id}, nil
	}
	name, count, err := parseTopicArg(c.value)
	switch now, exists := g.Topics[name]; {
	case err != nil:
		return nil, err
	case !exists:
		return nil, errors.New("there is no such topic: add it to --topics")
	case count <= now:
		return nil, fmt.Errorf("it already has %s, and a topic can only grow", wording.Count(now, "partition"))
	}
	g.Topics[name] = count
	return history.Grow{Topic: name, To: count}, nil
}

func validateTableGroup(g assignors.Group) error {
	total := 0
	for _, count := range g.Topics {
		total += min(count, maxTablePartitions+1)
	}
	if total > maxTablePartitions || len(g.Members) > maxTableMembers {
		return fmt.Errorf("the limit for a table is %d partitions and %d members: use fewer, or --jsonl", maxTablePartitions, maxTableMembers)
	}
	return assigncase.Validate(g)
}

// parseTopicArg reads orders=6, or orders:6.
func parseTopicArg(arg string) (name string, count int, err error) {
	name, number, _ := strings.Cut(strings.ReplaceAll(arg, ":", "="), "=")
	name = strings.TrimSpace(name)
	count, err = strconv.Atoi(strings.TrimSpace(number))
	if err != nil || count < 1 || !plainName(name) {
		return "", 0, errors.New("write a name and a number of partitions, 1 or more, as in orders=6")
	}
	return name, count, nil
}

// memberArgs turns a lone number into so many names, padded to sort in order.
func memberArgs(args []string) []string {
	n, err := strconv.Atoi(args[0])
	if err != nil || n < 1 || len(args) > 1 {
		return args
	}
	names := make([]string, min(n, maxTableMembers+1))
	for i := range names {
		names[i] = fmt.Sprintf("m%0*d", len(strconv.Itoa(n)), i+1)
	}
	return names
}

// parseMemberArg reads ID[@INSTANCE][=TOPIC+TOPIC...].
func parseMemberArg(arg string, topics map[string]int) (assignors.Member, error) {
	who, subscription, chosen := strings.Cut(strings.TrimSpace(arg), "=")
	id, instance, static := strings.Cut(who, "@")
	m := assignors.Member{ID: id, Instance: instance, Generation: assignors.NoGeneration}
	if !plainName(id) || id == nobodyCell || static && !plainName(instance) {
		return m, errors.New("write a member as a, a=orders+payments or a@instance")
	}
	if !chosen {
		m.Topics = slices.Sorted(maps.Keys(topics))
		return m, nil
	}
	m.Topics = strings.Split(subscription, "+")
	for _, topic := range m.Topics {
		if _, exists := topics[topic]; !exists {
			return m, fmt.Errorf("there is no topic %q: add it to --topics", topic)
		}
	}
	return m, nil
}

// plainName reports whether a name can stand in a table and be read back.
func plainName(name string) bool {
	return name != "" && utf8.ValidString(name) && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsPrint(r) || strings.ContainsRune(" >:+", r)
	})
}
