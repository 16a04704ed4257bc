package app_test

import (
	"math"
	"os"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

// finishTime plays a workload, and returns the seconds from its first record to its last one's end.
func finishTime(t *testing.T, name string, records int64, set ...string) float64 {
	t.Helper()
	text, err := os.ReadFile("../../../scenarios/workloads/" + name + ".yaml")
	if err != nil {
		t.Fatal(err)
	}
	totals := play(t, string(text), set...).Group("app").Totals
	if totals.Processed != records || totals.Duplicates != 0 {
		t.Fatalf("%d processed and %d repeated, want %d and 0", totals.Processed, totals.Duplicates, records)
	}
	return (totals.LastProcessed - 10*time.Second).Seconds()
}

var (
	waitingWork = []string{"process.time=1006ms"}
	cpuWork     = []string{"process.time=1.3s", "process.cores=8"}
)

// The figures are from the README of the kafka-consumer-algorithms project.
func TestFourModelsOnEvenAndUnevenLoad(t *testing.T) {
	columns := []struct {
		file    string
		records int64
		work    []string
	}{{"even", 10, waitingWork}, {"even", 10, cpuWork}, {"uneven", 20, waitingWork}, {"uneven", 20, cpuWork}}
	for _, row := range []struct {
		model     string
		published [4]float64
	}{
		{"sequential", [4]float64{10.06, 13.14, 20.12, 25.93}},
		{"poll-partitions", [4]float64{5.04, 6.67, 20.13, 25.67}},
		{"partitions", [4]float64{5.53, 7.16, 13.07, 16.59}},
		{"keys", [4]float64{4.52, 5.88, 9.06, 10.87}},
	} {
		for i, c := range columns {
			set := append([]string{"process.model=" + row.model}, c.work...)
			got := finishTime(t, c.file, c.records, set...)
			t.Logf("%s %s %v: %.2f s", row.model, c.file, c.work, got)
			if math.Abs(got-row.published[i]) > 1.1 {
				t.Errorf("%s on %s with %v takes %.2f s, and %.2f s was published", row.model, c.file, c.work, got, row.published[i])
			}
			if !spec.Model(row.model).KeepsPolling() {
				continue
			}
			// Those two consumers of the project poll on a timer, which explains most of the difference.
			timed := finishTime(t, c.file, c.records, append(set, "process.poll-every=500ms")...)
			t.Logf("%s %s %v, on a timer: %.2f s", row.model, c.file, c.work, timed)
			if timed <= got || math.Abs(timed-row.published[i]) > 0.6 {
				t.Errorf("%s on %s with %v takes %.2f s on a timer, and %.2f s was published", row.model, c.file, c.work, timed, row.published[i])
			}
		}
	}
}

func TestOneCoreMakesEveryModelSequential(t *testing.T) {
	for _, model := range models {
		if got := finishTime(t, "even", 10, "process.model="+model, "process.time=1.3s", "process.cores=1"); got < 13 || got > 13.01 {
			t.Errorf("%s takes %.4f s for 13 s of work on one core", model, got)
		}
	}
}

// The experiment is from "In the Land of Flows – Kafka, Part 2: Raising Consumers".
func TestTenThousandRecordsFourWays(t *testing.T) {
	for _, c := range []struct {
		file, model string
		ideal       float64
	}{
		{"ten-thousand-1", "sequential", 200},
		{"ten-thousand-5", "sequential", 40},
		{"ten-thousand-1", "partition-keys", 2},
		{"ten-thousand-5", "partition-keys", 0.4},
	} {
		got := finishTime(t, c.file, 10_000, "process.model="+c.model)
		t.Logf("%s %s: %.3f s", c.model, c.file, got)
		if got < c.ideal || got > c.ideal*1.05+0.3 {
			t.Errorf("%s on %s takes %.3f s, and the ideal is %v s", c.model, c.file, got, c.ideal)
		}
	}
}
