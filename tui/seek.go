package tui

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/internal/screen/panes"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
	"github.com/kafkasim/kafkasim/tui/internal/dialog"
)

// seek sets out for an instant. Most seeks end within this call.
func (p *player) seek(to sim.Time) {
	p.arrived = nil
	p.machine.Seek(to, nil)
	p.work()
}

func (p *player) work() {
	if over, hit := p.machine.Work(p.slice); over && p.arrived != nil {
		arrived := p.arrived
		p.arrived = nil
		arrived(hit)
	}
}

func (p *player) extend() {
	if p.report(p.machine.Extend()) {
		p.playing = false
	}
	p.changed()
}

func (p *player) playOn() {
	if !p.atEnd() {
		p.warn("The run has not ended yet. G goes to its end.")
		return
	}
	p.playing = true
	p.extend()
}

// toggle is the space bar.
func (p *player) toggle() {
	switch {
	case p.narrator.Asking():
		p.warn("Pick an answer with its number, or press → to skip the question.")
	case p.narrator.Waiting():
		p.goOn()
		p.playing = true
	case p.ended() && p.isLesson():
		p.tell("That was the end. Press > to play on beyond it.")
	case p.ended():
		p.playOn()
	default:
		p.playing = !p.playing
	}
}

func (p *player) goOn() {
	p.narrator.GoOn()
	p.followPointer()
}

// nudge seeks by some seconds of play. Going forward it stops at narration.
func (p *player) nudge(seconds int) {
	from := p.machine.Target()
	step := time.Duration(seconds) * p.second()
	switch {
	case step < 0 && from == 0:
		p.warn("This is the start.")
	case step < 0:
		p.seek(from + step)
	case p.forward():
		p.seek(min(from+step, p.narrator.Next()))
	}
}

// forward reports whether the clock is free to go forward. If narration holds
// it up, it goes on to the next words first.
func (p *player) forward() bool {
	if p.narrator.Waiting() {
		place := p.narrator.Place()
		if p.goOn(); p.narrator.Place() != place || p.atEnd() {
			return false
		}
	}
	if p.atEnd() {
		p.warn("This is the end. Press > to play on beyond it.")
	}
	return !p.atEnd()
}

// listed reports whether an event is one that n stops at.
func (p *player) listed(e *trace.Event) bool {
	minor := p.views[p.side][panes.Events].Other
	return panes.Sieve{Group: p.group, Beside: p.beside, Minor: minor, Unchecked: p.unchecked()}.Keeps(e)
}

func (p *player) rebalance(e *trace.Event) bool {
	return startsRebalance(e) && (e.Group == p.group || e.Group == p.beside)
}

// next pauses at the next event of a sort, and at any narration on the way if
// told to heed it.
func (p *player) next(sort func(*trace.Event) bool, noun string, heedNarration bool) {
	p.machine.Cancel()
	if p.playing = false; heedNarration && !p.forward() {
		return
	}
	to := p.machine.End()
	if heedNarration {
		to = min(to, p.narrator.Next())
	}
	p.machine.Seek(to, sort)
	p.arrived = func(hit *trace.Event) {
		if hit == nil && p.atEnd() {
			p.warn("There is no later " + noun + ": this is the end.")
		}
	}
	p.work()
}

// previous pauses at the last event of a sort before this instant.
func (p *player) previous(sort func(*trace.Event) bool, noun string) {
	p.playing = false
	from, to := p.machine.Target(), sim.Time(-1)
	for _, run := range p.machine.Runs() {
		for _, e := range slices.Backward(run.Events()) {
			if e.At < from && sort(e) {
				to = max(to, e.At)
				break
			}
		}
	}
	if to < 0 {
		p.warn("There is no earlier " + noun + ". Press g for the start.")
		return
	}
	p.seek(to)
}

func (p *player) askTime() {
	p.dialog = &dialog.Prompt{
		Label: "go to ",
		Help: func(string) string {
			return "A time such as 45s, 1h30m or 1:03.5, or a distance such as +10s or -2m. The run ends at " + paint.Clock(p.machine.End(), 0) + "."
		},
		Accept: func(text string) error {
			to, err := parseTime(text, p.machine.Now())
			if err == nil && (to < 0 || to > p.machine.End()) {
				err = fmt.Errorf("the run goes from 0:00 to %s", paint.Clock(p.machine.End(), 1))
			}
			if err == nil {
				p.playing = false
				p.seek(to)
			}
			return err
		},
	}
}

// parseTime reads a time as files or as the clock writes it, or a distance from now.
func parseTime(text string, now sim.Time) (sim.Time, error) {
	if rest, ok := strings.CutPrefix(text, "+"); ok {
		d, err := parseTime(rest, 0)
		return now + d, err
	}
	if rest, ok := strings.CutPrefix(text, "-"); ok {
		d, err := parseTime(rest, 0)
		return now - d, err
	}
	parts := strings.Split(text, ":")
	if _, err := strconv.ParseFloat(text, 64); err != nil && len(parts) == 1 {
		return spelling.Duration(text)
	}
	units := []string{"h", "m", "s"}
	if len(parts) > len(units) {
		return 0, errors.New("a clock time has at most hours, minutes and seconds, as in 1:30:00")
	}
	for i := range parts {
		parts[i] += units[len(units)-len(parts)+i]
	}
	return spelling.Duration(strings.Join(parts, ""))
}
