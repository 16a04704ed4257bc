package app

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// Process is an operating system process. It usually has one App, but a client
// with several listener threads has one for each. They start, freeze and die together.
type Process struct {
	// App is the first of Threads.
	*App
	Threads []*App
	// cores runs the cpu that several threads share, and outlives any one of them.
	cores *sim.Process

	onExit  ExitFunc
	running int
	failed  bool
}

// Start runs a new process, in which each thread constructs a consumer, subscribes and polls.
// The threads are named by spec.ThreadName.
func (w *World) Start(group, name string, s spec.Settings, cause sim.EventID, onExit ExitFunc) *Process {
	p := &Process{onExit: onExit, cores: w.env.Clock.NewProcess()}
	shares := deal(s.Subscription, s.Threads())
	for i := range shares {
		a := w.newThread(group, name, i, s, cause, p)
		if i > 0 && a.processor.cpu != nil {
			a.processor.cpu = p.Threads[0].processor.cpu
		} else if len(shares) > 1 && a.processor.cpu != nil {
			a.processor.cpu = newCPU(p.cores, a.does.Cores)
		}
		p.Threads = append(p.Threads, a)
		p.running++
	}
	p.App = p.Threads[0]
	for i, a := range p.Threads {
		a.boot(shares[i])
	}
	return p
}

// deal gives each thread its subscription. Partitions that are taken by hand are
// cut into even runs, with what is left over going to the last.
func deal(s spec.Subscription, threads int) []spec.Subscription {
	if len(s.Assign) > 0 {
		threads = min(threads, len(s.Assign))
	}
	shares := make([]spec.Subscription, threads)
	each := len(s.Assign) / threads
	for i := range shares {
		shares[i] = s
		shares[i].Assign = s.Assign[i*each:]
		if i < threads-1 {
			shares[i].Assign = shares[i].Assign[:each]
		}
	}
	return shares
}

func (p *Process) threadExited(failed bool, closed sim.EventID) {
	p.running--
	p.failed = p.failed || failed
	if p.running == 0 {
		p.onExit(p.failed, closed)
	}
}

// each visits the threads that have not ended.
func (p *Process) each(do func(*App)) {
	for _, a := range p.Threads {
		if !a.process.Dead() {
			do(a)
		}
	}
}

// Stop is App.Stop for every thread.
func (p *Process) Stop(cause sim.EventID) { p.each(func(a *App) { a.Stop(cause) }) }

// Crash is App.Crash for every thread.
func (p *Process) Crash(cause sim.EventID) { p.each(func(a *App) { a.Crash(cause) }) }

// Freeze is App.Freeze for every thread.
func (p *Process) Freeze(d time.Duration, cause sim.EventID) {
	p.each(func(a *App) { a.Freeze(d, cause) })
	if len(p.Threads) > 1 {
		p.cores.Freeze(d)
	}
}

// Stall is App.Stall for every thread.
func (p *Process) Stall(d time.Duration, cause sim.EventID) {
	p.each(func(a *App) { a.Stall(d, cause) })
}

// Pause is App.Pause for every thread.
func (p *Process) Pause(cause sim.EventID) { p.each(func(a *App) { a.Pause(cause) }) }

// Resume is App.Resume for every thread.
func (p *Process) Resume(cause sim.EventID) { p.each(func(a *App) { a.Resume(cause) }) }

// Seek is App.Seek for every thread.
func (p *Process) Seek(s spec.Seek, cause sim.EventID) { p.each(func(a *App) { a.Seek(s, cause) }) }
