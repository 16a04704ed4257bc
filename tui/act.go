package tui

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kafkasim/kafkasim/internal/config"
	"github.com/kafkasim/kafkasim/internal/spec"
	"github.com/kafkasim/kafkasim/internal/specfile"
	"github.com/kafkasim/kafkasim/internal/trace"
	"github.com/kafkasim/kafkasim/internal/view"
	"github.com/kafkasim/kafkasim/tui/internal/dialog"
	"github.com/kafkasim/kafkasim/tui/internal/paint"
)

// act takes steps as if they had been typed at the prompt, so that a key is
// checked like a line of a file.
func (p *player) act(actions ...spec.Action) error {
	lines := make([]string, len(actions))
	for i, a := range actions {
		lines[i] = specfile.FormatStep(a)
	}
	return p.take(lines...)
}

func (p *player) take(lines ...string) error {
	dropped, err := p.machine.Act(lines...)
	if err != nil {
		return err
	}
	notice := paint.Text(paint.Accent|paint.Bold, strings.Join(lines, ", "))
	if dropped > 0 {
		notice = notice.Addf(paint.Warn, "  This forks history, and drops %s of yours.", trace.N(dropped, "later step"))
	}
	p.show(notice.Join(margin, margin, dialog.Keys("u", "undo")))
	p.changed()
	return nil
}

// travel follows an undo or a redo.
func (p *player) travel(err error, done string) {
	if !p.report(err) {
		p.playing = false
		p.tell(done)
		p.changed()
	}
}

// prompt opens the step prompt with some text in it.
func (p *player) prompt(start string) {
	scenario := p.machine.Scenario()
	p.dialog = &dialog.Prompt{
		Label: ":", Start: start, History: &p.prompts, Help: stepHelp,
		Complete: func(text string) []string { return specfile.Complete(text, scenario) },
		Accept: func(text string) error {
			switch word, rest, _ := strings.Cut(text, " "); word {
			case "":
			case "q":
				p.leave(p.quit)
			case "w":
				if rest != "" {
					return p.saveAs(strings.TrimSpace(rest), nil)
				}
				p.askSave(nil)
			default:
				return p.take(text)
			}
			return nil
		},
	}
}

func stepHelp(text string) string {
	typed, _, _ := strings.Cut(text, ":")
	for _, v := range specfile.Verbs {
		if string(v.Name) == strings.TrimSpace(typed) {
			return v.Help + "\nFor example, " + v.Example
		}
	}
	return "Type a step as in a scenario file, such as crash: b"
}

func alive(c *view.Consumer) bool     { return c.Life.Alive() }
func startable(c *view.Consumer) bool { return !c.Life.Alive() || c.Life == view.Closing }
func anyone(*view.Consumer) bool      { return true }

// pick finds the consumer that a key is meant for: the selected one, the owner
// of the selected partition, or else one from a menu.
func (p *player) pick(verb string, suits func(*view.Consumer) bool, then func(name string)) {
	f := p.frame()
	about := p.view().Subject(f)
	name := about.Consumer
	if part := f.Partition(about.Partition); name == "" && part != nil {
		name = part.Owner
	}
	if c := f.Consumer(name); c != nil {
		if suits(c) {
			then(name)
		} else {
			p.warn("Cannot " + strings.ToLower(verb) + " " + name + ": it is " + string(c.Life) + ".")
		}
		return
	}
	var choices []dialog.Choice
	for i := range f.Consumers {
		if c := &f.Consumers[i]; suits(c) {
			choice := dialog.Choice{Label: f.Summary(c), Do: func() { then(c.Name) }}
			if len(f.Consumers) <= 9 {
				choice.Key = strconv.Itoa(len(choices) + 1)
			}
			choices = append(choices, choice)
		}
	}
	switch len(choices) {
	case 0:
		p.warn("There is no consumer to " + strings.ToLower(verb) + ". Press a to add one.")
	case 1:
		choices[0].Do()
	default:
		p.dialog = &dialog.Menu{Title: verb + " which consumer?", Choices: choices}
	}
}

func onConsumer(verb string, suits func(*view.Consumer) bool, step func(spec.Who) spec.Action) func(*player, string) {
	return func(p *player, _ string) {
		p.pick(verb, suits, func(name string) { p.report(p.act(step(spec.Who{name}))) })
	}
}

