package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/internal/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/spec"
	"github.com/kafkasim/kafkasim/internal/spelling"
	"github.com/kafkasim/kafkasim/internal/trace"
	"github.com/kafkasim/kafkasim/internal/view"
)

// WhyEvent explains an event by its chain of causes.
func (r *Run) WhyEvent(ctx context.Context, id sim.EventID) (view.Explanation, error) {
	if id < 1 || int64(id) > r.trace.Issued() {
		return view.Explanation{}, fmt.Errorf("there is no event %d: by %s the ids run from 1 to %d", id, sim.Span(r.now), r.trace.Issued())
	}
	// Making an event of every record is slow, so that comes second.
	for _, records := range []bool{false, true} {
		c, err := r.recall(ctx, records, func(e *trace.Event) bool { return e.ID == id })
		if err != nil {
			return view.Explanation{}, err
		}
		if len(c.events) > 0 {
			return c.explain(r.answer(c)), nil
		}
	}
	return view.Explanation{}, fmt.Errorf("there is no event %d", id)
}

// WhyConsumer says what a consumer is doing, and how it came to that.
func (r *Run) WhyConsumer(ctx context.Context, name string) (view.Explanation, error) {
	c := r.consumers[name]
	if c == nil {
		return view.Explanation{}, fmt.Errorf("there is no consumer %s at %s", spelling.Quote(name), sim.Span(r.now))
	}
	g := r.Group(c.group.name)
	found, err := r.recall(ctx, false, func(e *trace.Event) bool {
		return e.Consumer == name && e.Kind.Level() >= trace.Story && e.Kind != trace.Ignored && e.Kind != trace.OffsetReset &&
			(c.process == nil || e.ID >= c.process.Client().Started)
	})
	return found.explain(consumerStatus(&g, g.Consumer(name))), err
}

// WhyGroup says where a group stands, and what last changed its state.
func (r *Run) WhyGroup(ctx context.Context, name string) (view.Explanation, error) {
	g := r.Group(name)
	found, err := r.recall(ctx, false, func(e *trace.Event) bool {
		return e.Group == g.ID && (e.Kind == trace.GroupState || e.Kind == trace.GroupDeleted)
	})
	return found.explain(fmt.Sprintf("%s: %s.%s", name, g.Standing(), waiting(&g, ""))), err
}

// WhyPartition says who reads a partition for a group, and how it came to that.
func (r *Run) WhyPartition(ctx context.Context, group string, tp protocol.TopicPartition) (view.Explanation, error) {
	g := r.Group(group)
	p := g.Partition(tp)
	if p == nil {
		return view.Explanation{}, fmt.Errorf("%s does not read %s at %s", group, tp, sim.Span(r.now))
	}
	// If the owner is in trouble, that trouble is the answer.
	owner := g.Consumer(p.Owner)
	troubled := owner != nil && trouble(owner) != ""
	earlier := predecessor(&g, p)
	found, err := r.recall(ctx, false, func(e *trace.Event) bool {
		if earlier != nil {
			return e.ID == earlier.Blame()
		}
		if troubled {
			return e.Consumer == p.Owner && e.Kind.Level() >= trace.Story && e.Kind != trace.Ignored
		}
		handover := e.Kind == trace.Assigned || e.Kind == trace.Revoked || e.Kind == trace.Lost
		return e.Group == group && handover && mentions(e, tp) && (p.Reader == "" || e.Consumer == p.Reader)
	})
	return found.explain(partitionStatus(&g, p)), err
}

// WhyRecord tells one record's life, for one group.
func (r *Run) WhyRecord(ctx context.Context, group string, id protocol.RecordID) (view.Explanation, error) {
	switch l := r.cluster.Log(id.TopicPartition); {
	case r.groupsBy[group] == nil:
		return view.Explanation{}, fmt.Errorf("there is no group %s at %s", spelling.Quote(group), sim.Span(r.now))
	case l == nil:
		return view.Explanation{}, fmt.Errorf("there is no partition %s at %s", id.TopicPartition, sim.Span(r.now))
	case id.Offset < 0 || id.Offset >= l.End():
		return view.Explanation{}, fmt.Errorf("there is no record %s: by %s, %s has had %s",
			id, sim.Span(r.now), id.TopicPartition, trace.N(l.End(), "record"))
	}
	again := r.replay(Options{})
	again.ledger.Watch(id)
	if err := again.catchUp(ctx, r); err != nil {
		return view.Explanation{}, err
	}
	return adviseOnce(again.ledger.Life(group)), nil
}

// The lengths at which a chain loses its small links, and at which it is cut.
const (
	shortChain   = 8
	longestChain = 12
)

