package importer

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/safetext"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// What is guessed where the files do not say.
const (
	guessedGroup      = "my-group"
	guessedTopic      = "events"
	guessedPartitions = 6
	guessedConsumers  = 2
	guessedRate       = 20
	guessedKeys       = 100
	guessedTime       = "10ms"
	guessedDuration   = 5 * time.Minute
)

const instanceID = "group.instance.id"

type builder struct {
	*input
	s     *spec.Scenario
	taken map[string]bool
	// suffix holds the last number put after each name that was taken.
	suffix map[string]int
}

func (in *input) build() *spec.Scenario {
	b := builder{in, &spec.Scenario{Duration: guessedDuration, Seed: 1, Brokers: 1}, map[string]bool{}, map[string]int{}}
	ids := b.groupIDs()
	rows := map[string][]row{}
	for _, r := range in.rows {
		rows[r.group] = append(rows[r.group], r)
	}
	logs := b.readLogs()
	var names spec.Who
	for _, id := range ids {
		names = append(names, b.unique(id))
	}
	for i, id := range ids {
		g := spec.Group{Name: names[i], Offsets: logs.offsets(rows[id])}
		g.Subscription.Topics = b.topics(id, rows[id])
		b.addConsumers(&g, rows[id], b.clientsOf(id))
		b.s.Groups = append(b.s.Groups, g)
	}
	b.s.Title = "Imported: " + spelling.Show(strings.Join(names, ", "))
	b.s.Steps = append(b.s.Steps, spec.Step{Action: spec.Start{Who: names}})
	in.guess("a record takes %s (process.time), and the run lasts %s", guessedTime, spelling.FormatDuration(guessedDuration))
	return b.s
}

// groupIDs lists the groups, and gives one to each row that has none.
func (b *builder) groupIDs() []string {
	var ids []string
	seen := map[string]bool{"": true}
	add := func(id string) {
		if !seen[id] {
			seen[id] = true
			ids = append(ids, id)
		}
	}
	for _, r := range b.rows {
		add(r.group)
	}
	described := len(ids)
	for _, c := range b.clients {
		if described > 0 && !seen[c.group] {
			b.guess("the group.id %s is not in the table, so it is a group of its own", c.group)
		}
		add(c.group)
	}
	if len(ids) == 0 {
		b.guess("the group's name, %s", guessedGroup)
		add(guessedGroup)
	}
	for i := range b.rows {
		b.rows[i].group = cmp.Or(b.rows[i].group, ids[0])
	}
	return ids
}

// clientsOf returns a group's own clients, or else those with no group.id. A
// consumer that restarts is in a log again, and counts once, as it was last.
func (b *builder) clientsOf(id string) []client {
	for _, group := range []string{id, ""} {
		var clients []client
		index := map[string]int{}
		for _, c := range b.clients {
			key := c.id + " " + c.config[instanceID]
			if c.group != group {
				continue
			} else if i, ok := index[key]; !ok {
				index[key] = len(clients)
				clients = append(clients, c)
			} else {
				if !maps.Equal(clients[i].config, c.config) {
					b.leaveOut("earlier settings of a consumer of %s that is given more than once", id)
				}
				clients[i] = c
			}
		}
		if len(clients) > 0 {
			return clients
		}
	}
	b.guess("%s has Kafka's default settings; import its properties or its log as well to change that", id)
	return []client{{}}
}

// unique returns a name like this one that nothing else has.
func (b *builder) unique(name string) string {
	name = strings.TrimSpace(strings.ToValidUTF8(safetext.Clean(name[:min(len(name), 200)]), ""))
	if name == "" || name == "<<" {
		name = "unnamed"
	}
	free := name
	for b.taken[free] {
		b.suffix[name] = max(b.suffix[name], 1) + 1
		free = name + "-" + strconv.Itoa(b.suffix[name])
	}
	b.taken[free] = true
	return free
}

// topics returns what a group reads, and makes up any topic that no table has.
func (b *builder) topics(id string, rows []row) []string {
	topics := slices.Clone(b.subscribed[id])
	for _, r := range rows {
		if r.Topic != "" {
			topics = append(topics, r.Topic)
		}
	}
	if len(topics) == 0 {
		b.guess("%s reads a topic named %s", id, guessedTopic)
		topics = []string{guessedTopic}
	}
	slices.Sort(topics)
	topics = slices.Compact(topics)
	for _, topic := range topics {
		if !slices.ContainsFunc(b.s.Topics, func(t spec.Topic) bool { return t.Name == topic }) {
			b.guess("%s has %d partitions, and gets %d records a second with %d keys", topic, guessedPartitions, guessedRate, guessedKeys)
			b.s.Topics = append(b.s.Topics, spec.Topic{Name: topic, Partitions: guessedPartitions})
			b.produce(spec.Produce{Topic: topic, Rate: guessedRate, Keys: guessedKeys, Partition: spec.ByPartitioner})
		}
	}
	return topics
}

func (b *builder) produce(p spec.Produce) {
	p.Size = 100
	b.s.Steps = append(b.s.Steps, spec.Step{Action: p})
}

// addConsumers takes the members from the table, or else from the clients.
func (b *builder) addConsumers(g *spec.Group, rows []row, clients []client) {
	var ids []string
	seen := map[string]bool{"": true}
	for _, r := range rows {
		if !seen[r.member] {
			seen[r.member] = true
			ids = append(ids, r.client)
		}
	}
	switch {
	case len(ids) > 0:
		b.leaveOut("who owns which partition in %s, since its assignor decides that afresh", g.Name)
	case len(clients) > 1:
		for _, c := range clients {
			ids = append(ids, c.id)
		}
	default:
		b.guess("%s has %v", g.Name, wording.Count(guessedConsumers, "consumer"))
		ids = make([]string, guessedConsumers)
	}

	shared := spec.Settings{Config: clients[0].config}
	g.Config, g.Process = shared.Config, spec.ProcessKeys{"time": guessedTime}
	if _, static := g.Config[instanceID]; static && len(ids) > 1 {
		g.Settings = g.With(spec.Change{Config: config.Properties{instanceID: config.NamePlaceholder}})
	}
	byID := map[string]client{}
	for _, c := range clients {
		byID[c.id] = c
	}
	for i, id := range ids {
		c := spec.Consumer{Name: b.unique(cmp.Or(id, g.Name+"-"+strconv.Itoa(i+1))), Settings: g.Settings}
		own, known := byID[id]
		if !known || id == "" {
			own, known = clients[i%len(clients)], len(clients) == len(ids)
		}
		delete(byID, id)
		if known {
			c.Config = own.config
		} else if c.Config[instanceID] == config.NamePlaceholder {
			b.guess("each consumer of %s has a group.instance.id of its own", g.Name)
			if config.CheckName(c.Name) != nil {
				c.Settings = c.With(spec.Change{Config: config.Properties{instanceID: "instance-" + strconv.Itoa(i+1)}})
			}
		}
		if c.Config[config.AutoCommit] == "false" {
			b.guess("%s commits after each batch (process.commit), since enable.auto.commit is false", g.Name)
		}
		g.Consumers = append(g.Consumers, c)
	}
}
