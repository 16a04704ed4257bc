package tui

import (
	"fmt"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/tui/internal/dialog"
)

// speeds holds the virtual time that can pass in a second.
var speeds = []time.Duration{
	time.Millisecond, 10 * time.Millisecond, 100 * time.Millisecond, 500 * time.Millisecond,
	time.Second, 2 * time.Second, 5 * time.Second, 10 * time.Second, 30 * time.Second,
	time.Minute, 5 * time.Minute, 20 * time.Minute, time.Hour, 6 * time.Hour,
}

// playback is how wall time becomes virtual time.
type playback struct {
	playing bool
	// speed indexes speeds, and natural is where it started.
	speed, natural int
	// behind is set while the simulation cannot keep up, and slowed while the
	// clock gives the reader time for the narration.
	behind, slowed bool
	// spent is the wall time that the last tick took.
	spent time.Duration

	skipQuiet bool
	// quiet is the wall time since the last event.
	quiet                                    time.Duration
	stopOnRebalance, stopOnError, stopOnLoss bool
	// arrived, if set, is called at the end of the seek that is under way.
	arrived func(hit *trace.Event)
}

// newPlayback picks the slowest speed that plays a run within two minutes.
func newPlayback(duration time.Duration, endless bool) playback {
	speed := slices.Index(speeds, time.Second)
	for !endless && speed+1 < len(speeds) && duration > 120*speeds[speed] {
		speed++
	}
	return playback{playing: true, speed: speed, natural: speed}
}

// virtual returns the virtual time that passes in some wall time.
func (b *playback) virtual(wall time.Duration) time.Duration {
	return time.Duration(wall.Seconds() * float64(speeds[b.speed]))
}

// second returns what a second of play is worth in seeks and highlights, which
// at a high speed would otherwise cover the whole run.
func (p *player) second() time.Duration {
	return min(speeds[p.speed], max(p.machine.End()/50, time.Second))
}

func (b *playback) speedName() string {
	switch s := speeds[b.speed]; {
	case s < time.Second:
		return fmt.Sprintf("1/%d×", time.Second/s)
	case s < time.Minute:
		return fmt.Sprintf("%d×", s/time.Second)
	default:
		return sim.Span(s).String() + "/s"
	}
}

func (p *player) changeSpeed(by int) {
	if next := p.speed + by; next >= 0 && next < len(speeds) {
		p.speed = next
		return
	}
	p.warn("The speed goes no further than " + p.speedName() + ".")
}

func (p *player) atEnd() bool { return p.machine.Now() >= p.machine.End() }

// ended reports whether there is nothing left to play or to read.
func (p *player) ended() bool { return p.atEnd() && !p.narrator.Waiting() && !p.source.endless }

func (p *player) running() bool {
	return p.playing && !p.narrator.Waiting() && !p.ended() && p.machine.Err() == nil
}

func (p *player) tick(waited time.Duration) {
	began := time.Now()
	switch {
	case p.machine.Seeking():
		p.work()
	default:
		if p.atEnd() {
			p.extend()
		}
		if p.playing && !p.machine.Seeking() {
			p.play(min(waited+p.spent, 250*time.Millisecond))
		}
	}
	p.spent = time.Since(began)
}

// play moves the clock on by what some wall time is worth.
func (p *player) play(elapsed time.Duration) {
	step := p.virtual(elapsed)
	p.quiet += elapsed
	skipping := p.skipQuiet && p.quiet > 1500*time.Millisecond
	if skipping {
		step = p.machine.End()
	}
	pace := p.narrator.Pace(elapsed)
	if p.slowed = pace < step && p.speed <= p.natural; p.slowed {
		step = pace
	}
	to, deadline := min(p.machine.Now()+step, p.narrator.Next(), p.machine.End()), time.Now().Add(p.slice)
	for p.behind = false; p.machine.Now() < to && !p.behind; {
		// Records are lost at events, so that is when to count them.
		var stopper *trace.Event
		lost := p.lost()
		p.machine.Seek(to, func(e *trace.Event) bool {
			if p.listed(e) {
				p.quiet = 0
			}
			if stopper == nil && p.stopsAt(e) {
				stopper = e
			}
			return stopper != nil || p.stopOnLoss || skipping && p.quiet == 0
		})
		over, _ := p.machine.Work(time.Until(deadline))
		p.machine.Cancel()
		switch {
		case stopper != nil:
			p.halt("Stopped: " + stopper.Text.String() + ".")
			return
		case p.lost() > lost:
			p.halt("Stopped: a record was lost. Pane 6 says which.")
			return
		case skipping && p.quiet == 0:
			return
		}
		p.behind = !over || p.machine.Now() < to && time.Now().After(deadline)
	}
}

func (p *player) halt(why string) {
	p.playing = false
	p.tell(why)
}

// lost counts the lost records on show, if play is to stop for one.
func (p *player) lost() (n int64) {
	for _, s := range p.sides() {
		if p.stopOnLoss && s.group != "" {
			n += s.run.Group(s.group).Totals.Lost.Sum()
		}
	}
	return n
}

func startsRebalance(e *trace.Event) bool {
	return e.Kind == trace.GroupState && e.State == protocol.PreparingRebalance || e.Kind == trace.GroupEpoch
}

func (p *player) stopsAt(e *trace.Event) bool {
	return p.stopOnRebalance && p.rebalance(e) || p.stopOnError && e.Kind.Level() == trace.Trouble && p.listed(e)
}

func (p *player) options() {
	option := func(key, label string, value *bool) dialog.Choice {
		return dialog.Choice{Key: key, Label: paint.Text(paint.Plain, label), Switch: value}
	}
	p.dialog = &dialog.Menu{Title: "Options", Choices: []dialog.Choice{
		option("s", "Skip quiet stretches", &p.skipQuiet),
		option("r", "Stop when a rebalance starts", &p.stopOnRebalance),
		option("e", "Stop on an error or a timeout", &p.stopOnError),
		option("l", "Stop when a record is lost", &p.stopOnLoss),
		option("m", "Use the mouse (turn it off to select text)", &p.mouse),
	}}
}
