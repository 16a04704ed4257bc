// Package narration keeps a reader's place among a scenario's say and ask
// steps, and draws the one that is current.
package narration

import (
	"strconv"
	"time"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// perCharacter is a comfortable pace of reading.
const perCharacter = 55 * time.Millisecond

// Narrator follows the clock through the cues: the say and ask steps.
type Narrator struct {
	cues []spec.Step
	// sights holds what is on the screen before the first cue, and after each.
	sights []spec.Sight
	// answers is by question, so that it outlasts rewinding and reloading.
	answers map[question]int
	// current indexes cues, or is -1. While waiting, it holds up the run.
	current, choice int
	waiting         bool
	at              sim.Time
	// reading is the wall time that the current cue still needs.
	reading time.Duration
	// moved is set from a move to another cue until Follow reports it.
	moved bool
	// Aside keeps Read from finding any cue, while the reader experiments.
	Aside bool
}

type question struct {
	at   sim.Time
	text string
}

// New returns a narrator with no cues.
func New() *Narrator { return &Narrator{answers: map[question]int{}, current: -1, at: -1} }

// Read takes the cues from a scenario.
func (n *Narrator) Read(s *spec.Scenario) {
	n.cues = nil
	n.sights = []spec.Sight{s.FirstSight()}
	for _, step := range s.Steps {
		sight := n.sights[len(n.sights)-1]
		//nolint:gochecksumtype // The other steps are not cues.
		switch cue := step.Action.(type) {
		case spec.Say:
			sight = sight.After(cue)
		case spec.Ask:
		default:
			continue
		}
		n.cues = append(n.cues, step)
		n.sights = append(n.sights, sight)
	}
	if n.Aside {
		// An experiment has all that the lesson taught.
		last := n.sights[len(n.sights)-1]
		n.cues = nil
		n.sights = []spec.Sight{{Parts: last.Parts, Kept: last.Kept}}
	}
	if n.current >= len(n.cues) || n.current >= 0 && n.cues[n.current].At > n.at {
		n.show(-1)
		n.at = -1
	}
}

// Sight returns what the narration has put on the screen, up to the current cue.
func (n *Narrator) Sight() spec.Sight { return n.sights[n.current+1] }

// Follow tells the narrator the time. It reports whether another cue is now current.
func (n *Narrator) Follow(now sim.Time) bool {
	if now != n.at {
		n.moveTo(now)
	}
	moved := n.moved
	n.moved = false
	return moved
}

func (n *Narrator) moveTo(now sim.Time) {
	last := -1
	n.at = now
	for i, c := range n.cues {
		if c.At == now {
			n.show(i)
			return
		}
		if c.At < now {
			last = i
		}
	}
	if last != n.current {
		n.show(last)
	}
	n.waiting = false
}

func (n *Narrator) show(i int) {
	n.current = i
	n.moved = true
	n.choice = 0
	n.waiting = false
	n.reading = 0
	if i < 0 {
		return
	}
	say, isSay := n.cues[i].Action.(spec.Say)
	n.waiting = !isSay || say.Pause || n.more()
	if !n.waiting {
		n.reading = time.Duration(len(say.Text)) * perCharacter
	}
}

// more reports whether another cue shares the current one's instant.
func (n *Narrator) more() bool {
	return n.current+1 < len(n.cues) && n.cues[n.current+1].At == n.cues[n.current].At
}

// Next returns when the next cue is due, or sim.Never.
func (n *Narrator) Next() sim.Time {
	for _, c := range n.cues {
		if c.At > n.at {
			return c.At
		}
	}
	return sim.Never
}

// Pace returns the most that the clock should move in some wall time, if the
// current cue is to be read before the next one replaces it.
func (n *Narrator) Pace(elapsed time.Duration) time.Duration {
	needed := n.reading
	n.reading -= elapsed
	if next := n.Next(); next != sim.Never && needed > elapsed {
		return max(time.Duration(float64(next-n.at)*float64(elapsed)/float64(needed)), 1)
	}
	return sim.Never
}

// Waiting reports whether the current cue holds up the run.
func (n *Narrator) Waiting() bool { return n.waiting }

// Asking reports whether it does so for an answer.
func (n *Narrator) Asking() bool {
	_, answer, isAsk := n.ask(n.current)
	return n.waiting && isAsk && answer < 0
}

// ask returns a cue's question, and the answer given or -1.
func (n *Narrator) ask(i int) (ask spec.Ask, answer int, isAsk bool) {
	if i < 0 {
		return ask, -1, false
	}
	ask, isAsk = n.cues[i].Action.(spec.Ask)
	answer, answered := n.answers[question{n.cues[i].At, ask.Question}]
	if !answered || answer >= len(ask.Choices) {
		answer = -1
	}
	return ask, answer, isAsk
}

// GoOn moves to the next cue of this instant, or else lets the run go on.
func (n *Narrator) GoOn() {
	if n.waiting && n.more() {
		n.show(n.current + 1)
	} else {
		n.waiting = false
	}
}

// Score counts the questions, those answered, and the right answers.
func (n *Narrator) Score() (asked, answered, right int) {
	for i := range n.cues {
		ask, answer, isAsk := n.ask(i)
		if isAsk {
			asked++
		}
		if isAsk && answer >= 0 {
			answered++
		}
		if isAsk && answer == ask.Answer {
			right++
		}
	}
	return asked, answered, right
}

// Saying returns the current cue if it is narration, for what it points at.
func (n *Narrator) Saying() (say spec.Say) {
	if n.current >= 0 {
		say, _ = n.cues[n.current].Action.(spec.Say)
	}
	return say
}

// At returns the current cue's instant, or sim.Never if there is none.
func (n *Narrator) At() sim.Time {
	if n.current < 0 {
		return sim.Never
	}
	return n.cues[n.current].At
}

// Place says how far the reader has come, such as "3 of 8".
func (n *Narrator) Place() string {
	if len(n.cues) < 2 {
		return ""
	}
	return strconv.Itoa(n.current+1) + " of " + strconv.Itoa(len(n.cues))
}

// Heard reports whether the reader has had the time to read the current cue.
func (n *Narrator) Heard() bool { return n.reading <= 0 && !n.waiting }
