package panes

import (
	"fmt"
	"slices"

	"github.com/kafkasim/kafkasim/internal/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/view"
	"github.com/kafkasim/kafkasim/tui/internal/paint"
)

func (f *Frame) generationWord() string {
	if f.reconciles() {
		return "epoch"
	}
	return "generation"
}

// Status is the group in one line: its state, and the totals that fit beside it.
func (f *Frame) Status(width int) paint.Line {
	room := width - f.Tallies().Width() - 2
	if len(f.Coordination.Waits) > 0 || f.Name == "" {
		room = width
	}
	l := f.State(room)
	if f.Name == "" {
		return l
	}
	return l.Join(f.totals(width - l.Width()))
}

// State names the group and its state, then says whom it waits for, or else
// its generation and assignor if they fit.
func (f *Frame) State(width int) paint.Line {
	if f.Name == "" {
		return paint.Text(paint.Dim, "No group yet. Press a to add a consumer, or : for any step.").Clip(width)
	}
	c := &f.Coordination
	l := paint.Text(paint.Bold, f.Name).Clip(max(width/3, 8)).Add(paint.Plain, "  ")
	switch {
	case c.LoadedAt != sim.Never && c.LoadedAt > f.now:
		l = l.Addf(paint.Warn, "%s is loading it, until %s", brokerName(c.Coordinator), paint.Clock(c.LoadedAt, 1))
	case c.Coordinator == protocol.NoBroker:
		l = l.Add(paint.Bad, "no coordinator")
	case !c.Exists:
		l = l.Add(paint.Dim, "not known to Kafka")
	case len(c.Waits) > 0:
		state := l.Add(paint.Warn|paint.Bold, string(c.State)+"  ")
		if l = state.Join(f.waiting()); l.Width() > width {
			l = paint.Text(paint.Bold, f.Name).Clip(max(width/5, 8)).Add(paint.Warn|paint.Bold, " R ").Join(f.waiting())
		}
	default:
		l = l.Add(stateMarks[c.State].style|paint.Bold, string(c.State))
		for _, extra := range []string{fmt.Sprintf("  %s %d", f.generationWord(), c.Generation), f.assignor()} {
			if more := l.Add(paint.Dim, extra); more.Width() <= width {
				l = more
			}
		}
	}
	return l.Clip(width)
}

// hasLag reports whether Kafka can tell the group's lag, which takes a commit.
func (f *Frame) hasLag() bool {
	return slices.ContainsFunc(f.Partitions, func(p view.Partition) bool { return p.Committed != protocol.NoOffset })
}

// backlog is the lag or, where a lag of 0 would mislead, the records not yet processed.
func (f *Frame) backlog() paint.Line {
	if f.hasLag() {
		return tally("lag", f.Totals.Lag, paint.Plain)
	}
	return tally("waiting", f.Totals.Waiting, paint.Plain)
}

// Tallies is the three totals that matter most.
func (f *Frame) Tallies() paint.Line {
	t := &f.Totals
	return f.backlog().Join(tally("  repeated", t.Duplicates, paint.Warn), tally("  lost", t.Lost.Sum(), paint.Bad))
}

// totals fills the rest of the status line, if they fit there.
func (f *Frame) totals(width int) paint.Line {
	for _, l := range []paint.Line{f.Tallies(), f.backlog()} {
		if l.Width() < width {
			return l.Right(width)
		}
	}
	return nil
}

func (f *Frame) assignor() string {
	name := f.Coordination.Assignor
	switch {
	case name == "":
		return ""
	case f.reconciles():
		return "  " + name + ", KIP-848"
	}
	for i := range f.Consumers {
		if c := &f.Consumers[i]; c.Life.Alive() && c.Member != nil && !c.Client.Cooperative {
			return "  " + name + ", eager"
		}
	}
	return "  " + name
}

// waiting says whom a rebalance is waiting for, and until when.
func (f *Frame) waiting() paint.Line {
	waits := f.Coordination.Waits
	if len(waits) == 0 {
		return nil
	}
	// The member that is in trouble is the one that will keep the others waiting.
	w := waits[0]
	for _, other := range waits {
		if c := f.Consumer(other.Consumer); c != nil && statusOf(c).style == paint.Bad {
			w = other
			break
		}
	}
	l := paint.Text(paint.Plain, "waits for ")
	if w.For == view.InitialDelay {
		l = l.Add(paint.Plain, string(w.For))
	} else {
		l = l.Join(f.name(w.Consumer).Clip(14))
		if len(waits) > 1 {
			l = l.Addf(paint.Plain, " +%d", len(waits)-1)
		}
		l = l.Add(paint.Plain, " to "+string(w.For))
	}
	if w.Until == sim.Never {
		return l
	}
	return l.Add(paint.Plain, " until "+paint.Clock(w.Until, 1))
}
