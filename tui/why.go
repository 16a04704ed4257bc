package tui

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/internal/screen/panes"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
	"github.com/kafkasim/kafkasim/tui/internal/dialog"
	"github.com/kafkasim/kafkasim/tui/internal/timemachine"
)

// inquiry answers "why?".
type inquiry struct {
	ui      *console
	machine *timemachine.Machine
	stage   *stage
	board   *board
}

// why explains the selected row, or else a rebalance under way, or else the latest event.
func (q *inquiry) why() {
	f := q.stage.frame()
	about := q.board.subject()
	if about == (panes.Subject{}) {
		about.IsGroup = len(f.Coordination.Waits) > 0
	}
	if about != (panes.Subject{}) {
		q.explain(about)
		return
	}
	if e := q.board.latest(); e != nil {
		q.explain(panes.Subject{Event: e.ID})
		return
	}
	q.ui.warn("Nothing has happened yet.")
}

func (q *inquiry) askWhy() {
	var names []string
	f := q.stage.frame()
	for _, c := range f.Consumers {
		names = append(names, c.Name)
	}
	for _, part := range f.Partitions[:min(len(f.Partitions), 2000)] {
		names = append(names, part.String())
	}
	q.ui.dialog = &dialog.Prompt{
		Label: "why ",
		Help: func(string) string {
			return "A record such as orders-2@117, a partition, a consumer, the group, or an event's number."
		},
		Complete: func(text string) []string { return withPrefix(names, text) },
		Accept: func(text string) error {
			about, err := subjectNamed(f, text, names)
			if err == nil {
				q.explain(about)
			}
			return err
		},
	}
}

func withPrefix(words []string, prefix string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(w string) bool { return !strings.HasPrefix(w, prefix) })
}

func subjectNamed(f *panes.Frame, text string, names []string) (panes.Subject, error) {
	if f.Consumer(text) != nil {
		return panes.Subject{Consumer: text}, nil
	}
	if text == f.Name && text != "" {
		return panes.Subject{IsGroup: true}, nil
	}
	if id, err := strconv.ParseInt(text, 10, 64); err == nil && id > 0 {
		return panes.Subject{Event: sim.EventID(id)}, nil
	}
	if strings.Contains(text, "@") {
		r, err := spec.ParseRecordID(text)
		return panes.Subject{Partition: r.TopicPartition, IsRecord: true, Offset: r.Offset}, err
	}
	for _, part := range f.Partitions {
		if part.String() == text {
			return panes.Subject{Partition: part.TopicPartition}, nil
		}
	}
	return panes.Subject{}, errors.New("this group has no consumer or partition " + spelling.Quote(text) + spelling.Hint(text, names, ""))
}

func (q *inquiry) explain(about panes.Subject) {
	q.machine.Cancel()
	run, group, end := q.stage.run(), q.stage.sides()[q.stage.side].group, q.machine.End()
	var why view.Explanation
	var err error
	title := "Why?"
	switch {
	case about.Event != 0:
		why, err = run.Why().Event(q.ui.ctx, about.Event)
	case about.IsGroup:
		title = "Why? " + group
		why, err = run.Why().Group(q.ui.ctx, group)
	case about.IsRecord:
		id := protocol.RecordID{TopicPartition: about.Partition, Offset: about.Offset}
		title = "The life of " + id.String()
		why, err = run.Why().Record(q.ui.ctx, group, id)
	case about.Partition.Topic != "":
		title = "Why? " + about.Partition.String()
		why, err = run.Why().Partition(q.ui.ctx, group, about.Partition)
	default:
		title = "Why? " + about.Consumer
		why, err = run.Why().Consumer(q.ui.ctx, about.Consumer)
	}
	if !q.ui.report(err) {
		q.ui.dialog = &dialog.Sheet{Title: title, Text: func(width int) []paint.Line { return explanation(why, end, width) }}
	}
}

// explanation draws the answer, then the chain of causes with each one's
// setting and advice.
func explanation(why view.Explanation, end sim.Time, width int) []paint.Line {
	lines := paint.Paragraphs(paint.Bold, why.Answer, width)
	if len(why.Lines) > 0 {
		lines = append(lines, nil)
	}
	clock := len(paint.Clock(end, 3))
	under := paint.Repeat(paint.Plain, ' ', clock+3)
	for i, r := range why.Lines {
		link := " → "
		if i == 0 {
			link = "   "
		}
		label := paint.Text(paint.Dim, paint.Clock(r.At, 3)).Right(clock).Add(paint.Accent, link)
		lines = append(lines, paint.Hang(label, paint.Text(paint.Plain, r.Text), width)...)
		if r.Setting != "" {
			lines = append(lines, paint.Hang(under.Add(paint.Dim, "setting: "), paint.Text(paint.Warn, r.Setting), width)...)
		}
		if r.Advice != "" {
			lines = append(lines, paint.Hang(under.Add(paint.Dim, "to avoid it: "), paint.Text(paint.Good, r.Advice), width)...)
		}
	}
	return lines
}
