package picture

import (
	"strconv"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/internal/sim"
)

const offsetsTopic = "__consumer_offsets"

// offsets draws what __consumer_offsets holds for the group, in a box or a
// row, and the commits that are dropping into it.
func (b *band) offsets(area rect) {
	if area.height == 0 {
		return
	}
	name := paint.Text(paint.Dim, offsetsTopic)
	if area.height == 1 {
		if area.width < narrow {
			name = paint.Text(paint.Dim, "commits")
		}
		b.offer(b.subject(Offsets), area, rect{area.x + 1, area.y, name.Width(), 1})
		x := b.Write(area.x+1, area.y, name) + 1
		b.Write(x, area.y, b.commits(area.right()-x))
	} else {
		if coordinator := b.g.Coordination.Coordinator; b.showsBrokers() && coordinator != protocol.NoBroker {
			name = name.Addf(paint.Dim, ", on broker %d", coordinator)
		}
		name = name.Clip(area.width - 5)
		b.box(area, solid(paint.Faint))
		b.Write(area.x+2, area.y, padded(name))
		b.offer(b.subject(Offsets), area, rect{area.x + 3, area.y, name.Width(), 1})
		b.Write(area.x+2, area.y+1, b.commits(area.width-4))
	}
	for i := range b.rows {
		b.drop(&b.rows[i], area.y)
	}
}

// commits lists the committed offsets, with the partitions' names as full as fit.
func (b *band) commits(width int) paint.Line {
	var long, short paint.Line
	topic := ""
	for i := range b.rows {
		r := &b.rows[i]
		if r.Committed == protocol.NoOffset {
			continue
		}
		value := paint.Good | paint.Tinted
		if b.lately(r.CommittedAt, 2) {
			value |= paint.Bold
		}
		offset := strconv.FormatInt(r.Committed, 10)
		long = long.Join(space).Add(value, " "+r.String()+" → "+offset+" ")
		if r.Topic != topic && len(b.topics) > 1 {
			short = short.Join(space, paint.Text(paint.Dim, r.Topic).Shorten(12))
		}
		topic = r.Topic
		short = short.Join(space).Addf(value, "%d→%s", r.Partition.Partition, offset)
	}
	if len(long) == 0 {
		return paint.Fitting(width, words(paint.Faint, " nothing committed yet", " none yet")...)
	}
	return paint.Fitting(width, long, short)
}

// drop lets a new commit fall from its mark, behind whatever is in the way.
// Commits that follow closely on each other would be a blur, and are left out.
func (b *band) drop(r *row, to int) {
	share, moving := b.progress(r.CommittedAt)
	hurried := r.CommittedBefore != sim.Never && r.CommittedAt-r.CommittedBefore < 2*b.Beat
	if !moving || hurried || b.pitch == 1 || r.Committed == protocol.NoOffset {
		return
	}
	from := r.y + 2
	if y := from + int(share*float64(to-from)); b.Blank(r.commitX, y) {
		b.Put(r.commitX, y, paint.Good|paint.Bold, '▼')
	}
}
