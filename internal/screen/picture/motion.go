package picture

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// progress returns how far a motion that began at some time has got, from 0
// to 1, and whether it is under way.
func (s *sheet) progress(began sim.Time) (float64, bool) {
	if began == sim.Never || began > s.scene.Now || s.scene.Now-began >= s.Beat {
		return 0, false
	}
	return float64(s.scene.Now-began) / float64(s.Beat), true
}

// lately reports whether something happened within the last few beats.
func (s *sheet) lately(at sim.Time, beats time.Duration) bool {
	return at != sim.Never && s.scene.Now-at < beats*s.Beat
}

type point struct{ x, y int }

// route returns the cells of a path that goes across, up or down at turn, and across again.
func route(from point, turn int, to point) []point {
	var path []point
	for x := from.x; x < turn; x++ {
		path = append(path, point{x, from.y})
	}
	for y := from.y; y != to.y; y += min(max(to.y-y, -1), 1) {
		path = append(path, point{turn, y})
	}
	for x := turn; x <= to.x; x++ {
		path = append(path, point{x, to.y})
	}
	return path
}

// travel draws a record on its way along a path, if it still is.
func (s *sheet) travel(path []point, began sim.Time, style paint.Style) {
	if share, moving := s.progress(began); moving && len(path) > 0 {
		at := path[int(share*float64(len(path)))]
		s.Put(at.x, at.y, style|paint.Bold, '●')
	}
}

// sendOff says when a record last set out for each of a topic's partitions,
// and when the one before it went on to its consumer. The eye cannot follow a
// stream, so there one record in each beat stands for the rest, and the busy
// partitions take turns.
func (s *sheet) sendOff(rows []row) {
	const looked, stream = 4, 4
	var busy []*row
	instants := map[sim.Time]bool{}
	for i := range rows {
		r := &rows[i]
		r.arriving, r.leaving = sim.Never, sim.Never
		for _, record := range r.Records[max(len(r.Records)-looked, 0):] {
			if !s.lately(record.At, 2) {
				continue
			}
			instants[record.At] = true
			r.arriving = record.At
			if record.Offset < r.Position && !s.lately(record.At, 1) {
				r.leaving = record.At + s.Beat
			}
		}
		if r.arriving != sim.Never {
			busy = append(busy, r)
		}
	}
	if len(instants) < stream {
		return
	}
	for _, r := range busy {
		r.arriving, r.leaving, r.streaming = sim.Never, sim.Never, true
	}
	beat := int(s.scene.Now / s.Beat)
	began := s.scene.Now - s.scene.Now%s.Beat
	busy[(beat+1)%len(busy)].arriving = began
	if before := busy[beat%len(busy)]; before.Position > before.Start {
		before.leaving = began
	}
}
