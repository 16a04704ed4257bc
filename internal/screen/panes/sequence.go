package panes

import (
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
)

// requests returns a group's messages. Unless all are wanted, it keeps only
// each member's latest routine ones of a kind, so that the rest stand out.
func (f *Frame) requests(all bool) []view.Message {
	messages := f.run.Messages(f.Name)
	if all {
		return messages
	}
	type kind struct {
		consumer string
		api      protocol.API
	}
	const latest = 4
	// Around a rebalance, fetches would push it out of sight.
	busy := slices.ContainsFunc(messages, func(m view.Message) bool { return !m.Routine && f.now-m.At < 5*time.Second })
	seen := map[kind]int{}
	var list []view.Message
	for _, m := range slices.Backward(messages) {
		k := kind{m.Consumer, m.API}
		seen[k]++
		if !m.Routine || seen[k] <= latest && (!busy || m.API != (*protocol.Fetch).API(nil)) {
			list = append(list, m)
		}
	}
	slices.Reverse(list)
	return list
}

// sequence draws a lifeline for each member and one for the brokers. A
// group with many members shares one lifeline, with a name on each row.
func sequence(f *Frame, r room) content {
	list := f.requests(r.other)
	left := f.stamp(0, 3).Width()
	lane := f.nameWidth(10) + 1
	lanes := len(f.Consumers)
	if left+lanes*max(lane, 3)+44 > r.width {
		lanes = 0
	}
	head := paint.Repeat(paint.Plain, ' ', left)
	if lanes > 0 {
		lane = max(lane, 3)
	}
	for i := range lanes {
		head = head.Join(shorten(f.name(f.Consumers[i].Name), lane-1)).Add(paint.Plain, " ")
	}
	width := min(r.width, head.Width()+100)
	head = paint.Spread(head, paint.Text(paint.Dim, "(coordinator: "+brokerName(f.Coordination.Coordinator)+") ").Add(paint.Bold, "brokers"), width)
	return content{
		head: one(head),
		rows: len(list),
		row: func(i int) []paint.Line {
			m := &list[i]
			l := f.stamp(m.At, 3)
			at, known := f.index[m.Consumer]
			if lanes == 0 || !known {
				return one(f.arrow(l.Join(shorten(f.name(m.Consumer), lane-1)).Add(paint.Plain, " "), m, 1, width))
			}
			for j := range at {
				l = l.Join(paint.Text(paint.Member(j), "│").Fit(lane))
			}
			return one(f.arrow(l, m, (lanes-at)*lane-2, width))
		},
		subject: func(i int) Subject { return Subject{Consumer: list[i].Consumer} },
		details: func(i int) Details { return messageDetails(&list[i]) },
		tail:    true,
		empty:   "No requests yet.",
	}
}

// arrow ends a row with a message, whose label starts lead cells along the shaft.
func (f *Frame) arrow(l paint.Line, m *view.Message, lead, width int) paint.Line {
	colour := f.colour(m.Consumer)
	start, end := "├─", "►│"
	label := paint.Text(paint.Bold, " "+string(m.API))
	if m.Reply {
		start, end = "│◄", "─┤"
		label = paint.Text(paint.Plain, " "+string(m.API))
		if m.Err != 0 {
			label = label.Add(paint.Bad|paint.Bold, " "+m.Err.String())
		} else {
			label = label.Add(paint.Good, " ok")
		}
	}
	if m.Detail != "" {
		label = label.Add(paint.Plain, " "+m.Detail)
	}
	l = l.Add(colour, start).Join(paint.Repeat(colour, '─', lead))
	l = l.Join(label.Clip(width-l.Width()-3)).Add(paint.Plain, " ")
	return l.Join(paint.Repeat(colour, '─', width-l.Width()-2)).Add(colour, end)
}

func messageDetails(m *view.Message) Details {
	d := Details{Title: string(m.API) + " request"}
	from, to := m.Consumer, brokerName(m.Broker)
	if m.Reply {
		d.Title, from, to = string(m.API)+" reply", to, from
	}
	d.add("when", paint.Clock(m.At, 3))
	d.add("from", from)
	d.add("to", to)
	if m.Reply {
		d.add("error code", m.Err.String())
	}
	d.add("says", m.Detail)
	return d
}
