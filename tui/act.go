package tui

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/internal/text/wording"
	"github.com/kafkasim/kafkasim/tui/internal/dialog"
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
	var notices []specfile.Notice
	groups := len(p.run().GroupNames())
	dropped, err := p.machine.Act(lines, func(n specfile.Notice) { notices = append(notices, n) })
	if err != nil {
		return err
	}
	notice := paint.Text(paint.Accent|paint.Bold, strings.Join(lines, ", "))
	if dropped > 0 {
		notice = notice.Addf(paint.Warn, "  This forks history, and drops %s of yours.", wording.Count(dropped, "later step"))
	}
	p.trying = p.trying || p.finished
	p.arrived = func(*trace.Event) {
		for _, e := range slices.Backward(p.run().Events()) {
			if e.At < p.machine.Now() {
				break
			}
			if e.Kind == trace.Ignored || e.Kind == trace.Refused {
				notice = paint.Text(paint.Warn, e.Text.String())
			}
		}
		if notice = notice.Join(margin, margin, dialog.Keys("u", "undo")); !p.playing {
			notice = notice.Join(margin, margin, dialog.Keys("space", "play"))
		}
		p.show(notice)
		p.passOn(notices)
		if names := p.run().GroupNames(); len(names) > groups {
			p.group, p.side = names[len(names)-1], 0
		}
	}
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
			choice := dialog.Choice{Label: f.Label(c), Do: func() { then(c.Name) }}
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
