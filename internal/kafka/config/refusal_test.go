package config

import (
	"slices"
	"testing"
)

func TestWhatTheConstructorThrows(t *testing.T) {
	for _, c := range []struct {
		given Properties
		want  string
	}{
		{Properties{}, ""},
		{Properties{"share.acknowledgement.mode": "implicit"}, "ConfigException: share.acknowledgement.mode cannot be set when group.protocol is classic"},
		{Properties{"group.protocol": "consumer", "session.timeout.ms": "45000", "share.acquire.mode": "record_limit"},
			"ConfigException: session.timeout.ms and share.acquire.mode cannot be set when group.protocol is consumer"},
		{Properties{GroupID: "", AutoCommit: "true", "group.remote.assignor": "range"},
			"InvalidConfigurationException: enable.auto.commit is true, but there is no group.id to commit under"},
		{Properties{"heartbeat.interval.ms": "45000"}, "IllegalArgumentException: heartbeat.interval.ms must be less than session.timeout.ms (45000)"},
		{Properties{"heartbeat.interval.ms": "45000", GroupID: ""}, ""},
	} {
		got := ""
		if r := Java.NewConsumer(c.given, "a", "g").Refusal(); r != nil {
			got = string(r.Exception) + ": " + r.Reason
		}
		if got != c.want {
			t.Errorf("%v gives %q", c.given, got)
		}
	}
}

func TestOnlyPropertiesThatAreNotSimulatedAreCheckedApart(t *testing.T) {
	for table, lists := range checks {
		for _, s := range slices.Concat(lists...) {
			if _, simulated := table.Lookup(s.Name); simulated || !table.Unmodelled(s.Name) {
				t.Errorf("%s is not among the %s names that are passed over", s.Name, table.Noun)
			}
		}
	}
}
