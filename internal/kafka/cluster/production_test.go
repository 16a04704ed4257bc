package cluster

import (
	"strings"
	"testing"
	"time"
)

func TestWhenRecordsAreProduced(t *testing.T) {
	const s = time.Second
	for name, c := range map[string]struct {
		step  Production
		times string
	}{
		"count alone":        {Production{Count: 3}, "[0s 0s 0s]"},
		"rate and count":     {Production{Rate: 4, Count: 3}, "[0s 250ms 500ms]"},
		"rate until the end": {Production{Rate: 0.25}, "[0s 4s 8s]"},
		"rate for a while":   {Production{Rate: 1, For: 3 * s}, "[0s 1s 2s]"},
		"bursts":             {Production{Count: 2, Every: 6 * s}, "[0s 0s 6s 6s]"},
		"paced bursts":       {Production{Count: 2, Rate: 1, Every: 6 * s}, "[0s 1s 6s 7s]"},
		"ramp up and stay":   {Production{RampTo: 4, RampOver: 2 * s, Count: 6}, "[0s 1s 1.414s 1.732s 2s 2.25s]"},
		"ramp down to zero":  {Production{Rate: 4, RampOver: 2 * s}, "[0s 268ms 586ms 1s 2s]"},
		"a tiny rate":        {Production{Rate: 1e-300}, "[0s]"},
	} {
		r := newRig(t, 1, setup{})
		c.step.Topic = "orders"
		r.Produce(c.step, r.step())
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
		step Production
		keys string
	}{
		"numbered":     {Production{Keys: 2, Count: 3}, "key-0,key-1,key-0"},
		"named":        {Production{NamedKeys: []string{"x", "y"}, Count: 3}, "x,y,x"},
		"hot":          {Production{NamedKeys: []string{"x", "y", "z"}, Hot: 0.5, Count: 6}, "x,y,x,z,x,y"},
		"hot and only": {Production{Keys: 1, Hot: 0.5, Count: 2}, "key-0,key-0"},
		"none":         {Production{Count: 2}, ","},
	} {
		r := newRig(t, 1, setup{})
		c.step.Topic = "orders"
		r.Produce(c.step, r.step())
		var keys []string
		for offset := range r.ends()[0] {
			keys = append(keys, r.env.Keys.Name(r.Log(orders0).Record(offset).Key))
		}
		r.want(name, strings.Join(keys, ","), c.keys)
	}
}

func TestARunningStepSeesAddedPartitions(t *testing.T) {
	r := newRig(t, 2, setup{})
	r.Produce(Production{Topic: "orders", Rate: 1, Partition: RoundRobin}, r.step())
	r.wait(4 * time.Second)
	r.AddPartitions("orders", 3, r.step())
	r.wait(3 * time.Second)
	r.want("ends", r.ends(), "[3 3 1]")
}

func TestStepsEndByNameOrTopic(t *testing.T) {
	r := newRig(t, 3, setup{})
	r.Produce(Production{Topic: "orders", Name: "web", Rate: 1}, r.step())
	r.Produce(Production{Topic: "orders", Rate: 1, Partition: 2}, r.step())
	r.wait(2 * time.Second)
	r.Produce(Production{Topic: "orders", Name: "web", Rate: 1, Partition: 1}, r.step())
	r.wait(3 * time.Second)
	r.StopProducing("web", r.step())
	r.wait(time.Second)
	r.StopProducing("orders", r.step())
	r.wait(time.Minute)
	r.want("ends", r.ends(), "[2 3 6]")
}

func TestEachRecordTakesAnEventID(t *testing.T) {
	r := newRig(t, 1, setup{})
	r.Produce(Production{Topic: "orders", Count: 5}, r.step())
	r.Produce(Production{Topic: "orders", Count: 1}, r.step())
	r.want("ids between the steps", r.events[2].ID-r.events[1].ID-1, 5)
}