// shortened leaves out links that only connect others, and then the middle.
func (c chain) shortened() chain {
	if len(c.events) <= shortChain {
		return c
	}
	first, last := c.events[0], c.events[len(c.events)-1]
	c.events = slices.DeleteFunc(slices.Clone(c.events), func(e *trace.Event) bool {
		small := e.Kind.Level() == trace.Detail || e.Kind == trace.GroupState && e.State == protocol.Stable
		return small && e.Setting.Name == "" && e != first && e != last
	})
	if excess := len(c.events) - longestChain; excess > 0 {
		c.events, c.gap = slices.Delete(c.events, 1, 1+excess), c.gap+excess
	}
	return c
}

func (c chain) explain(answer string) view.Explanation {
	c = c.shortened()
	x := view.Explanation{Answer: answer}
	for i, e := range c.events {
		if i == 1 && c.gap > 0 {
			x.Lines = append(x.Lines, view.Reason{At: c.events[0].At, Text: fmt.Sprintf("(then %s, not shown)", trace.N(c.gap, "more event"))})
		}
		x.Lines = append(x.Lines, view.Reason{At: e.At, Event: e.ID, Text: e.Text.String(), Setting: e.Setting.String(), Advice: e.Advice.String()})
	}
	return adviseOnce(x)
}

// adviseOnce gives a setting's advice where it first comes up.
func adviseOnce(x view.Explanation) view.Explanation {
	advised := map[string]bool{}
	for i := range x.Lines {
		l := &x.Lines[i]
		topic := cmp.Or(l.Setting, l.Advice)
		if advised[topic] {
			l.Setting, l.Advice = "", ""
		} else if l.Advice != "" {
			advised[topic] = true
		}
	}
	return x
}

// answer gives an event and its origin. That is the first of its chain, unless
// this merely started a consumer whose trouble came later.
func (r *Run) answer(c chain) string {
	origin, last := c.events[0], c.events[len(c.events)-1]
	step, isStep := r.Step(origin.ID)
	switch {
	case origin == last && isStep:
		return sentence(last) + " This is a step of the scenario."
	case origin == last:
		return sentence(last) + " The broker does this by itself."
	}
	if _, starts := step.Action.(spec.Start); starts {
		if i := slices.IndexFunc(c.events, func(e *trace.Event) bool { return e.Advice.String() != "" }); i >= 0 && c.events[i] != last {
			origin = c.events[i]
		}
	}
	return fmt.Sprintf("%s It goes back to %s: %s", sentence(last), sim.Span(origin.At), sentence(origin))
}

func sentence(e *trace.Event) string {
	text := e.Text.String()
	if strings.HasSuffix(text, ".") || strings.HasSuffix(text, "?") || strings.HasSuffix(text, "!") {
		return text
	}
	return text + "."
}

// trouble says what keeps a consumer from reading, if anything does.
func trouble(c *view.Consumer) string {
	switch {
	case c.Life == view.NotStarted:
		return "has not been started"
	case c.Life == view.Failed:
		return "has exited after an error"
	case !c.Life.Alive():
		return "has " + string(c.Life)
	case c.Life == view.Frozen:
		return fmt.Sprintf("is frozen until %s", sim.Span(c.Until))
	case c.CutOff:
		return "is cut off from the brokers"
	case c.Client.State == view.Evicted:
		return "went too long without polling, and is out of the group until it polls again"
	case c.App.Activity == view.Stalled:
		return fmt.Sprintf("is stalled until %s", sim.Span(c.App.StalledUntil))
	case c.Life == view.Closing:
		return "is closing"
	}
	return ""
}

func consumerStatus(g *view.Group, c *view.Consumer) string {
	held := c.Client.Held()
	var text string
	switch {
	case trouble(c) != "":
		text = fmt.Sprintf("%s %s.%s", c.Name, trouble(c), lingering(g, c))
	case c.Client.State == view.Standalone:
		return fmt.Sprintf("%s reads %s. It took them with assign(), so it is not a member of a group.", c.Name, trace.Partitions(held))
	case len(held) > 0:
		text = fmt.Sprintf("%s reads %s.", c.Name, trace.Partitions(held))
	case c.Client.State == view.InGroup && g.Coordination.State == protocol.Stable:
		text = fmt.Sprintf("%s is idle: %s gave it nothing when it shared %s among %s.", c.Name,
			cmp.Or(g.Coordination.Assignor, "the assignor"), trace.N(len(g.Partitions), "partition"), trace.N(len(g.Coordination.Members), "member"))
	default:
		text = fmt.Sprintf("%s has no partitions just now.", c.Name)
	}
	if !c.Life.Alive() && c.Until != sim.Never {
		text += fmt.Sprintf(" It is due to start again at %s.", sim.Span(c.Until))
	}
	return text + waiting(g, c.Name)
}

