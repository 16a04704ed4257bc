package panes

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/kafkasim/kafkasim/internal/protocol"
	"github.com/kafkasim/kafkasim/internal/trace"
	"github.com/kafkasim/kafkasim/internal/view"
	"github.com/kafkasim/kafkasim/tui/internal/paint"
)

// gridFrom is how many partitions make a list too long to take in.
const gridFrom = 48

func partitions(f *Frame, r room) content {
	t := newPartitionTable(f, r.width)
	c := content{
		note:    paint.Text(paint.Dim, "█ committed ▓ done ▒ polled ░ waiting"),
		rows:    len(f.Partitions),
		row:     func(i int) []paint.Line { return one(t.row(&f.Partitions[i])) },
		subject: func(i int) Subject { return Subject{Partition: f.Partitions[i].TopicPartition} },
		details: func(i int) Details { return f.partitionDetails(&f.Partitions[i]) },
		empty:   "The group reads no partitions yet.",
	}
	if c.rows == 0 {
		c.note = nil
		return c
	}
	c.head = one(t.head())
	if many := c.rows >= gridFrom && c.rows > r.height; many != r.other && !r.filtered {
		c.note = paint.Text(paint.Dim, "colour: owner  ▁▄█ lag  × unread  · no owner")
		c.whole = func(cursor int) []paint.Line { return t.grid(r, cursor) }
	}
	return c
}

// partitionTable holds what all rows share: column widths and the bars' scale.
type partitionTable struct {
	*Frame
	label, owner, bar int
	columns           []column
	longest, worstLag int64
	moved             map[protocol.TopicPartition]bool
}

type column struct {
	title string
	width int
	value func(*view.Partition) paint.Line
}

func newPartitionTable(f *Frame, width int) *partitionTable {
	t := &partitionTable{Frame: f, longest: 1, worstLag: 1, moved: map[protocol.TopicPartition]bool{}}
	for i := range f.Partitions {
		p := &f.Partitions[i]
		t.longest, t.worstLag = max(t.longest, p.End), max(t.worstLag, backlog(p))
		if i+1 == len(f.Partitions) || f.Partitions[i+1].Topic != p.Topic {
			t.label = max(t.label, paint.Width(p.String()))
		}
	}
	t.label = min(t.label, width/4) + 1
	t.owner = max(f.nameWidth(width/4)+3, 6)
	// A narrow pane squeezes its columns, then drops them from the middle.
	digits := 7
	if width < 70 {
		digits = max(len(paint.Number(t.longest)), 3) + 1
	}
	t.columns = []column{
		{"commit", 7, func(p *view.Partition) paint.Line { return offset(p.Committed) }},
		{"pos", digits, func(p *view.Partition) paint.Line { return offset(p.Position) }},
		{"end", digits, func(p *view.Partition) paint.Line { return offset(p.End) }},
		{"lag", digits, t.lag},
	}
	for {
		t.bar = width - t.label - t.owner
		for _, c := range t.columns {
			t.bar -= c.width
		}
		if t.bar >= 10 || len(t.columns) == 1 {
			break
		}
		drop := min(len(t.columns)-2, 1)
		t.columns = slices.Delete(t.columns, drop, drop+1)
	}
	for _, e := range slices.Backward(f.run.Events()) {
		if f.now-e.At > f.fresh {
			break
		}
		if e.Kind == trace.Assigned && e.Group == f.Name {
			for _, p := range e.Partitions {
				t.moved[p] = true
			}
		}
	}
	return t
}

func offset(n int64) paint.Line {
	if n == protocol.NoOffset {
		return paint.Text(paint.Faint, "-")
	}
	return paint.Text(paint.Plain, paint.Number(n))
}

// backlog is the lag or, without a commit, all that the log holds.
func backlog(p *view.Partition) int64 {
	if lag, ok := p.Lag(); ok {
		return lag
	}
	return p.End - p.Start
}

func (t *partitionTable) lag(p *view.Partition) paint.Line {
	lag, ok := p.Lag()
	switch {
	case !ok:
		return offset(protocol.NoOffset)
	case lag == 0:
		return paint.Text(paint.Dim, "0")
	case t.unread(p):
		return paint.Text(paint.Bad|paint.Bold, paint.Number(lag))
	}
	return offset(lag)
}

// unread reports whether nobody is getting on with a partition.
func (f *Frame) unread(p *view.Partition) bool {
	c := f.Consumer(p.Reader)
	return c == nil || statusOf(c).style == paint.Bad
}

func (t *partitionTable) head() paint.Line {
	l := paint.Repeat(paint.Plain, ' ', t.label).Join(paint.Text(paint.Dim, "owner").Fit(t.owner + max(t.bar, 0)))
	for _, c := range t.columns {
		l = l.Join(paint.Text(paint.Dim, c.title).Right(c.width))
	}
	return l
}

func (t *partitionTable) row(p *view.Partition) paint.Line {
	l := shorten(paint.Text(paint.Plain, p.String()), t.label-1).Add(paint.Plain, " ")
	l = l.Join(t.holder(p).Fit(t.owner))
	remark := t.remark(p)
	if bar := t.progress(p); remark.Width() > 0 && remark.Width()+6 <= t.bar {
		l = l.Join(paint.Overlay(one(bar), one(remark), t.bar-remark.Width(), 0)[0])
	} else {
		l = l.Join(bar)
	}
	for _, c := range t.columns {
		l = l.Join(c.value(p).Right(c.width))
	}
	return l
}

