package cluster

import (
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

func TestWhenRecordsAreProduced(t *testing.T) {
	const s = time.Second
	for name, c := range map[string]struct {
		step  spec.Produce
		times string
	}{
		"count alone":        {spec.Produce{Count: 3}, "[0s 0s 0s]"},
		"rate and count":     {spec.Produce{Rate: 4, Count: 3}, "[0s 250ms 500ms]"},
		"rate until the end": {spec.Produce{Rate: 0.25}, "[0s 4s 8s]"},
		"rate for a while":   {spec.Produce{Rate: 1, For: 3 * s}, "[0s 1s 2s]"},
		"bursts":             {spec.Produce{Count: 2, Every: 6 * s}, "[0s 0s 6s 6s]"},
		"paced bursts":       {spec.Produce{Count: 2, Rate: 1, Every: 6 * s}, "[0s 1s 6s 7s]"},
		"ramp up and stay":   {spec.Produce{RampTo: 4, RampOver: 2 * s, Count: 6}, "[0s 1s 1.414s 1.732s 2s 2.25s]"},
		"ramp down to zero":  {spec.Produce{Rate: 4, RampOver: 2 * s}, "[0s 268ms 586ms 1s 2s]"},
		"a tiny rate":        {spec.Produce{Rate: 1e-300}, "[0s]"},
	} {
		r := newRig(t, 1, spec.Scenario{})
		c.step.Topic = "orders"
		r.do(c.step)
		r.wait(10 * s)
		var times []time.Duration
		for offset := range r.ends()[0] {
			times = append(times, r.Log(orders0).Record(offset).Timestamp.Round(time.Millisecond))
		}
		r.want(name, times, c.times)
	}
}

func TestWhichKeysAreProduced(t *testing.T) {
	for name, c := range map[string]struct {
		step spec.Produce
		keys string
	}{
		"numbered":     {spec.Produce{Keys: 2, Count: 3}, "key-0,key-1,key-0"},
		"named":        {spec.Produce{NamedKeys: []string{"x", "y"}, Count: 3}, "x,y,x"},
		"hot":          {spec.Produce{NamedKeys: []string{"x", "y", "z"}, Hot: 0.5, Count: 6}, "x,y,x,z,x,y"},
		"hot and only": {spec.Produce{Keys: 1, Hot: 0.5, Count: 2}, "key-0,key-0"},
		"none":         {spec.Produce{Count: 2}, ","},
	} {
		r := newRig(t, 1, spec.Scenario{})
		c.step.Topic = "orders"
		r.do(c.step)
		var keys []string
		for offset := range r.ends()[0] {
			keys = append(keys, r.env.Keys.Name(r.Log(orders0).Record(offset).Key))
		}
		r.want(name, strings.Join(keys, ","), c.keys)
	}
}

func TestARunningStepSeesAddedPartitions(t *testing.T) {
	r := newRig(t, 2, spec.Scenario{})
	r.do(spec.Produce{Topic: "orders", Rate: 1, Partition: spec.RoundRobin})
	r.wait(4 * time.Second)
	r.do(spec.AddPartitions{Topic: "orders", To: 3})
	r.wait(3 * time.Second)
	r.want("ends", r.ends(), "[3 3 1]")
}

func TestStepsEndByNameOrTopic(t *testing.T) {
	r := newRig(t, 3, spec.Scenario{})
	r.do(spec.Produce{Topic: "orders", Name: "web", Rate: 1}, spec.Produce{Topic: "orders", Rate: 1, Partition: 2})
	r.wait(2 * time.Second)
	r.do(spec.Produce{Topic: "orders", Name: "web", Rate: 1, Partition: 1})
	r.wait(3 * time.Second)
	r.do(spec.StopProducing{Name: "web"})
	r.wait(time.Second)
	r.do(spec.StopProducing{Name: "orders"})
	r.wait(time.Minute)
	r.want("ends", r.ends(), "[2 3 6]")
}

func TestEachRecordTakesAnEventID(t *testing.T) {
	r := newRig(t, 1, spec.Scenario{})
	r.do(spec.Produce{Topic: "orders", Count: 5}, spec.Produce{Topic: "orders", Count: 1})
	r.want("ids between the steps", r.events[2].ID-r.events[1].ID-1, 5)
}