// propose opens the prompt on a step, to be changed or accepted.
func (p *player) propose(a spec.Action) { p.prompt(specfile.FormatStep(a)) }

func (p *player) stall() {
	p.pick("Stall", alive, func(name string) { p.propose(spec.Stall{Who: spec.Who{name}, For: 30 * time.Second}) })
}

func (p *player) freeze() {
	p.pick("Freeze", alive, func(name string) { p.propose(spec.Freeze{Who: spec.Who{name}, For: time.Minute}) })
}

// names holds every name in use, now or later in the scenario.
type names map[string]bool

func (p *player) names() names {
	used := names{}
	group := func(g spec.Group) {
		used[g.Name] = true
		for _, c := range g.Consumers {
			used[c.Name] = true
		}
	}
	s := p.machine.Scenario()
	for _, g := range s.Groups {
		group(g)
	}
	for _, t := range s.Topics {
		used[t.Name] = true
	}
	for _, step := range s.Steps {
		switch a := step.Action.(type) {
		case spec.AddGroup:
			group(a.Group)
		case spec.AddConsumer:
			used[a.Name] = true
		case spec.ConsoleConsumer:
			used[a.Name] = true
		case spec.CreateTopic:
			used[a.Topic.Name] = true
		}
	}
	return used
}

// fresh returns the first unused name of some wishes, or else a numbered one.
func (used names) fresh(stem string, wishes ...string) string {
	for n := 1; ; n++ {
		if i := slices.IndexFunc(wishes, func(w string) bool { return !used[w] }); i >= 0 {
			return wishes[i]
		}
		wishes = []string{stem + "-" + strconv.Itoa(n)}
	}
}

// topic returns the one that a key is meant for, or "" if there is none.
func (p *player) topic() string {
	f := p.frame()
	if selected := p.view().Subject(f).Partition.Topic; selected != "" {
		return selected
	}
	if len(f.Partitions) > 0 {
		return f.Partitions[0].Topic
	}
	if topics := p.run().Topics(); len(topics) > 0 {
		return topics[0].Name
	}
	return ""
}

func (p *player) newTopic() spec.CreateTopic {
	return spec.CreateTopic{Topic: spec.Topic{Name: p.names().fresh("topic", "orders", "payments", "refunds"), Partitions: 4}}
}

func (p *player) newGroup(topic string) spec.AddGroup {
	g := spec.Group{Name: p.names().fresh("group", "billing", "shipping", "audit")}
	g.Subscription.Topics = []string{topic}
	g.Config = config.Properties{"auto.offset.reset": string(config.Earliest)}
	return spec.AddGroup{Group: g}
}

// addConsumer first makes a topic and a group, if there are none.
func (p *player) addConsumer() {
	var actions []spec.Action
	f := p.frame()
	group := f.Name
	if group == "" {
		topic := p.topic()
		if topic == "" {
			create := p.newTopic()
			actions, topic = append(actions, create), create.Topic.Name
		}
		add := p.newGroup(topic)
		actions, group = append(actions, add), add.Group.Name
	}
	var letters []string
	if len(f.Consumers) == 0 || len(f.Consumers[0].Name) == 1 {
		letters = strings.Split("abcdefghijklmnopqrstuvwxyz", "")
	}
	p.report(p.act(append(actions, spec.AddConsumer{Group: group, Name: p.names().fresh(group, letters...)})...))
}

var errNoTopic = errors.New("there is no topic yet: press T to create one")

func (p *player) createTopic() { p.propose(p.newTopic()) }

func (p *player) withTopic(then func(topic string)) {
	if topic := p.topic(); topic != "" {
		then(topic)
	} else {
		p.report(errNoTopic)
	}
}

func (p *player) addGroup() { p.withTopic(func(topic string) { p.propose(p.newGroup(topic)) }) }

func records(topic string) spec.Produce {
	return spec.Produce{Topic: topic, Keys: 50, Partition: spec.ByPartitioner, Size: 100}
}

func (p *player) produce() {
	p.withTopic(func(topic string) {
		step := records(topic)
		step.Count = 100
		p.report(p.act(step))
	})
}

func (p *player) produceSteadily() {
	p.withTopic(func(topic string) {
		step := records(topic)
		step.Rate = 20
		p.propose(step)
	})
}
