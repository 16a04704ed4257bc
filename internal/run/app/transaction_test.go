package app_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// The second batch of ten runs from about 4.2 s to 5.2 s.
func TestWhichExceptionATransactionMeets(t *testing.T) {
	const shared, short = "transactional-id: shared", "transaction-timeout: 5s"
	for _, c := range []struct {
		name, process string
		steps         []string
		// errors lists a's exceptions, each with its time in whole seconds.
		errors, reason string
		life           view.Life
	}{
		{"a timeout, and then a write", short, []string{"at: 4.45s, stall: {consumer: a, for: 20s}"},
			"InvalidProducerEpochException@24", "taking too long", view.Running},
		{"a timeout, and then the offsets", short, []string{"at: 5.05s, stall: {consumer: a, for: 20s}"},
			"ProducerFencedException@25", "taking too long", view.Failed},
		{"a newer producer, and then a write", shared, []string{"at: 4.45s, start: b"},
			"InvalidProducerEpochException@4", "a newer producer", view.Running},
		{"a newer producer, and then the offsets", shared, []string{"at: 5.05s, stall: {consumer: a, for: 2s}", "at: 5.5s, start: b"},
			"ProducerFencedException@7", "a newer producer", view.Failed},
		{"a timeout while the first offsets look for their coordinator", short, []string{"at: 3.45s, disconnect: {consumer: a, for: 9s}"},
			"InvalidProducerEpochException@12", "taking too long", view.Running},
		{"too long a timeout", "transaction-timeout: 20m", nil,
			"KafkaException@0", "transaction.max.timeout.ms", view.Failed},
		{"no answer for a minute", "", []string{"at: 4.45s, disconnect: {consumer: a, for: 80s}"},
			"TimeoutException@65 CommitFailedException@85", "sendOffsetsToTransaction()", view.Running},
		{"no answer for good", "", []string{"at: 4.45s, disconnect: a"},
			"TimeoutException@65 TimeoutException@125", "initTransactions()", view.Failed},
	} {
		t.Run(c.name, func(t *testing.T) {
			steps := append([]string{thirty, startA}, c.steps...)
			scenario := oneTopic(1, "max.poll.records: 10", "time: 100ms, output: out, commit: transaction, "+c.process, steps...)
			p := play(t, strings.Replace(scenario, "duration: 2m", "duration: 4m", 1))
			var errors []string
			var reason string
			for _, e := range p.all(trace.Error) {
				if e.Consumer == "a" {
					errors = append(errors, fmt.Sprintf("%s@%d", e.Error, e.At/time.Second))
					reason += e.Text.String()
				}
			}
			if got := strings.Join(errors, " "); got != c.errors || !strings.Contains(reason, c.reason) {
				t.Errorf("a got %s (%s), want %s (%s)", got, reason, c.errors, c.reason)
			}
			if got := p.Group("g").Consumers[0].Life; got != c.life {
				t.Errorf("a is %s, want %s", got, c.life)
			}
			p.want("g", "duplicate_effects=0", "lost=0")
		})
	}
}

// The record that ends a batch is still waiting to be sent when the offsets are refused.
func TestRefusedOffsetsTakeTheLastResultWithThem(t *testing.T) {
	scenario := pipeline(oneTopic(1, "max.poll.records: 10", "time: 100ms, output: out, commit: transaction", thirty, startA, "at: 4.45s, freeze: {consumer: a, for: 22s}"))
	p := play(t, scenario, "isolation.level=read_uncommitted")
	p.want("g", "processed=40")
	p.want("next", "processed=39")
}
