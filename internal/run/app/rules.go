package app

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

// rules picks out the records that are slow or bad. For each of those
// questions the first rule that has an answer gives it.
type rules struct {
	list      []rule
	anyPoison bool
}

type rule struct {
	spec.RecordRule
	key protocol.Key
}

// newRules returns nil if there are none.
func newRules(list []spec.RecordRule, keys *protocol.Keys) *rules {
	if len(list) == 0 {
		return nil
	}
	rs := &rules{}
	for _, r := range list {
		key := protocol.NoKey
		if r.Key != "" {
			key = keys.Intern(r.Key)
		}
		rs.list, rs.anyPoison = append(rs.list, rule{r, key}), rs.anyPoison || r.Poison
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
func (rs *rules) time(record *client.Record) time.Duration {
	for i := range rs.list {
		if r := &rs.list[i]; r.Time > 0 && r.picks(record.RecordID, record.Key) {
			return r.Time
		}
	}
	return 0
}

// failures returns how many attempts at a record fail, or a negative number for all.
func (rs *rules) failures(record *client.Record) int {
	for i := range rs.list {
		if r := &rs.list[i]; r.Fails != 0 && r.picks(record.RecordID, record.Key) {
			return r.Fails
		}
	}
	return 0
}

func (rs *rules) poison(id protocol.RecordID, key protocol.Key) bool {
	for i := range rs.list {
		if r := &rs.list[i]; r.Poison && r.picks(id, key) {
			return true
		}
	}
	return false
}

// fails reports whether this attempt at a record fails, and counts it if so.
func (a *App) fails(record *client.Record) bool {
	most := a.rules.failures(record)
	if most <= 0 {
		return most < 0
	}
	id := groupRecord{a.group, record.RecordID}
	if a.world.failures[id] >= most {
		return false
	}
	a.world.failures[id]++
	return true
}
