package app_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
)

func TestARecordsLife(t *testing.T) {
	const crash = "at: 4.45s, crash: a"
	for _, c := range []struct {
		process, step string
		offset        int64
		answer, line  string
	}{
		{"commit: after-batch", crash, 2, "was processed once.", "a commits offset 10, which covers it"},
		{"commit: after-batch", crash, 12, "was processed twice, because a crashed before a commit covered it.", "b polls it again"},
		{"commit: after-batch, idempotent: true", crash, 12, "so it took effect once", "b processes it again"},
		{"commit: before-batch", crash, 17, "committed too early, and a crashed before the work was finished", "although it has not been processed"},
		{"commit: off-by-one", crash, 9, "committed the record's own offset", "does not cover it"},
		{"commit: after-batch", "at: 4.45s, freeze: {consumer: a, for: 30s}", 12, "because the coordinator removed a", "CommitFailedException"},
		{"commit: transaction, output: out", "at: 4.45s, stall: {consumer: a, for: 80s}", 12, "because a's transaction was aborted", "InvalidProducerEpochException"},
		{"on-error: skip, records: [{key: key-5, fails: 1}]", startA, 5, "the application gave up on it", "a fails to process t-0@5"},
		{"on-error: pause-retry, records: [{key: key-5, fails: 1}]", startA, 6, "was processed once", "because a sought back"},
		{"commit: auto", "at: 30s, seek: {consumer: a, to: earliest}", 6, "because a sought back to offset 0", "a polls it again"},
		{"commit: auto", "at: 1s, delete-records: {topic: t, before: 9}", 6, "deleted from the log", "is produced with key key-6"},
		{"on-error: retry, records: [{record: t-0@1, fails: always}]", startA, 1, "is waiting: a has it in hand", "lines left out"},
		{"model: keys, commit-metadata: true, records: [{record: t-0@1, time: 20s}]", "at: 9s, crash: a", 2, "was processed once", "b passes over it"},
		{"records: [{record: t-0@1, time: 4m}]", startA, 2, "is waiting: a has it in hand", "a polls it"},
	} {
		p := play(t, oneTopic(1, "max.poll.records: 10", "time: 100ms, "+c.process, thirty, startA, c.step, startLater))
		life, err := p.Why().Record(context.Background(), "g", protocol.RecordID{TopicPartition: protocol.TopicPartition{Topic: "t"}, Offset: c.offset})
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(life.Answer, c.answer) || !slices.ContainsFunc(life.Lines, func(r view.Reason) bool { return strings.Contains(r.Text, c.line) }) {
			t.Errorf("with %s and %s, want %q and %q in\n%v", c.process, c.step, c.answer, c.line, life)
		}
	}
}
