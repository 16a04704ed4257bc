package tui

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/screen/panes"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/tui/internal/narration"
	"github.com/kafkasim/kafkasim/tui/internal/timemachine"
)

// player is the screen that plays one scenario.
type player struct {
	*app
	source   Source
	machine  *timemachine.Machine
	narrator *narration.Narrator
	playback
	watcher
	exercise attempt
	bindings map[string]binding

	// group is the one on show. With paired set, the next one is beside it.
	group, beside string
	paired        bool
	// side is the half of a split screen that has the focus.
	side int
	// views holds the reader's place in each pane of each side.
	views [2][panes.Count]panes.Viewport
	// attention is the pane that is served first: the last to be focused or pointed at.
	focus, tab, attention panes.ID
	zoomed                bool
	// regions is where the panes were last drawn.
	regions []region
	// recorded is set once progress is saved, and leaving after a first Esc.
	recorded, leaving bool
	// finished is set once a lesson has ended, and trying once the learner
	// experiments with it, which puts the narration aside.
	finished, trying bool
}

// open plays a scenario in place of whatever is on screen.
func (a *app) open(s Source) error {
	m, err := timemachine.New(s.Scenario, a.Assignors)
	if err != nil {
		return err
	}
	p := &player{app: a, source: s, machine: m, narrator: narration.New(), tab: panes.Events, bindings: bindingsByKey()}
	p.playback = newPlayback(s.Scenario.Duration, s.endless)
	p.paired = len(s.Scenario.Groups) == 2
	for side := range p.views {
		for id := range panes.Count {
			p.views[side][id].Pane = id
		}
	}
	a.close()
	a.player = p
	p.passOn(s.Notices)
	p.watch()
	p.changed()
	p.settle()
	return nil
}

// close goes back to the home screen.
func (a *app) close() {
	if a.player != nil {
		a.player.unwatch()
	}
	a.player = nil
}

// changed follows a change of history.
func (p *player) changed() {
	if p.trying {
		p.narrator.Read(nil)
	} else {
		p.narrator.Read(p.machine.Steps())
	}
	p.work()
}

// settle brings the rest of the screen into line with the clock.
func (p *player) settle() {
	if p.stale {
		p.reload()
	}
	if names := p.run().GroupNames(); !slices.Contains(names, p.group) {
		if p.group = ""; len(names) > 0 {
			p.group = names[0]
		}
	}
	sides := p.sides()
	p.side, p.beside = min(p.side, len(sides)-1), sides[len(sides)-1].group
	if p.machine.Seeking() {
		return
	}
	if p.narrator.Follow(p.machine.Now()) {
		p.followPointer()
	}
	if p.ended() && p.isLesson() && !p.trying {
		p.finished = true
		p.recordProgress()
	}
}

// followPointer brings up the pane that the narration points at.
func (p *player) followPointer() {
	say := p.narrator.Saying()
	if id, ok := panes.Named(say.Pane); ok {
		p.tab = panes.Events
		p.goTo(id)
	} else if p.narrator.Asking() && p.attention == panes.Timeline {
		// A question takes room, and is about the present.
		p.goTo(panes.Partitions)
	}
	if i := slices.IndexFunc(p.sides(), func(s side) bool { return s.group == say.Group }); i >= 0 && !p.comparing() {
		p.side = i
	} else if slices.Contains(p.run().GroupNames(), say.Group) {
		p.group, p.side = say.Group, 0
	}
}

func (p *player) goTo(id panes.ID) {
	p.focus, p.attention = id, id
	if id >= panes.Events {
		p.tab = id
	}
}

// A side is one group of one run. The screen shows one side, or two.
type side struct {
	run   *engine.Run
	group string
}

func (p *player) run() *engine.Run {
	runs := p.machine.Runs()
	return runs[min(p.side, len(runs)-1)]
}

func (p *player) comparing() bool { return len(p.machine.Runs()) > 1 }

func (p *player) sides() []side {
	runs := p.machine.Runs()
	sides := []side{{runs[0], p.group}}
	names := runs[0].GroupNames()
	switch {
	case p.comparing() && slices.Contains(runs[1].GroupNames(), p.group):
		sides = append(sides, side{runs[1], p.group})
	case p.comparing():
		sides = append(sides, side{runs[1], ""})
	case p.paired && len(names) > 1:
		sides = append(sides, side{runs[0], names[(slices.Index(names, p.group)+1)%len(names)]})
	}
	return sides
}

func (p *player) frameOf(s side) *panes.Frame {
	f := panes.NewFrame(s.run, s.group, p.machine.End(), 2*p.second())
	f.Unchecked = p.unchecked()
	return f
}

// unchecked reports whether expectations are left out of the events. After a
// live step they no longer apply, and an exercise has its own way to check them.
func (p *player) unchecked() bool {
	return p.machine.Forked() != sim.Never || p.source.Scenario.Exercise != nil
}

// frame looks at the side that has the focus.
func (p *player) frame() *panes.Frame {
	sides := p.sides()
	f := p.frameOf(sides[p.side])
	if len(sides) > 1 && !p.comparing() && p.width < roomForTwo {
		f.Beside = sides[1-p.side].group
	}
	return f
}

func (p *player) view() *panes.Viewport { return &p.views[p.side][p.focus] }

// switchGroup moves to the other side of a split screen, then on through the groups.
func (p *player) switchGroup(by int) {
	names := p.run().GroupNames()
	switch next := p.side + by; {
	case next >= 0 && next < len(p.sides()):
		p.side = next
	case len(p.sides()) == 2 && len(names) <= 2 && (!p.comparing() || len(names) < 2):
		p.side = 1 - p.side
	case len(names) < 2:
		p.warn("There is no other group. Press A to add one.")
	default:
		p.group = names[(slices.Index(names, p.group)+by+len(names))%len(names)]
	}
}

func (p *player) togglePair() {
	switch {
	case p.comparing():
		p.warn("Two variants are side by side. Press v to show one.")
	case len(p.run().GroupNames()) < 2:
		p.warn("There is no other group to put beside this one. Press A to add one.")
	default:
		p.group, p.side, p.paired = p.sides()[p.side].group, 0, !p.paired
	}
}
