package panes

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/screen/paint"
)

// grid draws a cell for each partition or, if they are too many, for the
// worst of each few. Under it is the row of the selected or the worst one.
func (t *partitionTable) grid(r room, cursor int) []paint.Line {
	all := t.Partitions
	cellsFit := r.width * max(r.height-1, 1)
	each := (len(all) + cellsFit - 1) / cellsFit
	// An unread partition is worse than any that is being read.
	trouble := make([]int64, len(all))
	for i := range all {
		trouble[i] = backlog(&all[i])
		if t.unread(&all[i]) {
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
