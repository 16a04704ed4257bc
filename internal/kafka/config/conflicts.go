package config

import "fmt"

// Conflict is a combination of properties that a broker refuses.
type Conflict struct {
	// Names holds the properties involved.
	Names []string
	Text  string
}

// BrokerConflicts returns the reasons why a broker would not start with these
// properties, or would not take these for a group (GroupCoordinatorConfig and
// GroupConfig). Group may be nil.
func BrokerConflicts(broker, group Properties) []Conflict {
	b, g := Values{BrokerTable, broker}, Values{GroupTable, group}
	effective := func(timer string) (string, int64) {
		if name := "consumer." + timer; g.Has(name) {
			return name, g.Int64(name)
		}
		return "group.consumer." + timer, b.Int64("group.consumer." + timer)
	}
	var found []Conflict
	for _, timer := range []string{"session.timeout.ms", "heartbeat.interval.ms", "assignment.interval.ms"} {
		name, value := effective(timer)
		outside := func(bound, side, mend string) {
			found = append(found, Conflict{[]string{name, bound}, fmt.Sprintf(
				"Kafka refuses %s=%d, which is %s %s=%d; %s that under broker too", name, value, side, bound, b.Int64(bound), mend)})
		}
		if least := "group.consumer.min." + timer; value < b.Int64(least) {
			outside(least, "below", "lower")
		}
		if most := "group.consumer.max." + timer; value > b.Int64(most) {
			outside(most, "above", "raise")
		}
	}
	sessionName, session := effective("session.timeout.ms")
	if name, beat := effective("heartbeat.interval.ms"); beat >= session {
		found = append(found, Conflict{[]string{name, sessionName}, fmt.Sprintf(
			"Kafka refuses %s=%d, which is not below %s=%d; lower it", name, beat, sessionName, session)})
	}
	return found
}
