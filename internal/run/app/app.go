package app

import (
	"math/rand/v2"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/ledger"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// App is one process of a consumer.
type App struct {
	world       *World
	group, name string
	config      config.Consumer
	does        spec.Process
	process     *sim.Process
	client      protocol.Client
	rand        *rand.Rand
	account     *ledger.Reader
	onExit      ExitFunc
	// life is Running, Closing, or how the process ended.
	life view.Life

	// consumer is nil if its constructor threw.
	consumer client.Consumer
	// The work is done by one of sequential and pool. The rest are nil unless needed.
	sequential *sequential
	pool       *pool
	cpu        *cpu
	service    *service
	producer   *producer
	rules      *rules

	thread
	assignment
	commits
	batch batch
	// inFlight counts records polled but not finished, and finished those that are.
	inFlight, finished int

	frozenBy sim.EventID
}

func newApp(w *World, group string, cfg config.Consumer, does spec.Process, id protocol.Client) *App {
	if !does.Model.KeepsPolling() {
		// Nothing is in flight during a poll, so there is nothing to abandon and no gap to describe.
		does.OnRevoke, does.CommitMetadata = spec.Drain, false
	}
	a := &App{
		world: w, group: group, name: id.Name, config: cfg, does: does, client: id,
		process: w.env.Clock.NewProcess(), life: view.Running,
		service: w.services[does.Service], rules: newRules(does.Records, w.env.Keys),
	}
	a.initThread()
	a.batch.at = sim.Never
	a.process.OnThaw(a.thawed)
	if does.Model == spec.Sequential {
		a.sequential = newSequential(a)
	} else {
		a.pool = newPool(a)
	}
	if does.Cores > 0 {
		a.cpu = newCPU(a.process, does.Cores)
	}
	if does.Output != "" || does.DeadLetter != "" || a.transactional() {
		a.producer = newProducer(a)
	}

	effect := ledger.EveryTime
	if does.Idempotent {
		effect = ledger.FirstTime
	} else if a.transactional() && does.Output != "" {
		// An abort undoes only what went to Kafka. Without output, the effect is elsewhere.
		effect = ledger.OnCommit
	}
	a.account = w.env.Ledger.Start(group, a.name, cfg, effect)
	for _, topic := range []string{does.Output, does.DeadLetter} {
		if topic != "" {
			w.env.Ledger.Output(topic, a.transactional())
		}
	}
	return a
}

func (a *App) transactional() bool { return a.does.Commit == spec.CommitTransaction }

// boot runs the application's main up to its first poll. The incarnation names its random streams.
func (a *App) boot(subscription spec.Subscription, incarnation string) {
	w := &a.world.env
	a.rand = sim.NewRand(w.Seed, "application "+incarnation)
	env := client.Env{
		Process: a.process, Network: w.Network, Trace: w.Trace, Client: a.client,
		Rand: sim.NewRand(w.Seed, "consumer "+incarnation), Group: a.group, Assignors: w.Assignors,
	}
	if a.rules != nil && a.rules.anyPoison {
		env.Poison = a.rules.poison
	}
	c, failure := newConsumer(env, a.config)
	if failure == nil {
		a.consumer = c
		failure = a.subscribe(subscription, a.client.Started)
	}
	switch {
	case failure != nil:
		a.fail(failure)
		a.sleep(0, a.loop)
	case a.transactional():
		a.initTransactions(a.loop)
	default:
		a.startCommitTimer()
		a.loop()
	}
}

// Client returns the process as brokers see it.
func (a *App) Client() protocol.Client { return a.client }

// GroupID returns the group.id in use, which a console consumer makes up.
func (a *App) GroupID() string { return a.config.GroupID }

// View returns the process's state, and its consumer's and its own view of things.
func (a *App) View() (view.Life, view.Client, view.App) {
	if a.process.Dead() {
		return a.life, view.Client{}, view.App{StalledUntil: sim.Never, LastPollAt: sim.Never}
	}
	life, client := a.life, view.Client{}
	if _, _, frozen := a.process.Frozen(); frozen {
		life = view.Frozen
	}
	if a.consumer != nil {
		client = a.consumer.View()
	}
	v := view.App{Activity: a.activity, StalledUntil: sim.Never, InFlight: a.inFlight, LastPollAt: a.batch.at}
	if a.activity == view.Stalled {
		v.StalledUntil = a.alarm.Due()
	}
	for _, r := range a.batch.runs {
		v.LastPoll = append(v.LastPoll, view.OffsetRange{TopicPartition: r.partition.tp, From: r.from, To: r.to})
	}
	var workers []*worker
	if a.pool != nil {
		workers, v.Workers = a.pool.workers, a.does.Workers
	} else {
		workers, v.Workers = []*worker{a.sequential.worker}, 1
		if a.sequential.worker.state == backingOff {
			v.Activity = view.BackingOff
		}
	}
	for i, w := range workers {
		if w.state != free {
			v.Lanes = append(v.Lanes, w.lane(i))
		}
	}
	return life, client, v
}

// fail reports an exception that the application does not survive. The thread
// closes the consumer at its next turn.
func (a *App) fail(f *client.Failure) {
	if !a.failed {
		a.failed, a.life, a.stopCause = true, view.Closing, a.report(f)
	}
}

// report emits an exception that reached the application, with the true reason beside it.
func (a *App) report(f *client.Failure) sim.EventID {
	return a.emit(trace.Event{
		Kind: trace.Error, Cause: f.Cause, Error: f.Exception, Record: f.Record, Offsets: f.Offsets,
		Text: trace.Say("%s gets %s: %s", a.name, f.Exception, f.Reason), Setting: f.Setting, Advice: f.Advice,
	})
}

func (a *App) emit(e trace.Event) sim.EventID {
	e.Group, e.Consumer = a.group, a.name
	if e.Cause == 0 {
		e.Cause = a.client.Started
	}
	return a.world.env.Trace.Emit(e)
}

// close calls close() and exits. Only a clean stop first sees to the work in flight.
func (a *App) close() {
	a.life = view.Closing
	if a.consumer == nil {
		a.closed()
		return
	}
	finish := func() {
		a.flush(func() {
			a.inClose = true
			a.watchdog.Stop()
			a.consumer.Close(a.stopCause, a.closed)
		})
	}
	partitions := a.heldAndOrphans()
	if a.failed {
		a.abandon(partitions, a.stopCause)
		finish()
		return
	}
	a.settle(partitions, a.stopCause, func() { a.commitPending(partitions, finish) })
}

func (a *App) closed() {
	switch {
	case a.failed:
		a.exit(view.Failed, a.stopCause, trace.Say("%s exits after the error", a.name))
	case a.reachedLimit():
		a.exit(view.Stopped, a.stopCause, trace.Say("%s has closed after %v", a.name, wording.Count(a.finished, "record")))
	default:
		a.exit(view.Stopped, a.stopCause, trace.Say("%s has closed", a.name))
	}
}

// die ends the process as an uncaught exception does, with no close().
func (a *App) die(f *client.Failure) {
	a.exit(view.Crashed, a.report(f), trace.Say("%s dies without closing, so it commits nothing and tells nobody", a.name))
}

func (a *App) exit(life view.Life, cause sim.EventID, text trace.Text) {
	closed := a.emit(trace.Event{Kind: trace.Closed, Cause: cause, Text: text})
	a.end(life, closed)
	// A static member's session runs on after close().
	a.world.env.Trace.Silence(a.client, closed)
	if life == view.Crashed {
		a.life = view.Failed
	}
	a.onExit(life != view.Stopped, closed)
}

func (a *App) end(life view.Life, cause sim.EventID) {
	a.life = life
	a.process.Kill()
	a.cancelWork()
	a.account.Exit(life == view.Crashed, cause)
}

// cancelWork stops every worker, which frees their places in a service.
func (a *App) cancelWork() {
	if a.pool == nil {
		a.sequential.worker.cancel()
		return
	}
	// Those that queue go first, or each would be let in as another leaves.
	for _, queuing := range []bool{true, false} {
		for _, w := range a.pool.workers {
			if (w.state == queued) == queuing {
				w.cancel()
			}
		}
	}
}

// setting names a process key with its value.
func setting[T ~string](key string, value T) trace.Setting {
	return trace.Setting{Name: "process." + key, Value: string(value)}
}

// tick is the least time that a wait takes, so that no loop can stop the clock.
const tick = time.Millisecond
