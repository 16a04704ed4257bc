// Package scenarios loads kafkasim scenarios and plays them from Go, for
// example to test an assignor or a consumer's settings against a failure.
package scenarios

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/scenario/catalog"
	"github.com/kafkasim/kafkasim/internal/scenario/loader"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// A Scenario is a valid scenario file. It can be run any number of times, from
// several goroutines at once, and always gives the same result.
type Scenario struct {
	spec      *spec.Scenario
	assignors []assignors.Assignor
	notices   []string
}

// An Option changes how a scenario is loaded.
type Option func(*loading)

type loading struct{ loader.Request }

// WithAssignor lets the scenario name an assignor of your own.
func WithAssignor(a assignors.Assignor) Option {
	return func(l *loading) { l.Assignors = append(l.Assignors, a) }
}

// WithVariant picks one of the scenario's variants, as --variant does.
func WithVariant(name string) Option { return func(l *loading) { l.Variant = name } }

// WithSetting overrides a setting, as --set KEY=VALUE does. The key may be a
// Kafka property, a key such as process.time, or seed.
func WithSetting(key, value string) Option {
	return func(l *loading) { l.Set = append(l.Set, key+"="+value) }
}

// Load reads the file at a path, or else the built-in scenario of that name.
func Load(name string, options ...Option) (*Scenario, error) {
	builtin, err := catalog.New(files)
	if err != nil {
		return nil, err
	}
	source, err := loader.Find(name, builtin)
	if err != nil {
		return nil, err
	}
	return Parse(source.Name, source.Data, options...)
}

// Parse reads a scenario from its text. The error lists every mistake, each
// starting NAME:LINE:COLUMN.
func Parse(name string, text []byte, options ...Option) (*Scenario, error) {
	var l loading
	for _, option := range options {
		option(&l)
	}
	if err := engine.CheckOwn(l.Assignors); err != nil {
		return nil, err
	}
	parsed, notices, err := l.Load(loader.Source{Name: name, Data: text})
	if err != nil {
		return nil, err
	}
	s := &Scenario{spec: parsed, assignors: l.Assignors}
	for _, n := range notices {
		s.notices = append(s.notices, n.String())
	}
	return s, nil
}

// Title returns the scenario's title.
func (s *Scenario) Title() string { return s.spec.Title }

// Notices tells of what was accepted but has no effect, or is not as Kafka spells it.
func (s *Scenario) Notices() []string { return slices.Clone(s.notices) }

// Event is one thing that happened, as in `kafkasim run --format jsonl`. Fields
// that do not apply are zero.
type Event struct {
	// Cause is the ID of an earlier event, or zero for a step or for housekeeping.
	ID, Cause int64
	// At is virtual time since the start.
	At time.Duration
	// Kind is a name such as assigned, error or group-state.
	Kind string
	// Text is a sentence for a person. Its wording changes between releases.
	Text            string
	Group, Consumer string
	Partitions      []assignors.TopicPartition
	Generation      int32
	// State is a group's, and Error the simple name of a Java exception.
	State, Error string
}

// Result is how a run ended.
type Result struct {
	// Totals holds each group's totals, by the names that `kafkasim run
	// --format summary` uses: Totals["billing"]["duplicates"].
	Totals map[string]map[string]float64
	// Failures has a line for each expectation that did not hold.
	Failures []string
}

// Run plays the scenario to its end, and calls onEvent, if that is not nil,
// for each event. A failed expectation is not an error. Cancelling the context,
// passing a limit or a fault in an assignor is, and comes with the result so far.
func (s *Scenario) Run(ctx context.Context, onEvent func(Event)) (Result, error) {
	options := engine.Options{Assignors: s.assignors}
	if onEvent != nil {
		options.OnEvent = func(e *trace.Event) {
			onEvent(Event{
				ID: int64(e.ID), Cause: int64(e.Cause), At: e.At, Kind: string(e.Kind), Text: e.Text.String(),
				Group: e.Group, Consumer: e.Consumer, Partitions: slices.Clone(e.Partitions), Generation: e.Generation,
				State: string(e.State), Error: string(e.Error),
			})
		}
	}
	r := engine.New(s.spec, options)
	err := r.Play(ctx, s.spec.Duration)

	result := Result{Totals: map[string]map[string]float64{}}
	for _, name := range r.GroupNames() {
		g := r.Group(name)
		result.Totals[name] = maps.Collect(g.SummaryTotals())
	}
	for _, f := range r.Failures() {
		result.Failures = append(result.Failures, f.String())
	}
	return result, err
}
