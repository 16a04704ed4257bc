package picture

import (
	"cmp"
	"math"
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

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
	fitting, spare := 0, 0
	used := 1 + b.foldWidth(r, 0, r.End)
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
			spare = width - used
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
	b.unfoldSingles(r, cells, spare, keys)
	return cells
}

// unfoldSingles draws a record in place of a fold that hides nothing else,
// while the spare columns last.
func (b *band) unfoldSingles(r *row, cells []cell, spare int, keys bool) {
	for i, c := range cells {
		if c.record != nil || c.to-c.from > 1 {
			continue
		}
		at, known := slices.BinarySearchFunc(r.Records, c.from, func(record view.Record, offset int64) int { return cmp.Compare(record.Offset, offset) })
		if !known {
			continue
		}
		whole := b.recordCell(r, &r.Records[at], keys)
		if more := whole.text.Width() - c.text.Width(); more <= spare {
			cells[i] = whole
			spare -= more
		}
	}
}
