package engine

import (
	"context"
	"fmt"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
	"github.com/kafkasim/kafkasim/internal/text/wording"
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
			id, sim.Span(r.now), id.TopicPartition, wording.Count(l.End(), "record"))
	}
	again := r.replay(Options{})
	again.ledger.Watch(id)
	if err := again.catchUp(ctx, r); err != nil {
		return view.Explanation{}, err
	}
	return adviseOnce(again.ledger.Life(group)), nil
}
