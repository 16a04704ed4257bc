package app

import (
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// debouncer holds each key of a partition for a fixed time from its first
// record, and then lets only the newest one into the pool.
type debouncer struct {
	pool   *pool
	timer  *sim.Timer
	newest map[lane]*task
	// windows is in order of time.
	windows []window
}

type window struct {
	lane lane
	ends sim.Time
}

func newDebouncer(p *pool) *debouncer {
	d := &debouncer{pool: p, newest: map[lane]*task{}}
	d.timer = p.process.NewTimer(d.release)
	return d
}

func (d *debouncer) hold(t *task) {
	l := lane{t.partition, t.record.Key}
	older, open := d.newest[l]
	if !open {
		ends := sim.Add(d.pool.process.Now(), d.pool.does.Debounce)
		d.windows = append(d.windows, window{l, ends})
		d.timer.SetEarlier(ends)
	}
	if older != nil {
		// The newer record is still unfinished, so no commit can lose the key.
		d.forget(older)
		t.partition.claim.Settle(older.record.Offset, view.FateDebounced)
		d.pool.finish(older)
	}
	d.newest[l] = t
	t.state = taskDebouncing
	d.pool.delayed++
}

// forget takes a task out of its window, which stays open.
func (d *debouncer) forget(t *task) {
	d.newest[lane{t.partition, t.record.Key}] = nil
	t.state = taskWaiting
	d.pool.delayed--
}

func (d *debouncer) release() {
	for len(d.windows) > 0 && d.windows[0].ends <= d.pool.process.Now() {
		l := d.windows[0].lane
		d.windows = d.windows[1:]
		if t := d.newest[l]; t != nil {
			d.forget(t)
			d.pool.lanes.enter(t)
		}
		delete(d.newest, l)
	}
	if len(d.windows) > 0 {
		d.timer.Set(d.windows[0].ends)
	}
	d.pool.dispatch()
}
