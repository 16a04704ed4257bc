package group

import (
	"slices"
	"strings"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/javahash"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
)

// roster holds a group's members, with running counts so that a request from
// one of them need not look at the others.
type roster struct {
	byID       map[protocol.MemberID]*member
	byInstance map[string]*member
	// order may hold removed members, and is unsorted after an addition.
	order    []*member
	unsorted bool

	// These count the members that use the classic protocol, list an assignor,
	// name a topic or give a regular expression.
	classic                    int
	assignors, topics, regexes tally
}

// tally counts names, and holds none whose count is zero.
type tally map[string]int

func (t tally) add(n int, names ...string) {
	for _, name := range names {
		t[name] += n
		if t[name] == 0 {
			delete(t, name)
		}
	}
}

func (r *roster) size() int { return len(r.byID) }

func (r *roster) add(m *member) {
	if r.byID == nil {
		r.byID, r.byInstance = map[protocol.MemberID]*member{}, map[string]*member{}
		r.assignors, r.topics, r.regexes = tally{}, tally{}, tally{}
	}
	r.byID[m.id] = m
	if m.instance != "" {
		r.byInstance[m.instance] = m
	}
	m.hash = javahash.String(string(m.id))
	r.order = append(r.order, m)
	r.unsorted = true
	r.count(m.profile, 1)
}

func (r *roster) remove(m *member) {
	m.removed = true
	delete(r.byID, m.id)
	delete(r.byInstance, m.instance)
	r.count(m.profile, -1)
}

// update gives a member a new profile. Its instance id cannot change.
func (r *roster) update(m *member, p *profile) {
	p.instance = m.instance
	r.count(p, 1)
	r.count(m.profile, -1)
	m.profile = p
}

func (r *roster) count(p *profile, n int) {
	if p.usesClassic {
		r.classic += n
	}
	r.assignors.add(n, asSet(p.assignors, strings.Compare)...)
	r.topics.add(n, p.Topics...)
	if p.regex != "" {
		r.regexes.add(n, p.regex)
	}
}

// all lists the members as Kafka's HashMap would. The list is not affected by
// later changes.
func (r *roster) all() []*member {
	if r.unsorted || len(r.order) != r.size() {
		r.order = slices.DeleteFunc(slices.Clone(r.order), func(m *member) bool { return m.removed })
		javahash.Order(r.order, func(m *member) int32 { return m.hash })
		r.unsorted = false
	}
	return r.order
}

// first returns the head of that list, or nil.
func (r *roster) first() *member {
	if r.unsorted {
		r.all()
	}
	for ; len(r.order) > 0; r.order = r.order[1:] {
		if m := r.order[0]; !m.removed {
			return m
		}
	}
	return nil
}

// common reports whether every classic member lists the assignor.
func (r *roster) common(assignor string) bool { return r.assignors[assignor] == r.classic }

// rebalanceTimeout is the largest max.poll.interval.ms among the members.
func (r *roster) rebalanceTimeout() time.Duration {
	var most time.Duration
	for _, m := range r.byID {
		most = max(most, m.rebalanceTimeout)
	}
	return most
}

// elect returns the name that most members choose, or "" if none chooses.
// A tie goes to the first in Java's hash order.
func elect(members []*member, choice func(*member) string) string {
	var names []string
	votes := tally{}
	for _, m := range members {
		if name := choice(m); name != "" {
			votes[name]++
			if votes[name] == 1 {
				names = append(names, name)
			}
		}
	}
	javahash.Order(names, javahash.String)
	winner := ""
	for _, name := range names {
		if votes[name] > votes[winner] {
			winner = name
		}
	}
	return winner
}

// vote picks a classic group's assignor: each member votes for its first among
// those that all of them list.
func (r *roster) vote() string {
	return elect(r.all(), func(m *member) string {
		if i := slices.IndexFunc(m.assignors, r.common); i >= 0 {
			return m.assignors[i]
		}
		return ""
	})
}
