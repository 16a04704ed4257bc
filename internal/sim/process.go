package sim

import "time"

// A Process owns timers that stand still while it is frozen and end when it
// is killed, as the threads of an operating system process would.
type Process struct {
	clock    *Clock
	dead     bool
	frozenAt Time // Never while running
	thaw     *Timer
	held     []entry
	onThaw   []func(frozenAt Time)
	onKill   []func()
}

// NewProcess starts a process.
func (c *Clock) NewProcess() *Process {
	p := &Process{clock: c, frozenAt: Never}
	p.thaw = c.NewTimer(p.resume)
	return p
}

// Now returns the present instant.
func (p *Process) Now() Time { return p.clock.now }

// Halted is Clock.Halted.
func (p *Process) Halted() bool { return p.clock.Halted() }

// NewTimer returns a stopped timer that belongs to the process.
func (p *Process) NewTimer(fire func()) *Timer {
	t := p.clock.NewTimer(fire)
	t.process = p
	return t
}

// After calls fire once in the process, d from now.
func (p *Process) After(d time.Duration, fire func()) *Timer {
	t := p.NewTimer(fire)
	t.SetAfter(d)
	return t
}

// Kill ends the process: none of its timers fires again.
func (p *Process) Kill() {
	p.dead, p.held = true, nil
	p.thaw.Stop()
	for _, f := range p.onKill {
		f()
	}
}

// OnKill registers a function to call when the process ends.
func (p *Process) OnKill(f func()) { p.onKill = append(p.onKill, f) }

// Dead reports whether the process was killed.
func (p *Process) Dead() bool { return p.dead }

// Freeze holds the process's timers for d. Those that fell due meanwhile then
// fire in their order. Overlapping freezes last until the later end.
func (p *Process) Freeze(d time.Duration) {
	end := Add(p.clock.now, d)
	if p.frozenAt == Never {
		p.frozenAt = p.clock.now
	} else {
		end = max(end, p.thaw.Due())
	}
	p.thaw.Set(end)
}

// Frozen returns when the present freeze began and when it ends.
func (p *Process) Frozen() (since, until Time, frozen bool) {
	return p.frozenAt, p.thaw.Due(), p.frozenAt != Never && !p.dead
}

// OnThaw registers a function to call when a freeze ends, before any timer.
func (p *Process) OnThaw(f func(frozenAt Time)) { p.onThaw = append(p.onThaw, f) }

// admit reports whether a due timer may fire, and holds it if it has to wait.
func (p *Process) admit(t *Timer) bool {
	if p.frozenAt == Never {
		return !p.dead
	}
	if !p.dead {
		p.held = append(p.held, entry{t.at, t.turn, t})
	}
	return false
}

func (p *Process) resume() {
	since, held := p.frozenAt, p.held
	p.frozenAt, p.held = Never, nil
	for _, e := range held {
		if e.current() {
			e.timer.SetUnranked(p.clock.now)
		}
	}
	for _, f := range p.onThaw {
		f(since)
	}
}
