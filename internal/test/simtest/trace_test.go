package simtest

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// roots are the kinds that may lack a cause: steps, and a broker's housekeeping.
var roots = []trace.Kind{
	trace.Step, trace.Narration, trace.Question, trace.ExpectPassed, trace.ExpectFailed,
	trace.RecordsDeleted, trace.Compacted, trace.OffsetsExpired, trace.GroupDeleted, trace.Scaled,
}

// checkCauses has each event cite an earlier one, so that every chain ends at a root.
func (p *play) checkCauses() {
	earlier := make(map[sim.EventID]bool, len(p.events))
	var last trace.Event
	for _, e := range p.events {
		switch {
		case e.ID <= last.ID || e.At < last.At:
			p.violate(causes, "event %d at %v follows event %d at %v", e.ID, e.At, last.ID, last.At)
		case e.Cause == 0 && !slices.Contains(roots, e.Kind):
			p.violate(causes, "%s has no cause", describe(e))
		case e.Cause != 0 && !earlier[e.Cause]:
			p.violate(causes, "%s cites no earlier event that a run without --records has", describe(e))
		}
		earlier[e.ID], last.ID, last.At = !perRecord(e), e.ID, e.At
	}
}

func perRecord(e *trace.Event) bool { return e.Kind == trace.Produced || e.Kind == trace.Processed }

func describe(e *trace.Event) string {
	return fmt.Sprintf("%d (%s at %v, cause %d: %s)", e.ID, e.Kind, e.At, e.Cause, e.Text)
}

// checkSameTrace plays the scenario again in one go, unwatched and with other options.
func (p *play) checkSameTrace() {
	first := slices.DeleteFunc(slices.Clone(p.events), perRecord)
	again := engine.New(p.scenario, engine.Options{Keep: p.scenario.Seed%8 == 0, OnEvent: func(e *trace.Event) {
		if len(first) == 0 {
			p.violate(sameTrace, "only the second run has %s", describe(e))
			return
		}
		was, text := first[0], e.Text.String()
		first = first[1:]
		if was.ID != e.ID || was.At != e.At || was.Cause != e.Cause || was.Kind != e.Kind || was.Text.String() != text {
			p.violate(sameTrace, "the first run has %s, and the second %s", describe(was), describe(e))
		}
		if text == "" || strings.Contains(text+e.Advice.String(), "%!") {
			p.violate(causes, "%s is not a sentence, or its advice is not: %s", describe(e), e.Advice)
		}
	}})
	again.AdvanceTo(p.run.Now())
	if len(first) > 0 {
		p.violate(sameTrace, "only the first run has %s", describe(first[0]))
	}
	for _, name := range p.run.GroupNames() {
		if a, b := p.run.Group(name).Totals, again.Group(name).Totals; !reflect.DeepEqual(a, b) {
			p.violate(sameTrace, "%s's totals are %+v, and then %+v", name, a, b)
		}
	}
}
