// Package engine plays a scenario. It builds the cluster, starts and stops the
// consumers as the steps say, checks expectations, and lets observers look in.
//
// A run depends only on its scenario: not on the options, on what observers
// ask, or on how it is cut into calls of AdvanceTo. So going back in time, or
// recalling an event that was not kept, is a matter of playing it again.
package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/kafka/cluster"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/app"
	"github.com/kafkasim/kafkasim/internal/run/ledger"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/network"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// Options says what a run offers its observers.
type Options struct {
	// Assignors holds the user's own; see the function Assignors.
	Assignors []assignors.Assignor
	// Records asks for a produced and a processed event for each record.
	Records bool
	// OnEvent hears of each event as it happens. It may keep the event.
	OnEvent func(*trace.Event)
	// Keep holds on to the latest events and messages, and to a thinned history.
	Keep bool
}

// Run is one play of a scenario.
type Run struct {
	scenario *spec.Scenario
	options  Options

	clock   sim.Clock
	keys    protocol.Keys
	trace   *trace.Trace
	network *network.Network
	cluster *cluster.Cluster
	ledger  *ledger.Ledger
	world   *app.World

	groups    []*group
	groupsBy  map[string]*group
	consumers map[string]*consumer

	now sim.Time
	// nextStep indexes the first step that has not run.
	nextStep int
	// stepOf holds the step behind each event that a step made.
	stepOf   map[sim.EventID]*spec.Step
	stepping *spec.Step
	expected expectations
	// kept is nil unless Options.Keep is set.
	kept *archive

	recordLimit int64
	// recountAt is the number of ids by which the limit could have been passed.
	recountAt int64
	err       error
	muted     bool
}

// New returns a run at time zero, before its first step.
func New(s *spec.Scenario, options Options) *Run {
	r := &Run{
		scenario: s, options: options, recordLimit: spec.MaxRecords,
		groupsBy: map[string]*group{}, consumers: map[string]*consumer{}, stepOf: map[sim.EventID]*spec.Step{},
	}
	for _, step := range s.Steps {
		r.expected.watch(step)
	}
	byName := guardAssignors(options.Assignors, r.fail)

	r.trace = trace.New(&r.clock)
	r.trace.Listen(r.hear)
	r.network = network.New(&r.clock, max(s.Brokers, 1))
	r.ledger = ledger.New(ledger.Env{Clock: &r.clock, Trace: r.trace, Keys: &r.keys, Logs: r.log})
	if options.Keep {
		r.kept = newArchive(r)
	}

	// The ledger reads the cluster's logs, so it hears of the offsets that the
	// run starts with only once there is a cluster.
	var initial []protocol.Commit
	env := cluster.Env{
		Clock: &r.clock, Trace: r.trace, Network: r.network, Keys: &r.keys, Scenario: s, Assignors: byName,
		OnCommit: func(c protocol.Commit) {
			if r.cluster == nil {
				initial = append(initial, c)
				return
			}
			r.ledger.Committed(c)
		},
	}
	if options.Records {
		env.OnProduce = r.produced
	}
	r.cluster = cluster.New(env)
	if options.Keep {
		r.network.Tap = r.kept.tap
	}
	for _, g := range s.Groups {
		r.declare(g)
	}
	for _, c := range initial {
		r.ledger.Committed(c)
	}
	r.world = app.NewWorld(app.Env{
		Clock: &r.clock, Network: r.network, Trace: r.trace, Keys: &r.keys, Seed: s.Seed,
		Services: s.Services, Assignors: byName, Ledger: r.ledger, Records: options.Records,
	})
	return r
}

func (r *Run) log(tp protocol.TopicPartition) ledger.Log {
	if l := r.cluster.Log(tp); l != nil {
		return l
	}
	return nil
}

func (r *Run) produced(id protocol.RecordID, key protocol.Key, cause sim.EventID) {
	if r.muted {
		r.trace.Skip(1)
		return
	}
	text := trace.Say("%s is produced", id)
	if key != protocol.NoKey {
		text = trace.Say("%s is produced, with key %s", id, r.keys.Name(key))
	}
	r.trace.Emit(trace.Event{Kind: trace.Produced, Cause: cause, Record: &id, Key: key, Text: text})
}

func (r *Run) hear(e *trace.Event) {
	if r.err != nil {
		return
	}
	if r.stepping != nil && e.Cause == 0 {
		r.stepOf[e.ID] = r.stepping
	}
	r.clarify(e)
	r.count(e)
	if e.Kind == trace.Error {
		r.consumers[e.Consumer].group.errors++
	}
	if r.kept != nil {
		r.kept.hear(e)
	}
	if r.options.OnEvent != nil && !r.muted {
		r.options.OnEvent(e)
	}
}

// clarify tells a restarted consumer from its earlier process, which the
// coordinator cannot do: to it they are just two members with one name.
func (r *Run) clarify(e *trace.Event) {
	if e.Kind != trace.MemberExpired && e.Kind != trace.MemberDropped {
		return
	}
	if c := r.consumers[e.Consumer]; c != nil && c.process != nil && e.Cause < c.process.Client().Started {
		e.Text = trace.Say("%s. That was its old process, from before the restart", e.Text)
	}
}

