package spec

import (
	"math"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/sim"
)

// Production is a Produce step, with the time that it has to run in.
type Production struct {
	plan
	Pos Position
	// To is when its own For, a later step or the end of the run stops it.
	From, To sim.Time
}

// plan has the fields of the step without being one.
type plan Produce

// Productions lists the Produce steps that start before the run ends, in order.
func (s *Scenario) Productions() []Production {
	var all []Production
	// Going backward, these hold when each name or topic is next stopped, and each name next used.
	stopped, replaced := map[string]sim.Time{}, map[string]sim.Time{}
	for _, step := range slices.Backward(s.Steps) {
		if a, ok := step.Action.(StopProducing); ok {
			stopped[a.Name] = step.At
		}
		a, ok := step.Action.(Produce)
		if !ok || step.At > s.Duration {
			continue
		}
		end := s.Duration
		if a.For > 0 {
			end = min(end, step.At+a.For)
		}
		if at, ok := stopped[a.Topic]; ok {
			end = min(end, at)
		}
		if a.Name != "" {
			if at, ok := stopped[a.Name]; ok {
				end = min(end, at)
			}
			if at, ok := replaced[a.Name]; ok {
				end = min(end, at)
			}
			replaced[a.Name] = step.At
		}
		all = append(all, Production{plan(a), step.Pos, step.At, end})
	}
	slices.Reverse(all)
	return all
}

// Records returns how many records the step writes, to within one.
func (p Production) Records() float64 {
	span := p.To - p.From
	switch {
	case p.Every > 0:
		return float64(p.Count) * float64(span/p.Every+1)
	case p.Rate == 0:
		return float64(p.Count)
	}
	ramp := min(span, p.RampOver)
	// The conversions keep the compiler from fusing a multiply with an add.
	n := math.Ceil(float64((p.Rate+p.RateAfter(ramp))/2*ramp.Seconds()) + float64(p.RateAfter(span)*(span-ramp).Seconds()))
	if p.Count > 0 {
		return min(n, float64(p.Count))
	}
	return n
}

// RateAfter returns the records per second once the step has run for a while.
func (p Production) RateAfter(d time.Duration) float64 {
	switch {
	case p.Every > 0:
		return float64(p.Count) / p.Every.Seconds()
	case p.RampOver == 0:
		return p.Rate
	}
	return p.Rate + float64((p.RampTo-p.Rate)*min(float64(d)/float64(p.RampOver), 1))
}
