package app_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/internal/test/testseed"
)

func TestMain(m *testing.M) {
	testseed.Fix()
	m.Run()
}

// tester is what testing.T and rapid.T share.
type tester interface {
	Helper()
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// played is a run with all of its events.
type played struct {
	*engine.Run
	t      tester
	events []*trace.Event
}

// load reads a scenario and applies overrides, written as for --set.
func load(t tester, text string, set ...string) *played {
	t.Helper()
	s, _, err := specfile.Parse("test.yaml", []byte(text), specfile.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	overrides := make([]spec.Override, len(set))
	for i, text := range set {
		if overrides[i], err = specfile.ParseOverride(text); err != nil {
			t.Fatalf("%v", err)
		}
	}
	if s, err = specfile.Apply(s, overrides, specfile.Options{}); err != nil {
		t.Fatalf("%v", err)
	}
	p := &played{t: t}
	p.Run = engine.New(s, engine.Options{Records: true, OnEvent: func(e *trace.Event) { p.events = append(p.events, e) }})
	return p
}

func play(t tester, text string, set ...string) *played {
	t.Helper()
	p := load(t, text, set...)
	return p.until(p.Scenario().Duration)
}

func (p *played) until(at time.Duration) *played {
	p.t.Helper()
	p.AdvanceTo(at)
	if err := p.Err(); err != nil {
		p.t.Fatalf("%v", err)
	}
	return p
}

// oneTopic is a scenario in which the group g, of a and b, reads the topic t from its start.
func oneTopic(partitions int, config, process string, steps ...string) string {
	return fmt.Sprintf(`duration: 2m
topics: {t: {partitions: %d}, out: {partitions: 1}}
groups:
  g:
    topics: [t]
    consumers: [a, b]
    config: {auto.offset.reset: earliest, session.timeout.ms: 10000, %s}
    process: {%s}
steps:
  - {%s}
`, partitions, config, process, strings.Join(steps, "}\n  - {"))
}

func (p *played) totals() view.Totals { return p.Group("g").Totals }

// want checks measures of a group, each written as "name=value".
func (p *played) want(group string, measures ...string) {
	p.t.Helper()
	g := p.Group(group)
	for _, text := range measures {
		name, want, _ := strings.Cut(text, "=")
		m, known := view.FindMeasure(name)
		if !known {
			p.t.Fatalf("there is no measure %s", name)
		}
		if got, _ := m.OfGroup(&g); fmt.Sprint(got) != want {
			p.t.Errorf("%s of %s is %v, want %s", name, group, got, want)
		}
	}
}

func (p *played) all(kind trace.Kind) (events []*trace.Event) {
	for _, e := range p.events {
		if e.Kind == kind {
			events = append(events, e)
		}
	}
	return events
}

func (p *played) wantEvents(kind trace.Kind, n int) {
	p.t.Helper()
	if got := len(p.all(kind)); got != n {
		p.t.Errorf("there are %d %s events, want %d", got, kind, n)
	}
}

// causes lists the kinds along the chain of causes of the first event of a kind.
func (p *played) causes(kind trace.Kind) string {
	p.t.Helper()
	found := p.all(kind)
	if len(found) == 0 {
		p.t.Fatalf("there is no %s event", kind)
	}
	var kinds []string
	for e := found[0]; e.Cause != 0; {
		e = p.events[e.Cause-1]
		kinds = append(kinds, string(e.Kind))
	}
	return strings.Join(kinds, " ")
}
