package picture

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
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

// ink is the style of a record's sign or word, outside its cell.
func (l look) ink() paint.Style { return l.style &^ (paint.Tinted | paint.Inverse) }

// signed returns the sign, or a blank in its place. A plain tick is green.
func (l look) signed() paint.Line {
	if l == lookOf(view.FateOnce) {
		return paint.Text(paint.Good, l.sign)
	}
	return paint.Text(l.style, cmp.Or(l.sign, " "))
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
	reader := b.polledBy(r, record.Offset+1)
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
	case reader != nil:
		l.style = reader.colour | paint.Tinted
	case b.lately(record.At, 1) && !r.streaming:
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
	sign := l.signed()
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
	if b.area.width >= roomy && (keys || b.fewRecords(r.Topic)) {
		width += 2
	}
	left := (width - text.Width() + 1) / 2
	text = paint.Repeat(l.style, ' ', left).Join(text, paint.Repeat(l.style, ' ', width-left-text.Width()))
	return cell{from: record.Offset, to: record.Offset + 1, record: record, look: l, text: text}
}

// fold stands for some records, and looks like them if they are all alike. It
// counts them, but for the old end of a log, where the next offset does that.
func (b *band) fold(r *row, from, to int64) cell {
	l := look{style: paint.Dim}
	i, _ := slices.BinarySearchFunc(r.Fates, from+1, func(f view.FateRange, offset int64) int { return cmp.Compare(f.To, offset) })
	if i < len(r.Fates) && to <= r.Fates[i].To {
		l = lookOf(r.Fates[i].Fate)
	}
	if reader := b.polledBy(r, to); reader != nil && l == lookOf(view.FateWaiting) {
		l.style = reader.colour | paint.Tinted
	}
	if to <= r.Start && l.word == "" {
		l = look{style: paint.Faint, word: "deleted"}
	}
	text := paint.Text(l.style, "+"+paint.Number(to-from))
	switch {
	case from == 0 && to < r.End:
		text = paint.Text(l.style, "…")
	case b.area.width >= roomy && to-from >= 10:
		text = paint.Text(l.style, paint.Number(to-from)+" more").Join(l.signed())
	case l.sign != "":
		text = text.Join(l.signed())
	}
	return cell{from: from, to: to, look: l, text: text}
}

// foldWidth is a fold's columns, with its edge.
func (b *band) foldWidth(r *row, from, to int64) int {
	if from == to {
		return 0
	}
	return b.fold(r, from, to).text.Width() + 1
}

// landmarks leaves out the marks that are not on show.
func (b *band) landmarks(r *row) []int64 {
	p := *r.Partition
	if !b.Parts.Has(spec.PartCommit) && p.Done != protocol.NoOffset {
		p.Committed = protocol.NoOffset
	}
	if !b.Parts.Has(spec.PartPosition) {
		p.Position = protocol.NoOffset
	}
	return b.g.Landmarks(p, r.Fates)
}

// polledBy returns the member that has polled the records below an offset, if
// one has and that is on show.
func (b *band) polledBy(r *row, below int64) *member {
	if below > r.Position || !b.Parts.Has(spec.PartPosition) {
		return nil
	}
	return b.member(r.Reader)
}

// byInterest returns a row's records: the landmarks, and then the others by how
// near they are to one.
func (b *band) byInterest(r *row) []*view.Record {
	landmarks := b.landmarks(r)
	type ranked struct {
		record *view.Record
		rank   int64
	}
	var list []ranked
	for i := range r.Records {
		record := &r.Records[i]
		settled := !record.Fate.Troubled() && record.Fate != view.FateWaiting
		nearest, rank := int64(math.MaxInt64), int64(math.MaxInt64)
		for m, landmark := range landmarks {
			distance := max(record.Offset-landmark, landmark-record.Offset)
			nearest = min(nearest, distance)
			// What is over and done with is the first to go, and the far end of a backlog.
			if settled && m == 0 {
				distance = max(2*distance-2, distance)
			} else if settled || m == len(landmarks)-1 {
				distance *= 3
			}
			rank = min(rank, distance*int64(len(landmarks))+int64(m))
		}
		if !settled || nearest <= b.hindsight(r) {
			list = append(list, ranked{record, rank})
		}
	}
	slices.SortStableFunc(list, func(a, b ranked) int { return cmp.Compare(a.rank, b.rank) })
	records := make([]*view.Record, len(list))
	for i := range list {
		records[i] = list[i].record
	}
	return records
}

// hindsight is how far from a landmark finished records are still drawn. Among
// many long logs it is short, so that one that is behind stands out by its length.
func (b *band) hindsight(r *row) int64 {
	const short, few = 8, 3
	if r.End <= short || len(b.rows) <= few {
		return math.MaxInt64
	}
	return int64(max(b.area.width/40, 1))
}

// cells returns as many of a log's records as fit in width, with folds between them.
func (b *band) cells(r *row, width int, keys bool) []cell {
	// Folds take room too, so one record more can fit where one fewer did not.
	const slack = 24
	var picked []cell
	var shown []int64
	fitting, used := 0, 1+b.foldWidth(r, 0, r.End)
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
		used += b.foldWidth(r, from, c.from) + c.text.Width() + 1 + b.foldWidth(r, c.to, to) - b.foldWidth(r, from, to)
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
