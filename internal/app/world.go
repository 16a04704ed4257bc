// Package app is the application that calls poll().
package app

import (
	"time"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/ledger"
	"github.com/kafkasim/kafkasim/internal/network"
	"github.com/kafkasim/kafkasim/internal/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/spec"
	"github.com/kafkasim/kafkasim/internal/trace"
	"github.com/kafkasim/kafkasim/internal/view"
)

type Env struct {
	Clock     *sim.Clock
	Network   *network.Network
	Trace     *trace.Trace
	Keys      *protocol.Keys
	Seed      int64
	Services  []spec.Service
	Assignors map[string]assignors.Assignor
	Ledger    *ledger.Ledger
	Records   bool
}

// An ExitFunc hears that a process has ended by itself: after close(), or a
// failure. It is not called for Crash, and never before Start has returned.
type ExitFunc func(failed bool, closed sim.EventID)

type World struct{}
type App struct{}

func NewWorld(env Env) *World { return &World{} }
func (w *World) Start(group, name string, s spec.Settings, cause sim.EventID, onExit ExitFunc) *App {
	return &App{}
}
func (w *World) StartConsole(c spec.ConsoleConsumer, cause sim.EventID, onExit ExitFunc) *App {
	return &App{}
}
func (w *World) SlowService(spec.SlowService)                   {}
func (a *App) Stop(cause sim.EventID)                           {}
func (a *App) Crash(cause sim.EventID)                          {}
func (a *App) Freeze(d time.Duration, cause sim.EventID)        {}
func (a *App) Stall(d time.Duration, cause sim.EventID)         {}
func (a *App) Pause(cause sim.EventID)                          {}
func (a *App) Resume(cause sim.EventID)                         {}
func (a *App) Subscribe(s spec.Subscription, cause sim.EventID) {}
func (a *App) Seek(s spec.Seek, cause sim.EventID)              {}
func (a *App) Client() *protocol.Client                         { return &protocol.Client{} }
func (a *App) View() (view.Life, view.Client, view.App) {
	return view.Running, view.Client{}, view.App{}
}