// lingering says how long the coordinator will go on counting a silent consumer.
func lingering(g *view.Group, c *view.Consumer) string {
	m := c.Member
	if m == nil || m.SessionEnds == sim.Never || c.Life.Alive() && c.Life != view.Frozen && !c.CutOff {
		return ""
	}
	setting := "session.timeout.ms"
	if m.Protocol == protocol.ConsumerProtocol {
		setting = "group.consumer.session.timeout.ms"
	}
	return fmt.Sprintf(" Unless it is heard from, %s stays a member of %s until %s (%s=%d).",
		c.Name, g.Name, sim.Span(m.SessionEnds), setting, m.SessionTimeout.Milliseconds())
}

// waiting says what a rebalance in progress is waiting for. The reader
// already knows what is wrong with the consumer called told.
func waiting(g *view.Group, told string) string {
	waits := g.Coordination.Waits
	if len(waits) == 0 {
		return ""
	}
	w := waits[0]
	text := " The group is waiting for " + string(w.For)
	if w.For == view.NextHeartbeat {
		text = fmt.Sprintf(" The group is waiting for the next heartbeat of %s", w.Consumer)
	} else if c := g.Consumer(w.Consumer); c != nil && c.Member != nil && w.Client != nil && w.Client.Started < c.Member.Client.Started {
		text = fmt.Sprintf(" The group is waiting for the earlier process of %s to %s", w.Consumer, w.For)
	} else if w.Consumer != "" {
		text = fmt.Sprintf(" The group is waiting for %s to %s", w.Consumer, w.For)
	}
	if w.Until != sim.Never {
		text += fmt.Sprintf(", until %s at the latest (%s)", sim.Span(w.Until), w.Setting)
	}
	if len(waits) > 1 {
		text += ", and for " + trace.N(len(waits)-1, "other").String()
	}
	if c := g.Consumer(w.Consumer); c != nil && c.Name != told && trouble(c) != "" {
		text += fmt.Sprintf(". %s %s", c.Name, trouble(c))
	}
	return text + "."
}

func partitionStatus(g *view.Group, p *view.Partition) string {
	var text string
	switch owner := g.Consumer(p.Owner); {
	case predecessor(g, p) != nil:
		text = fmt.Sprintf("%s still belongs to the process that %s had before its restart, until that one's session ends.", p.TopicPartition, p.Owner)
	case owner != nil && trouble(owner) != "":
		text = fmt.Sprintf("%s belongs to %s, which %s.%s", p.TopicPartition, p.Owner, trouble(owner), lingering(g, owner))
	case p.Reader != "" && p.Paused:
		text = fmt.Sprintf("%s holds %s, but has paused it.", p.Reader, p.TopicPartition)
	case p.Reader != "" && (p.Reader == p.Owner || g.Consumer(p.Reader).Client.State == view.Standalone):
		text = fmt.Sprintf("%s reads %s.", p.Reader, p.TopicPartition)
	case p.Reader != "":
		text = fmt.Sprintf("%s believes that it holds %s, but the coordinator has given it to %s.", p.Reader, p.TopicPartition, cmp.Or(p.Owner, "nobody"))
	case p.Owner != "":
		text = fmt.Sprintf("Nobody reads %s just now, though the coordinator has it down for %s.", p.TopicPartition, p.Owner)
	case len(g.Coordination.Members) == 0:
		text = fmt.Sprintf("Nobody reads %s: %s has no members.", p.TopicPartition, g.Name)
	default:
		text = fmt.Sprintf("Nobody reads %s: it has not been assigned.", p.TopicPartition)
	}
	if p.Leader == protocol.NoBroker {
		text += " No broker leads it."
	}
	text += waiting(g, p.Owner)
	if lag, known := p.Lag(); known {
		text += fmt.Sprintf(" The lag is %s: the log ends at %d and %d is committed.", view.Number(lag), p.End, p.Committed)
	} else {
		text += fmt.Sprintf(" The log ends at %d, and nothing is committed.", p.End)
	}
	return text
}

// predecessor returns a partition's owner if that is an earlier process of a
// consumer that has joined again since.
func predecessor(g *view.Group, p *view.Partition) *protocol.Client {
	if c := g.Consumer(p.Owner); c != nil && c.Member != nil {
		for _, m := range g.Coordination.Members {
			if m.ID != c.Member.ID && slices.Contains(m.Assigned, p.TopicPartition) {
				return m.Client
			}
		}
	}
	return nil
}
