package verify

import (
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

func TestRunsThatMatchShareAnOutcome(t *testing.T) {
	run := func(late time.Duration, duplicates float64) Run {
		return Run{
			Events: []trace.Event{
				{At: time.Second + late, Kind: trace.Assigned, Consumer: "a", Generation: 1},
				{At: 2 * time.Second, Kind: trace.Processed, Group: "g"},
				{At: 5*time.Second + late, Kind: trace.Processed, Group: "g"},
			},
			Totals: map[string]map[string]float64{"g": {"duplicates": duplicates}},
		}
	}
	r := Recording{Kafka: "4.3.1", Protocol: "classic"}
	r.Add(run(0, 1))
	r.Add(run(0, 20))
	r.Add(run(40*time.Millisecond, 22))
	const want = `{"kafka": "4.3.1", "protocol": "classic", "outcomes": [
  {"runs": 2, "totals": {"g":{"duplicates":[20,22]}}, "longest_pause_ms": {"g":[3000,3040]}, "timelines": {
    "consumer a": [
      {"t":[1000,1040],"event":"assigned","partitions":[],"generation":1}]}},
  {"runs": 1, "totals": {"g":{"duplicates":[1,1]}}, "longest_pause_ms": {"g":[3000,3000]}, "timelines": {
    "consumer a": [
      {"t":[1000,1000],"event":"assigned","partitions":[],"generation":1}]}}
]}
`
	if got := string(r.Encode()); got != want {
		t.Fatalf("got %s", got)
	}
	read, err := parseRecording([]byte(want))
	if err != nil || string(read.Encode()) != want {
		t.Errorf("it reads back as %s (%v)", read.Encode(), err)
	}
}
