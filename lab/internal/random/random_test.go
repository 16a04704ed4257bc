package random

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/lab/internal/job"
)

func TestScenariosAreRepeatablePlayableAndBroad(t *testing.T) {
	var all []byte
	for seed := range uint64(200) {
		text := Scenario("java", seed)
		if !bytes.Equal(text, Scenario("java", seed)) {
			t.Fatalf("seed %d gives two scenarios", seed)
		}
		s, _, err := specfile.Parse(fmt.Sprint(seed), text, specfile.Options{})
		if err == nil {
			_, err = job.New(t.Context(), s, job.Place{})
		}
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		all = append(all, text...)
	}
	for _, want := range []string{
		"(classic)", "(consumer)", "(mixed)", "[range", "[roundrobin", "[sticky", "[cooperative-sticky", "group.instance.id", "pattern:",
		"commit: transaction", "commit: async", "commit: completed", "poison", "restart-after", "read_committed",
		"crash:", "freeze:", "stall:", "disconnect:", "delay:", "subscribe:", "seek:", "configure:", "roll:",
		"add-partitions:", "create-topic:", "delete-records:", "reset-offsets:", "delete-group:", "remove-member:",
	} {
		if !bytes.Contains(all, []byte(want)) {
			t.Errorf("no scenario has %s", want)
		}
	}
}

func TestEveryClientHasPlayableScenarios(t *testing.T) {
	for _, client := range Clients() {
		for seed := range uint64(50) {
			text := Scenario(client, seed)
			s, _, err := specfile.Parse(fmt.Sprint(seed), text, specfile.Options{})
			if err == nil {
				_, err = job.New(t.Context(), s, job.Place{})
			}
			if err != nil || s.Groups[0].Library().Name != client {
				t.Fatalf("%s: %v\n%s", client, err, text)
			}
		}
	}
}
