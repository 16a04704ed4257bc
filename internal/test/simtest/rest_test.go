package simtest

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// TestRestingChangesNothing plays a mostly idle scenario twice, side by side:
// once with every request, and once with idle clients resting. It looks at both
// and disturbs both at the very instants at which a left-out request would move.
func TestRestingChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := drawing{T: t, Scenario: scenarios.Draw(t, "scenario"), lossy: true, assignors: []string{"range"}}
		d.quieten()
		if d.sometimes("hurried", 4) {
			d.hurry()
		}
		s := parse(t, "drawn.yaml", specfile.Encode(d.Scenario))
		plain, rested := newTwins(s)

		for end := min(s.Duration, 5*time.Minute); plain.Now() < end; {
			plain.AdvanceTo(plain.Now() + pick(d, "idle for", 11*time.Second, 0, 3*time.Second, 17*time.Second, 29*time.Second))
			for range d.between("activities", 0, 24) {
				plain.AdvanceTo(plain.NextActivity())
			}
			if rested.AdvanceTo(plain.Now()); d.sometimes("look", 2) {
				compareTwins(t, plain, rested)
			} else if at := plain.NextActivity(); at < end {
				step := spec.Step{At: at, Action: d.drawDisturbance()}
				plain.Insert(step)
				rested.Insert(step)
			}
		}
		compareTwins(t, plain, rested)
	})
}

// quieten leaves long gaps between steps and between records.
func (d drawing) quieten() {
	stretch := time.Duration(d.between("stretch", 1, 4))
	d.Duration *= stretch
	for i := range d.Steps {
		step := &d.Steps[i]
		if p, ok := step.Action.(spec.Produce); ok {
			step.Action = spec.Produce{Topic: p.Topic, Size: p.Size, Partition: spec.RoundRobin, Count: 2, Every: pick(d, "every", 0, 23*time.Second)}
		}
		step.At *= stretch
	}
}

// hurry makes routine requests so frequent that they are often under way together.
func (d drawing) hurry() {
	wait, longest := "29", time.Minute
	if d.sometimes("fetches do not wait", 4) {
		wait, longest = "0", 12*time.Second
	}
	d.Duration = min(d.Duration, longest)
	d.Steps = slices.DeleteFunc(d.Steps, func(s spec.Step) bool { return s.At > d.Duration })
	d.Broker["group.consumer.min.heartbeat.interval.ms"], d.Broker["group.consumer.heartbeat.interval.ms"] = "1", "11"
	timeout := pick(d, "request.timeout.ms", "30000", "30", "0")
	for _, c := range d.Groups[0].Consumers {
		c.Config["request.timeout.ms"] = timeout
		c.Config["auto.commit.interval.ms"], c.Config["fetch.max.wait.ms"] = "7", wait
		if c.Config["group.protocol"] != string(protocol.ConsumerProtocol) {
			c.Config["heartbeat.interval.ms"] = "11"
		}
	}
}

func (d drawing) drawDisturbance() spec.Action {
	brief := pick(d, "briefly", time.Millisecond, 250*time.Microsecond, time.Second)
	switch d.evenly("disturbance", 8) {
	case 0, 1:
		return spec.Produce{Topic: orders, Size: 100, Partition: spec.RoundRobin, Count: int64(d.between("count", 1, 6))}
	case 2:
		return spec.Freeze{Who: d.who(), For: brief}
	case 3:
		return spec.Disconnect{Who: d.who(), For: brief}
	case 4:
		return d.drawPause()
	case 5:
		return d.drawBrokerStep()
	case 6:
		return d.drawLossyStep()
	}
	return d.drawLifeStep()
}

type twin struct {
	*engine.Run
	events []string
}

func newTwins(s *spec.Scenario) (plain, rested *twin) {
	plain, rested = newTwin(s), newTwin(s)
	plain.Inspect(func(_ sim.Time, _ protocol.Request, serve func()) { serve() })
	return plain, rested
}

func newTwin(s *spec.Scenario) *twin {
	t := &twin{}
	t.Run = engine.New(s, engine.Options{Records: true, OnEvent: func(e *trace.Event) { t.events = append(t.events, describe(e)) }})
	return t
}

func (t *twin) group(name string) view.Group {
	g := t.Group(name)
	g.OffsetsRecords = nil
	return g
}

func compareTwins(t rapid.TB, plain, rested *twin) {
	differ := func(what string, a, b any) {
		if !reflect.DeepEqual(a, b) {
			t.Fatalf("%s at %v:\nwith every request %+v\nwith rests         %+v\n%s", what, plain.Now(), a, b, specfile.Encode(plain.Scenario()))
		}
	}
	for i := range min(len(plain.events), len(rested.events)) {
		differ("an event", plain.events[i], rested.events[i])
	}
	differ("the number of events", len(plain.events), len(rested.events))
	plain.events, rested.events = nil, nil
	differ("__consumer_offsets", plain.Offsets("", 100, false), rested.Offsets("", 100, false))
	for _, name := range plain.GroupNames() {
		a, b := plain.group(name), rested.group(name)
		for i, c := range a.Consumers {
			differ("the client "+c.Name, c.Client, b.Consumers[i].Client)
			differ("the member "+c.Name, c.Member, b.Consumers[i].Member)
		}
		differ(name, a, b)
	}
}

// TestRestingInSavedScenarios looks at both runs four times a second from the
// last step on. Looking earlier would end the rests that matter.
func TestRestingInSavedScenarios(t *testing.T) {
	names, err := filepath.Glob("testdata/rest-*.yaml")
	if err != nil || len(names) == 0 {
		t.Fatalf("no files (%v)", err)
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			file, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			s := parse(t, name, file)
			plain, rested := newTwins(s)
			for at := s.Steps[len(s.Steps)-1].At; at < s.Duration; at += 250 * time.Millisecond {
				plain.AdvanceTo(at)
				rested.AdvanceTo(at)
				compareTwins(t, plain, rested)
			}
		})
	}
}
