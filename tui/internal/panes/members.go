package panes

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kafkasim/kafkasim/internal/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/trace"
	"github.com/kafkasim/kafkasim/internal/view"
	"github.com/kafkasim/kafkasim/tui/internal/paint"
)

// status is the one word that best says what a consumer is doing.
type status struct {
	style       paint.Style
	glyph, word string
}

func statusOf(c *view.Consumer) status {
	switch {
	case c.Life == view.NotStarted || c.Life == view.Stopped:
		return status{paint.Dim, "○", string(c.Life)}
	case c.Life == view.Crashed || c.Life == view.Failed || c.Life == view.Frozen:
		return status{paint.Bad, "×", string(c.Life)}
	case c.CutOff:
		return status{paint.Bad, "×", "cut off"}
	case c.Client.State == view.Evicted:
		return status{paint.Bad, "×", string(view.Evicted)}
	case c.App.Activity == view.Stalled:
		return status{paint.Bad, "×", string(view.Stalled)}
	case c.Life == view.Closing:
		return status{paint.Warn, "◊", string(c.Life)}
	case c.Client.State != view.InGroup && c.Client.State != view.Standalone:
		return status{paint.Warn, "◊", string(c.Client.State)}
	case len(c.Client.Partitions) == 0:
		return status{paint.Dim, "●", "idle"}
	}
	return status{paint.Good, "●", string(c.App.Activity)}
}

func (s status) line() paint.Line {
	word := s.style
	if word == paint.Good {
		word = paint.Plain
	}
	return paint.Text(s.style, s.glyph+" ").Add(word, s.word)
}

// reconciles reports whether members have epochs and targets.
func (f *Frame) reconciles() bool { return f.Coordination.Protocol == protocol.ConsumerProtocol }

func members(f *Frame, r room) content {
	lines := 1
	if f.reconciles() {
		lines = 2
	}
	list, names := f.order(r.height/lines), f.nameWidth(max(r.width/5, 9))
	c := content{
		rows: len(list),
		row: func(i int) []paint.Line {
			rows := one(f.memberRow(list[i], names, r.width))
			if m := list[i].Member; m != nil && f.reconciles() {
				rows = append(rows, paint.Repeat(paint.Plain, ' ', min(names+2, 4)).Join(reconciliation(m, r.width)))
			}
			return rows
		},
		subject: func(i int) Subject { return Subject{Consumer: list[i].Name} },
		details: func(i int) Details { return f.memberDetails(list[i]) },
		empty:   "No consumers yet. Press a to add one.",
	}
	if c.rows > 0 {
		c.note = paint.Text(paint.Dim, "♥ last heard  ━ time left")
		if !f.reconciles() {
			c.note = paint.Text(paint.Dim, "* leader  ").Join(c.note)
		}
	}
	return c
}

func (f *Frame) memberRow(c *view.Consumer, names, width int) paint.Line {
	mark := " "
	if c.Member != nil && c.Member.Leader {
		mark = "*"
	}
	l := shorten(f.name(c.Name), names).Add(paint.Dim, mark+" ").Join(statusOf(c).line().Fit(14))
	// Each countdown is a label, a gauge and a time. In a narrow pane the
	// heartbeat's age goes first, then the gauges.
	const heard, labels = 8, 27
	rest := width - l.Width() - labels
	if rest >= heard+8 {
		var age paint.Line
		if c.Member != nil {
			age = paint.Text(paint.Dim, "♥ "+paint.Brief((f.now-c.Member.LastHeard).Truncate(100*time.Millisecond)))
		}
		l, rest = l.Join(age.Fit(heard)), rest-heard
	}
	gauge := min(max(rest/2, 0), 20)
	if rest > 50 {
		gauge = min((rest-30)/2, 20)
	}
	var session paint.Line
	switch m := c.Member; {
	case m == nil && c.Life.Alive() && c.Client.State == view.Standalone:
		session = paint.Text(paint.Dim, "uses assign()")
	case m == nil && c.Life.Alive():
		session = paint.Text(paint.Dim, "not a member")
	case m == nil:
	case m.SessionEnds == sim.Never:
		session = paint.Text(paint.Dim, "session held")
	default:
		session = f.countdown("session", c.Name, m.SessionEnds, m.SessionTimeout, gauge)
	}
	l = l.Join(session.Fit(15 + gauge))
	var poll paint.Line
	switch {
	case !c.Life.Alive() && c.Until != sim.Never && c.Until > f.now:
		poll = paint.Text(paint.Dim, "restarts in "+paint.Brief(c.Until-f.now))
	case !c.Life.Alive() && c.Member != nil:
		poll = paint.Text(paint.Warn, "still a member")
	case c.Life.Alive() && c.Client.PollDeadline != sim.Never && c.Client.MaxPollInterval > 0:
		poll = f.countdown("poll", c.Name, c.Client.PollDeadline, c.Client.MaxPollInterval, gauge)
	}
	l = l.Join(poll.Fit(max(12+gauge, poll.Width())))
	switch {
	case l.Width() > width:
		return f.compactMember(c, mark, names, width)
	case c.Member != nil && width-l.Width() > 16 && !f.reconciles():
		return l.Add(paint.Dim, " "+ranges(c.Member.Assigned))
	}
	return l
}

// compactMember keeps only the timer that is nearer to running out.
func (f *Frame) compactMember(c *view.Consumer, mark string, names, width int) paint.Line {
	l := shorten(f.name(c.Name), names).Add(paint.Dim, mark+" ").Join(statusOf(c).line().Fit(14))
	gauge := min(max(width-l.Width()-15, 0), 20)
	switch m := c.Member; {
	case m == nil:
	case c.Life.Alive() && c.Client.PollDeadline != sim.Never && (c.App.Activity == view.Stalled || c.Client.PollDeadline < m.SessionEnds):
		l = l.Join(f.countdown("poll   ", c.Name, c.Client.PollDeadline, c.Client.MaxPollInterval, gauge))
	case m.SessionEnds != sim.Never:
		l = l.Join(f.countdown("session", c.Name, m.SessionEnds, m.SessionTimeout, gauge))
	}
	return l
}

