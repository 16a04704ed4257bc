package app

import (
	"container/list"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// service takes a limited number of calls at once, first come first served.
type service struct {
	spec.Service
	clock *sim.Clock
	calls int
	// waiting holds the workers that queue.
	waiting list.List
	// A call that begins before slowUntil takes factor times as long.
	factor    float64
	slowUntil sim.Time
}

// serviceCall is a worker's place in a service.
type serviceCall struct {
	inQueue *list.Element
	// answer ends the call, whatever has become of the caller.
	answer *sim.Timer
}

func (s *service) enter(w *worker) {
	if s.Concurrency == 0 || s.calls < s.Concurrency {
		s.begin(w)
		return
	}
	w.state = queued
	w.until = sim.Never
	w.call.inQueue = s.waiting.PushBack(w)
}

func (s *service) begin(w *worker) {
	if w.call.answer == nil {
		w.call.answer = s.clock.NewTimer(func() {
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
	if s.Slowdown > 0 {
		d = stretch(d, 1+s.Slowdown*float64(s.waiting.Len()))
	}
	s.calls++
	w.state = calling
	w.until = sim.Add(now, d)
	w.call.answer.Set(w.until)
}

// leave ends a worker's call, or its wait for one.
func (s *service) leave(w *worker) {
	if w.state == queued {
		s.waiting.Remove(w.call.inQueue)
		return
	}
	w.call.answer.Stop()
	s.calls--
	if first := s.waiting.Front(); first != nil {
		s.begin(s.waiting.Remove(first).(*worker))
	}
}
