package app

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// service takes a limited number of calls at once, first come first served.
type service struct {
	spec.Service
	clock   *sim.Clock
	calls   int
	waiting []*worker
	// A call that begins before slowUntil takes factor times as long.
	factor    float64
	slowUntil sim.Time
}

func (s *service) enter(w *worker) {
	w.state, w.until = queued, sim.Never
	s.waiting = append(s.waiting, w)
	s.admit()
}

func (s *service) admit() {
	for len(s.waiting) > 0 && (s.Concurrency == 0 || s.calls < s.Concurrency) {
		w := s.waiting[0]
		if len(s.waiting) == 1 {
			s.waiting = s.waiting[:0]
		} else {
			s.waiting = s.waiting[1:]
		}
		s.begin(w)
	}
}

func (s *service) begin(w *worker) {
	if w.call == nil {
		w.call = s.clock.NewTimer(func() {
			s.leave(w)
			// A frozen caller reads the answer when it wakes.
			w.state = working
			w.timer.SetAfter(0)
		})
	}
	d, now := w.work, s.clock.Now()
	if now < s.slowUntil {
		d = stretch(d, s.factor)
	}
	s.calls++
	w.state, w.until = calling, sim.Add(now, d)
	w.call.Set(w.until)
}

// leave ends a worker's call, or its wait for one.
func (s *service) leave(w *worker) {
	if w.state == queued {
		i := slices.Index(s.waiting, w)
		s.waiting = slices.Delete(s.waiting, i, i+1)
		return
	}
	w.call.Stop()
	s.calls--
	s.admit()
}