func (f *Frame) countdown(label, consumer string, ends sim.Time, of time.Duration, gauge int) paint.Line {
	share := float64(ends-f.now) / float64(max(of, 1))
	bar, number := f.colour(consumer), paint.Plain
	switch {
	case share < 0.25:
		bar, number = paint.Bad, paint.Bad|paint.Bold
	case share < 0.6:
		bar, number = paint.Warn, paint.Warn|paint.Bold
	}
	return paint.Text(paint.Dim, label+" ").Join(paint.Gauge(bar, share, gauge)).Add(number, " "+paint.Brief(ends-f.now))
}

// reconciliation shows how far a KIP-848 member is from its target. If that
// is too long, a member of one topic has its name left out.
func reconciliation(m *view.Member, width int) paint.Line {
	line := func(prefix string) paint.Line {
		list := func(ps []protocol.TopicPartition) string { return strings.TrimPrefix(ranges(ps), prefix) }
		l := paint.Text(paint.Dim, "epoch ").Addf(paint.Plain, "%d", m.Epoch).Add(paint.Dim, "  has ").Add(paint.Plain, list(m.Assigned))
		if len(m.Revoking) > 0 {
			l = l.Add(paint.Dim, "  revoking ").Add(paint.Warn, list(m.Revoking))
		}
		target := paint.Plain
		if !slices.Equal(m.Target, m.Assigned) {
			target = paint.Warn
		}
		return l.Add(paint.Dim, "  target ").Add(target, list(m.Target))
	}
	if l := line(""); l.Width()+4 <= width || len(m.Topics) != 1 {
		return l
	}
	return line(m.Topics[0] + "-")
}

// ranges writes sorted partitions briefly: orders-0..3,7 refunds-1.
func ranges(ps []protocol.TopicPartition) string {
	if len(ps) == 0 {
		return "nothing"
	}
	var b strings.Builder
	for i := 0; i < len(ps); i++ {
		switch {
		case i == 0:
			b.WriteString(ps[i].Topic + "-")
		case ps[i].Topic != ps[i-1].Topic:
			b.WriteString(" " + ps[i].Topic + "-")
		default:
			b.WriteByte(',')
		}
		b.WriteString(strconv.Itoa(int(ps[i].Partition)))
		last := i
		for last+1 < len(ps) && ps[last+1].Topic == ps[i].Topic && ps[last+1].Partition == ps[last].Partition+1 {
			last++
		}
		if last-i >= 2 {
			b.WriteString(".." + strconv.Itoa(int(ps[last].Partition)))
			i = last
		}
	}
	return b.String()
}

func (f *Frame) memberDetails(c *view.Consumer) Details {
	when := func(t sim.Time) string {
		return fmt.Sprintf("at %s, in %s", paint.Clock(t, 1), sim.Span(max(t-f.now, 0)))
	}
	d := Details{Title: c.Name}
	d.add("process", string(c.Life))
	if c.Until != sim.Never && c.Until > f.now {
		d.add("until", paint.Clock(c.Until, 1))
	}
	if c.CutOff {
		d.add("network", "cut off")
	} else if c.Latency > 0 {
		d.add("network", sim.Span(c.Latency).String()+" slower each way")
	}
	if c.Life.Alive() {
		var held []protocol.TopicPartition
		var buffered int64
		for _, p := range c.Client.Partitions {
			held, buffered = append(held, p.TopicPartition), buffered+p.Buffered
		}
		d.add("application", string(c.App.Activity))
		d.add("client", fmt.Sprintf("%s, on the %s protocol", c.Client.State, c.Client.Protocol))
		d.add("holds", ranges(held))
		d.add("buffer", trace.N(buffered, "record").String()+" fetched but not yet polled")
		if c.Client.PollDeadline != sim.Never {
			d.add("must poll", fmt.Sprintf("%s (max.poll.interval.ms=%d)", when(c.Client.PollDeadline), c.Client.MaxPollInterval.Milliseconds()))
		}
	}
	m := c.Member
	if m == nil {
		d.add("member id", "none: the coordinator does not know it")
		return d
	}
	d.add("member id", string(m.ID))
	d.add("instance id", m.Instance)
	if m.Leader {
		d.add("role", "leader: it runs the assignor for the group")
	}
	d.add("subscribes to", strings.Join(m.Topics, ", "))
	d.add("assigned", ranges(m.Assigned))
	if f.reconciles() {
		d.add("revoking", ranges(m.Revoking))
		d.add("target", ranges(m.Target))
		d.add("epoch", fmt.Sprintf("%d, %s; the target's is %d", m.Epoch, m.State, f.Coordination.TargetEpoch))
	}
	d.add("last heard", sim.Span(f.now-m.LastHeard).String()+" ago")
	if m.SessionEnds != sim.Never {
		d.add("session ends", fmt.Sprintf("%s, unless it is heard from (the timeout is %s)", when(m.SessionEnds), sim.Span(m.SessionTimeout)))
	}
	return d
}

// Summary is a consumer in a few words, for a menu.
func (f *Frame) Summary(c *view.Consumer) paint.Line {
	l := shorten(f.name(c.Name), f.nameWidth(24)).Add(paint.Plain, "  ").Join(statusOf(c).line().Fit(14))
	if c.Member == nil {
		return l
	}
	return l.Add(paint.Dim, ranges(c.Member.Assigned))
}