func (t *partitionTable) holder(p *view.Partition) paint.Line {
	who := p.Owner
	if c := t.Consumer(p.Reader); who == "" && c != nil && c.Client.State == view.Standalone {
		who = p.Reader
	}
	if who == "" {
		return paint.Text(paint.Warn, "none")
	}
	name := t.name(who)
	if name.Width() > t.owner-3 {
		name = shorten(name, t.owner-3)
	}
	switch c := t.Consumer(who); {
	case c == nil:
		return name
	case statusOf(c).style == paint.Bad || c.Life == view.Stopped:
		return name.Add(paint.Bad|paint.Bold, " ×")
	case p.Reader != who:
		return name.Add(paint.Warn, " …")
	case t.moved[p.TopicPartition]:
		return name.With(paint.Inverse).Add(paint.Good|paint.Bold, " ◄")
	}
	return name
}

// remark says what is unusual about a partition, over the end of its bar.
func (t *partitionTable) remark(p *view.Partition) paint.Line {
	c := t.Consumer(p.Reader)
	switch {
	case p.Leader == protocol.NoBroker:
		return paint.Text(paint.Bad, " no leader")
	case c != nil && p.Reader != p.Owner && c.Client.State != view.Standalone:
		return paint.Text(paint.Plain, " ").Join(t.name(p.Reader).Clip(12)).Add(paint.Warn, " still holds it")
	case p.Paused:
		return paint.Text(paint.Warn, " paused")
	}
	return nil
}

// progress draws a log from offset 0 to its end, on the scale of the longest.
func (t *partitionTable) progress(p *view.Partition) paint.Line {
	colour := paint.Dim
	if p.Owner != "" {
		colour = t.colour(p.Owner)
	} else if p.Reader != "" {
		colour = t.colour(p.Reader)
	}
	// A short log gets a cell and a gap for each record, so that they can be counted.
	columns, gaps := int64(max(t.bar, 0)), 2*t.longest <= int64(t.bar)
	if gaps {
		columns /= 2
	}
	scale := max(t.longest, columns)
	var cells paint.Cells
	for x := range columns {
		if gaps && x > 0 {
			cells.Put(colour, ' ')
		}
		first := x * scale / columns
		last := min((x+1)*scale/columns, p.End) - 1
		switch {
		case first >= p.End:
			cells.Put(paint.Plain, ' ')
		case last < p.Start:
			cells.Put(paint.Faint, '·')
		case last < p.Committed:
			cells.Put(colour, '█')
		case last < p.Done:
			cells.Put(colour, '▓')
		case last < p.Position:
			cells.Put(colour, '▒')
		default:
			cells.Put(paint.Dim, '░')
		}
	}
	return cells.Line().Fit(t.bar)
}

// grid draws a cell for each partition or, if they are too many, for the
// worst of each few. Under it is the row of the selected or the worst one.
func (t *partitionTable) grid(r room, cursor int) []paint.Line {
	all := t.Partitions
	cellsFit := r.width * max(r.height-1, 1)
	each := (len(all) + cellsFit - 1) / cellsFit
	// An unread partition is worse than any that is being read.
	trouble := make([]int64, len(all))
	for i := range all {
		if trouble[i] = backlog(&all[i]); t.unread(&all[i]) {
			trouble[i] += t.worstLag + 1
		}
	}
	worstOf := func(from, to int) int {
		some := trouble[from:min(to, len(all))]
		return from + slices.Index(some, slices.Max(some))
	}
	var lines []paint.Line
	var cells paint.Cells
	for from, x := 0, 1; from < len(all); from, x = from+each, x+1 {
		i := worstOf(from, from+each)
		p := &all[i]
		style, glyph := t.colour(p.Owner), max(paint.Level(float64(backlog(p))/float64(t.worstLag)), '▁')
		if p.Owner == "" && p.Reader == "" {
			style, glyph = paint.Warn, '·'
		} else if trouble[i] > t.worstLag {
			style, glyph = paint.Bad|paint.Bold, '×'
		}
		if cursor >= from && cursor < from+each {
			style, glyph = paint.Inverse, '●'
		}
		cells.Put(style, glyph)
		if x%r.width == 0 || from+each >= len(all) {
			lines, cells = append(lines, cells.Line()), paint.Cells{}
		}
	}
	if cursor < 0 {
		cursor = worstOf(0, len(all))
	}
	if len(lines)+2 <= r.height {
		lines = append(lines, t.head())
	}
	return append(lines, t.row(&all[cursor]).Clip(r.width))
}

func (f *Frame) partitionDetails(p *view.Partition) Details {
	explain := func(n int64, meaning string) string {
		if n == protocol.NoOffset {
			return "none"
		}
		return fmt.Sprintf("%d, %s", n, meaning)
	}
	d := Details{Title: p.String()}
	d.add("owner", f.name(p.Owner).String()+", as the coordinator sees it")
	d.add("held by", f.name(p.Reader).String()+", as the consumers see it")
	d.add("log start", explain(p.Start, "the oldest record kept"))
	d.add("committed", explain(p.Committed, "where the next owner would start"))
	d.add("done", explain(p.Done, "just past the highest record processed"))
	d.add("position", explain(p.Position, "what poll() returns next"))
	if p.LastStable != p.End {
		d.add("last stable", explain(p.LastStable, "where read_committed stops"))
	}
	d.add("log end", explain(p.End, "the offset that the next record gets"))
	if lag, ok := p.Lag(); ok {
		d.add("lag", strconv.FormatInt(lag, 10)+", the log end less the committed offset")
	} else {
		d.add("lag", "unknown to Kafka until the group commits")
	}
	if p.Paused {
		d.add("paused", "yes: poll() returns nothing from it")
	}
	d.add("leader", brokerName(p.Leader))
	return d
}

func brokerName(id protocol.BrokerID) string {
	if id == protocol.NoBroker {
		return "none"
	}
	return fmt.Sprintf("broker %d", id)
}
