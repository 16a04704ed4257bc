package app

import (
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

// rules picks out the records that are slow or bad. For each of those
// questions the first rule that has an answer gives it.
type rules []rule

type rule struct {
	spec.RecordRule
	key protocol.Key
}

func newRules(list []spec.RecordRule, keys *protocol.Keys) rules {
	var rs rules
	for _, r := range list {
		key := protocol.NoKey
		if r.Key != "" {
			key = keys.Intern(r.Key)
		}
		rs = append(rs, rule{r, key})
	}
	return rs
}

func (r *rule) picks(id protocol.RecordID, key protocol.Key) bool {
	switch {
	case r.Record != nil:
		return *r.Record == id
	case r.Every > 0:
		return (id.Offset+1)%r.Every == 0
	}
	return key != protocol.NoKey && key == r.key
}

// time returns zero for a record that takes the usual time.
func (rs rules) time(record *client.Record) time.Duration {
	for i := range rs {
		if r := &rs[i]; r.Time > 0 && r.picks(record.RecordID, record.Key) {
			return r.Time
		}
	}
	return 0
}

// failures returns how many attempts at a record fail, or a negative number for all.
func (rs rules) failures(record *client.Record) int {
	for i := range rs {
		if r := &rs[i]; r.Fails != 0 && r.picks(record.RecordID, record.Key) {
			return r.Fails
		}
	}
	return 0
}

// poison returns the test for a record that cannot be deserialized, or nil if there is none.
func (rs rules) poison() func(protocol.RecordID, protocol.Key) bool {
	poisons := slices.DeleteFunc(slices.Clone(rs), func(r rule) bool { return !r.Poison })
	if len(poisons) == 0 {
		return nil
	}
	return func(id protocol.RecordID, key protocol.Key) bool {
		return slices.ContainsFunc(poisons, func(r rule) bool { return r.picks(id, key) })
	}
}
