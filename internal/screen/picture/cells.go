package picture

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
)

// cell is one record of a log, or a fold that stands for those left out.
type cell struct {
	from, to int64
	// record is nil for a fold.
	record *view.Record
	look   look
	text   paint.Line
	// x is the column of its left edge.
	x int
}

// look is how a record shows what became of it.
type look struct {
	style paint.Style
	// sign follows its offset, and word goes under it.
	sign, word string
}

func lookOf(fate view.Fate) look {
	switch {
	case fate.Lost():
		return look{paint.Bad | paint.Bold | paint.Tinted, "×", "lost"}
	case fate == view.FateRepeated:
		return look{paint.Warn | paint.Bold | paint.Tinted, "√√", "repeated"}
	case fate == view.FateOutOfOrder:
		return look{paint.Warn | paint.Bold | paint.Tinted, "!", "out of order"}
	case fate == view.FateDeadLettered:
		return look{paint.Warn | paint.Tinted, "→", "dead letter"}
	case fate == view.FateOnce:
		return look{paint.Dim, "√", ""}
	case fate == view.FateDebounced:
		return look{paint.Dim, "-", "replaced"}
	case fate == view.FateEarlier || fate == view.FateNotData:
		return look{style: paint.Dim}
	}
	return look{style: paint.Plain | paint.Tinted}
}

// recordLook adds to a record's fate what is happening to it now.
func (b *band) recordLook(r *row, record *view.Record) look {
	l := lookOf(record.Fate)
	switch worker := b.working(protocol.RecordID{TopicPartition: r.TopicPartition, Offset: record.Offset}); {
	case worker != nil && record.Fate == view.FateWaiting:
		l.style = worker.colour | paint.Bold | paint.Inverse
	case worker != nil:
		l.style, l.word = worker.colour|paint.Bold|paint.Inverse, "again"
	case record.Kind == protocol.Marker:
		l = look{paint.Dim, "◊", "marker"}
	case record.Kind == protocol.Aborted && !record.Fate.Troubled():
		l = look{paint.Warn, cmp.Or(l.sign, "-"), "aborted"}
	case record.Kind == protocol.Pending && !record.Fate.Troubled():
		l = look{paint.Accent, l.sign + "?", "in a transaction"}
	case record.Offset < r.Start && !record.Fate.Troubled():
		l = look{paint.Faint, "·", "deleted"}
	case record.Fate != view.FateWaiting:
	case record.Offset < r.Position && b.member(r.Reader) != nil:
		l.style = b.member(r.Reader).colour | paint.Tinted
	case b.lately(record.At, 1):
		l.style = paint.Accent | paint.Bold | paint.Tinted
	}
	return l
}

// showsKeys reports whether a log's cells hold keys in place of offsets.
func (b *band) showsKeys(r *row) bool {
	const least = 20
	return b.lagX-b.logsX >= least && slices.ContainsFunc(r.Records, func(record view.Record) bool { return record.Key != "" })
}

func (b *band) recordCell(r *row, record *view.Record, keys bool) cell {
	l := b.recordLook(r, record)
	offset := strconv.FormatInt(record.Offset, 10)
	text := paint.Text(l.style, offset)
	sign := paint.Text(l.style, cmp.Or(l.sign, " "))
	if record.Fate == view.FateOnce && l.style == paint.Dim {
		sign = paint.Text(paint.Good, l.sign)
	}
	width := max(len(offset)+sign.Width(), 3)
	if keys {
		text = paint.Text(l.style, cmp.Or(record.Key, "-")).Shorten(max(b.area.width/12, 6))
	}
	if keys && b.boxed() {
		// The offset and the sign go in the border above.
		width = max(width, text.Width())
	} else {
		text = text.Join(sign)
		width = max(text.Width(), 3)
	}
	if b.area.width >= roomy {
		width += 2
	}
	left := (width - text.Width() + 1) / 2
	text = paint.Repeat(l.style, ' ', left).Join(text, paint.Repeat(l.style, ' ', width-left-text.Width()))
	return cell{from: record.Offset, to: record.Offset + 1, record: record, look: l, text: text}
}

// foldText counts the records that a fold hides. The old end of a log needs no
// count, since the offset after it is one.
func foldText(from, to int64) string {
	if from == 0 {
		return "…"
	}
	return "+" + paint.Number(to-from)
}

// foldWidth is a fold's columns, with its edge.
func foldWidth(from, to int64) int {
	if from == to {
		return 0
	}
	return paint.Width(foldText(from, to)) + 1
}

// fold looks like the records that it hides, if they are all alike.
func (b *band) fold(r *row, from, to int64) cell {
	l := look{style: paint.Dim}
	for _, f := range r.Fates {
		if f.From <= from && to <= f.To {
			l = lookOf(f.Fate)
		}
	}
	if reader := b.member(r.Reader); reader != nil && to <= r.Position && l == lookOf(view.FateWaiting) {
		l.style = reader.colour | paint.Tinted
	}
	if to <= r.Start && l.word == "" {
		l = look{style: paint.Faint, word: "deleted"}
	}
	return cell{from: from, to: to, look: l, text: paint.Text(l.style, foldText(from, to))}
}

// byInterest returns a row's records: the landmarks, and then the others by how
// near they are to one.
func (b *band) byInterest(r *row) []*view.Record {
	landmarks := b.g.Landmarks(r.index, r.Fates)
	type ranked struct {
		record *view.Record
		rank   int64
	}
	list := make([]ranked, len(r.Records))
	for i := range r.Records {
		record := &r.Records[i]
		list[i] = ranked{record, 1 << 62}
		for m, landmark := range landmarks {
			distance := max(record.Offset-landmark, landmark-record.Offset)
			// What is over and done with is the first to go.
			if record.Offset < landmarks[0] && !record.Fate.Troubled() && record.Fate != view.FateWaiting {
				distance *= 2
			}
			list[i].rank = min(list[i].rank, distance*int64(len(landmarks))+int64(m))
		}
	}
	slices.SortStableFunc(list, func(a, b ranked) int { return cmp.Compare(a.rank, b.rank) })
	records := make([]*view.Record, len(list))
	for i := range list {
		records[i] = list[i].record
	}
	return records
}

// cells returns as many of a log's records as fit in width, with folds between them.
func (b *band) cells(r *row, width int, keys bool) []cell {
	// Folds take room too, so one record more can fit where one fewer did not.
	const slack = 16
	var picked []cell
	fitting, used := 0, 1+foldWidth(0, r.End)
	var shown []int64
	for _, record := range b.byInterest(r) {
		at, _ := slices.BinarySearch(shown, record.Offset)
		from, to := int64(0), r.End
		if at > 0 {
			from = shown[at-1] + 1
		}
		if at < len(shown) {
			to = shown[at]
		}
		c := b.recordCell(r, record, keys)
		used += foldWidth(from, c.from) + c.text.Width() + 1 + foldWidth(c.to, to) - foldWidth(from, to)
		if used > width+slack {
			break
		}
		shown = slices.Insert(shown, at, record.Offset)
		picked = append(picked, c)
		if used <= width {
			fitting = len(picked)
		}
	}
	picked = picked[:fitting]
	slices.SortFunc(picked, func(a, b cell) int { return cmp.Compare(a.from, b.from) })

	var cells []cell
	next := int64(0)
	for _, c := range picked {
		if c.from > next {
			cells = append(cells, b.fold(r, next, c.from))
		}
		cells = append(cells, c)
		next = c.to
	}
	if next < r.End {
		cells = append(cells, b.fold(r, next, r.End))
	}
	return cells
}