func aboutRecord(k trace.Kind) bool { return k == trace.Produced || k == trace.Processed }

// Scenario returns what is being played, with any inserted steps. It never
// changes: Insert and Extend make a new one.
func (r *Run) Scenario() *spec.Scenario { return r.scenario }

// Now returns how far the run has been played.
func (r *Run) Now() sim.Time { return r.now }

// Err returns what stopped the run early: a limit, or a user's faulty assignor.
func (r *Run) Err() error { return r.err }

// Mute ends the calls to OnEvent. A run stops only between instants, and this
// speeds it through one that holds millions of records.
func (r *Run) Mute() { r.muted = true }

// KeyName returns the text of an event's key.
func (r *Run) KeyName(key protocol.Key) string { return r.keys.Name(key) }

// Step returns the step that made an event, such as a say or an ask.
func (r *Run) Step(id sim.EventID) (spec.Step, bool) {
	if step := r.stepOf[id]; step != nil {
		return *step, true
	}
	return spec.Step{}, false
}

func (r *Run) fail(err error) {
	if r.err == nil {
		r.err = fmt.Errorf("the run stopped at %s: %w", sim.Span(r.clock.Now()), err)
	}
}

// NextActivity returns the next instant at which anything at all can change,
// be it only a heartbeat, or sim.Never once the run is over.
func (r *Run) NextActivity() sim.Time {
	if r.err != nil {
		return sim.Never
	}
	next := r.clock.Next()
	if next >= r.scenario.Duration {
		next = sim.Never
	}
	return min(next, r.nextStepAt())
}

func (r *Run) nextStepAt() sim.Time {
	if steps := r.scenario.Steps; r.nextStep < len(steps) && steps[r.nextStep].At <= r.scenario.Duration {
		return steps[r.nextStep].At
	}
	return sim.Never
}

// AdvanceTo plays everything up to and including t. At the scenario's duration
// the run just ends: only steps run in that instant.
func (r *Run) AdvanceTo(t sim.Time) { _ = r.Play(context.Background(), t) }

// Play is AdvanceTo that can be cancelled. It returns Err, or the context's error.
func (r *Run) Play(ctx context.Context, t sim.Time) error {
	// Limits and the context are checked at each multiple of this.
	const checkEvery = time.Second
	t = min(t, r.scenario.Duration)
	for r.err == nil && r.clock.Now() <= t {
		next := min(r.clock.Next(), r.nextStepAt(), t)
		checkAt := next - next%checkEvery + checkEvery - 1
		r.playThrough(min(checkAt, t))
		if r.now == checkAt {
			r.checkRecordLimit()
		}
		if r.now == t {
			break
		}
		if err := ctx.Err(); err != nil {
			return errors.Join(r.err, err)
		}
	}
	return r.err
}

func (r *Run) playThrough(t sim.Time) {
	for r.nextStepAt() <= t {
		r.performNext()
	}
	r.runUntil(min(t+1, r.scenario.Duration))
	r.now = t
}

func (r *Run) performNext() {
	step := &r.scenario.Steps[r.nextStep]
	r.runUntil(step.At)
	r.nextStep++
	r.perform(step)
}

func (r *Run) runUntil(end sim.Time) {
	for r.kept != nil && r.kept.nextSample < end {
		r.clock.RunUntil(r.kept.nextSample)
		r.kept.sample()
	}
	r.clock.RunUntil(end)
}

// checkRecordLimit catches what a file cannot show, such as a group that reads
// its own output. Each record takes an event id, so the logs are rarely counted.
func (r *Run) checkRecordLimit() {
	if r.trace.Issued() <= r.recountAt {
		return
	}
	left := r.recordLimit
	for _, tp := range r.cluster.Partitions() {
		left -= r.cluster.Log(tp).End()
	}
	if r.recountAt = r.trace.Issued() + left; left < 0 {
		r.fail(fmt.Errorf("more than %s records have been produced, which is the limit. Lower a rate or the duration, and check that no group's output leads back to its input",
			wording.Number(r.recordLimit)))
	}
}

// Insert adds a step after those of its instant, which must not have been
// played yet. A step beyond the end makes the run longer.
func (r *Run) Insert(step spec.Step) {
	if step.At < r.clock.Now() {
		panic("engine: a step was inserted in the past")
	}
	s := *r.scenario
	i := len(s.Steps)
	for i > r.nextStep && s.Steps[i-1].At > step.At {
		i--
	}
	s.Steps = slices.Insert(slices.Clone(s.Steps), i, step)
	s.Duration = max(s.Duration, step.At)
	r.scenario = &s
}

// Extend makes the run last at least until end.
func (r *Run) Extend(end sim.Time) {
	s := *r.scenario
	s.Duration = max(s.Duration, end)
	r.scenario = &s
}

// replay returns the same run at time zero, for other observers.
func (r *Run) replay(options Options) *Run {
	options.Assignors = r.options.Assignors
	again := New(r.scenario, options)
	again.recordLimit = r.recordLimit
	return again
}
