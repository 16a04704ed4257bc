package verify_test

import (
	"os"
	"testing"

	"github.com/kafkasim/kafkasim/internal/verify"
)

func TestRecordingsMatch(t *testing.T) {
	const dir = "../../scenarios/recordings"
	folder := os.DirFS(dir)
	names := verify.Names(folder)
	if len(names) < 62 {
		t.Fatalf("found only %d recordings", len(names))
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, recording, err := verify.Load(folder, dir, name)
			if err != nil {
				t.Fatal(err)
			}
			result, err := recording.Replay(t.Context(), s)
			if err != nil {
				t.Fatal(err)
			}
			if result.Differences() > 0 {
				t.Errorf("the run differs from Kafka %s:\n%s", recording.Kafka, result)
			}
		})
	}
}
