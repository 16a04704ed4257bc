package player

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/internal/verify"
	"github.com/kafkasim/kafkasim/lab/internal/job"
)

// counter is a task that wants a fixed number of runs.
type counter struct{ wanted, runs int }

func (*counter) Name() string             { return "counter" }
func (*counter) Scenario() *spec.Scenario { return nil }
func (c *counter) Wanted() int            { return c.wanted - c.runs }

func (c *counter) Add(context.Context, verify.Run) error {
	c.runs++
	return nil
}

func TestThePoolIsKeptFullAndNoFuller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tasks := []*counter{{wanted: 5}, {wanted: 0}, {wanted: 1}, {wanted: 3}}
		var turns []*turn
		for _, task := range tasks {
			turns = append(turns, &turn{Task: task})
		}
		start := time.Now()
		err := keepPlaying(t.Context(), turns, 3, 0, func(ctx context.Context, next *turn) error {
			time.Sleep(time.Minute)
			return next.report(ctx, Options{}, verify.Run{}, 0, nil)
		})
		if err != nil || time.Since(start) != 3*time.Minute {
			t.Errorf("nine plays, three at once, took %v (%v)", time.Since(start), err)
		}
		for _, task := range tasks {
			if task.runs != task.wanted {
				t.Errorf("a task that wanted %d runs got %d", task.wanted, task.runs)
			}
		}
	})
}

func TestDelayedRunsAreLeftOutAndPlayedAgain(t *testing.T) {
	for delayed, want := range map[int64]int{2: 1, 100: 0} {
		task := &counter{wanted: 1}
		var said strings.Builder
		var plays atomic.Int64
		err := keepPlaying(t.Context(), []*turn{{Task: task}}, 4, 0, func(ctx context.Context, next *turn) error {
			delay := time.Second
			if plays.Add(1) <= delayed {
				delay++
			}
			return next.report(ctx, Options{MaxDelay: time.Second, Progress: &said}, verify.Run{}, delay, nil)
		})
		if err != nil || task.runs != want || strings.Count(said.String(), "left out") != min(int(delayed), mostLosses) {
			t.Errorf("with %d delayed, %d runs were kept (%v):\n%s", delayed, task.runs, err, &said)
		}
	}
}

func TestTheEndOfTheRecorderEndsEveryPlay(t *testing.T) {
	r := newRecorder(&strings.Builder{})
	close(r.ended)
	err := keepPlaying(t.Context(), []*turn{{Task: &counter{wanted: 1000}}}, 2, 0, func(ctx context.Context, next *turn) error {
		return next.report(ctx, Options{}, verify.Run{}, 0, r.prepare("x", &job.Job{}))
	})
	if !errors.Is(err, errRecorderEnded) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyLikeScenariosShareBrokers(t *testing.T) {
	key := func(text string) string {
		s, _, err := specfile.Parse("x", []byte("duration: 9s\nbrokers: 2\n"+text), specfile.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return clusterKey(s)
	}
	if key("topics: {a: 1}") != key("topics: {b: 2}") {
		t.Error("topics keep scenarios apart")
	}
	seen := map[string]bool{}
	for _, text := range []string{
		"", "broker: {group.max.size: 2}", "steps: [{at: 1s, stop-broker: 1}]", "steps: [{at: 1s, crash-broker: 1}]", "steps: [{at: 2s, stop-broker: 1}]",
	} {
		if seen[key(text)] {
			t.Errorf("%s shares brokers with another", text)
		}
		seen[key(text)] = true
	}
}

func TestTheWarmUpCanBePlayed(t *testing.T) {
	s, _, err := specfile.Parse("warm-up.yaml", warmUp, specfile.Options{})
	if err == nil {
		_, err = job.New(t.Context(), s, job.Place{})
	}
	if err != nil {
		t.Error(err)
	}
}
