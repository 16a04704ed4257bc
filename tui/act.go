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
	"github.com/kafkasim/kafkasim/tui/internal/timemachine"
)

// actor turns keys and typed lines into steps.
type actor struct {
	ui      *console
	machine *timemachine.Machine
	parse   specfile.Options
	stage   *stage
	board   *board
	clock   *transport
	lesson  *lesson
	file    *document
}

// act takes steps as if they had been typed at the prompt, so that a key is
// checked like a line of a file.
func (ac *actor) act(actions ...spec.Action) error {
	lines := make([]string, len(actions))
	for i, a := range actions {
		lines[i] = specfile.FormatStep(a)
	}
	return ac.take(lines...)
}

func (ac *actor) take(lines ...string) error {
	var notices []specfile.Notice
	groups := len(ac.stage.run().GroupNames())
	dropped, err := ac.machine.Act(lines, func(n specfile.Notice) { notices = append(notices, n) })
	if err != nil {
		return err
	}
	notice := paint.Text(paint.Accent|paint.Bold, strings.Join(lines, ", "))
	if dropped > 0 {
		notice = notice.Addf(paint.Warn, "  This forks history, and drops %s of yours.", wording.Count(dropped, "later step"))
	}
	ac.lesson.noteStep()
	ac.clock.arrived = func(*trace.Event) {
		for _, e := range slices.Backward(ac.stage.run().Events()) {
			if e.At < ac.machine.Now() {
				break
			}
			if e.Kind == trace.Ignored || e.Kind == trace.Refused {
				notice = paint.Text(paint.Warn, e.Text.String())
			}
		}
		notice = notice.Join(margin, margin, dialog.Keys("u", "undo"))
		if !ac.clock.playing {
			notice = notice.Join(margin, margin, dialog.Keys("space", "play"))
		}
		ac.ui.show(notice)
		ac.ui.passOn(notices)
		if names := ac.stage.run().GroupNames(); len(names) > groups {
			ac.stage.turnTo(names[len(names)-1])
		}
	}
	ac.clock.changed()
	return nil
}

// travel follows an undo or a redo.
func (ac *actor) travel(err error, done string) {
	if !ac.ui.report(err) {
		ac.clock.playing = false
		ac.ui.tell(done)
		ac.clock.changed()
	}
}

// prompt opens the step prompt with some text in it.
func (ac *actor) prompt(start string) {
	scenario := ac.machine.Scenario()
	ac.ui.dialog = &dialog.Prompt{
		Label: ":", Start: start, History: &ac.ui.prompts, Help: stepHelp,
		Complete: func(text string) []string { return specfile.Complete(text, scenario) },
		Accept: func(text string) error {
			switch word, rest, _ := strings.Cut(text, " "); word {
			case "":
			case "q":
				ac.file.leave(ac.ui.quit)
			case "w":
				if rest != "" {
					return ac.file.saveAs(strings.TrimSpace(rest), nil)
				}
				ac.file.askSave(nil)
			default:
				return ac.take(text)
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
func (ac *actor) pick(verb string, suits func(*view.Consumer) bool, then func(name string)) {
	f := ac.stage.frame()
	about := ac.board.subject()
	name := about.Consumer
	if part := f.Partition(about.Partition); name == "" && part != nil {
		name = part.Owner
	}
	if c := f.Consumer(name); c != nil {
		if suits(c) {
			then(name)
		} else {
			ac.ui.warn("Cannot " + strings.ToLower(verb) + " " + name + ": it is " + string(c.Life) + ".")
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
		ac.ui.warn("There is no consumer to " + strings.ToLower(verb) + ". Press a to add one.")
	case 1:
		choices[0].Do()
	default:
		ac.ui.dialog = &dialog.Menu{Title: verb + " which consumer?", Choices: choices}
	}
}

func onConsumer(verb string, suits func(*view.Consumer) bool, step func(spec.Who) spec.Action) func(*player, string) {
	return func(p *player, _ string) {
		p.actor.pick(verb, suits, func(name string) { p.ui.report(p.actor.act(step(spec.Who{name}))) })
	}
}

// propose opens the prompt on a step, to be changed or accepted.
func (ac *actor) propose(a spec.Action) { ac.prompt(specfile.FormatStep(a)) }

func (ac *actor) stall() {
	ac.pick("Stall", alive, func(name string) { ac.propose(spec.Stall{Who: spec.Who{name}, For: 30 * time.Second}) })
}

func (ac *actor) freeze() {
	ac.pick("Freeze", alive, func(name string) { ac.propose(spec.Freeze{Who: spec.Who{name}, For: time.Minute}) })
}
