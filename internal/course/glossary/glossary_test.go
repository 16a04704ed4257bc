package glossary

import (
	"slices"
	"strings"
	"testing"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
)

func namesOf(found []Entry) string {
	var names []string
	for _, e := range found {
		names = append(names, e.Name)
	}
	return strings.Join(names, "; ")
}

func TestExplain(t *testing.T) {
	const client = "[2025-03-01 02:14:07,113] INFO [Consumer clientId=consumer-billing-1, groupId=billing] "
	for text, want := range map[string]string{
		"max.poll.records":        "max.poll.records",
		"MAX_POLL_RECORDS":        "max.poll.records",
		"max.poll.records = 500":  "max.poll.records",
		"session.timeout.ms=9000": "session.timeout.ms",

		"spring.kafka.consumer.auto-offset-reset: earliest": "auto.offset.reset",
		"group.consumer.session.timeout.ms=45000":           "group.consumer.session.timeout.ms",
		"bootstrap.servers=example:9092":                    "bootstrap.servers",

		"process.model":         "process.model",
		"Rebalances":            "rebalance",
		"what is consumer lag?": "lag",
		"CommitFailed":          "CommitFailedException",
		"UNKNOWN_MEMBER_ID":     "UnknownMemberIdException",

		"org.apache.kafka.common.errors.FencedInstanceIdException": "FencedInstanceIdException",

		client + "consumer poll timeout has expired. This means the time between subsequent calls to poll() was longer than the configured max.poll.interval.ms": "consumer poll timeout has expired",

		client + "Member m-1 sending LeaveGroup request to coordinator b:9092 due to consumer poll\n  timeout has expired.": "sending LeaveGroup request; consumer poll timeout has expired",

		client + "Attempt to heartbeat with Generation{generationId=3} and group instance id Optional.empty failed due to UNKNOWN_MEMBER_ID, resetting generation": "UnknownMemberIdException",

		client + "Setting offset for partition orders-0 to the committed offset FetchPosition{offset=7}": "Setting offset to the committed offset",

		"Preparing to rebalance group billing in state Stable with old generation 4 (reason: removing member m-1 on heartbeat expiration.).": "Preparing to rebalance group; removing member on heartbeat expiration",

		client + "Fetch position FetchPosition{offset=7} is out of range for partition orders-0, resetting offset": "OffsetOutOfRangeException",

		client + "Something that this group has never said": "",
		"":      "",
		"zebra": "",
	} {
		if got := namesOf(Explain(text)); got != want {
			t.Errorf("Explain(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestEveryEntryIsWholeAndCanBeFound(t *testing.T) {
	for _, e := range Entries() {
		if e.Meaning == "" || len(e.Causes) == 0 || len(e.Lessons) == 0 {
			t.Errorf("%s lacks a meaning, causes or lessons", e.Name)
		}
		// A comma in a YAML flow list cuts a sentence in two.
		for _, cause := range e.Causes {
			if !strings.HasSuffix(cause, ".") {
				t.Errorf("%s: %q is not a whole sentence", e.Name, cause)
			}
		}
		for _, text := range slices.Concat([]string{e.Name}, e.Also, e.Wording) {
			if !slices.ContainsFunc(Explain(text), func(found Entry) bool { return found.Name == e.Name }) {
				t.Errorf("%q does not find %s", text, e.Name)
			}
		}
	}
}

func TestEveryErrorCodeIsExplained(t *testing.T) {
	for code := protocol.None + 1; code <= protocol.StaleMemberEpoch; code++ {
		if got := namesOf(Explain("failed due to " + code.String())); got != string(code.Exception()) {
			t.Errorf("%s is explained as %q", code, got)
		}
	}
}

func FuzzExplain(f *testing.F) {
	f.Add("Converted the İ group to a \xff group")
	f.Add("* * = *")
	f.Fuzz(func(t *testing.T, text string) {
		for _, e := range Explain(text) {
			if e.Meaning == "" {
				t.Errorf("%q gave an empty entry", text)
			}
		}
	})
}
