package check

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
)

func (p *process) isKafkaJS() bool { return p.config.Client == config.KafkaJS }

func kafkaJSLongFetch(_ *checker, p *process) *Finding {
	if !p.isKafkaJS() || p.config.FetchMaxWait < p.config.SessionTimeout {
		return nil
	}
	return finding("Keep maxWaitTimeInMs well below sessionTimeout.",
		"heartbeats wait for the fetch in flight, and maxWaitTimeInMs (%s) is not below sessionTimeout (%s), so the member is evicted whenever its topics are quiet",
		sim.Span(p.config.FetchMaxWait), sim.Span(p.config.SessionTimeout))
}

func kafkaJSRareHandlerBeats(_ *checker, p *process) *Finding {
	if p.does.HeartbeatEvery == 0 || p.does.HeartbeatEvery < p.config.SessionTimeout {
		return nil
	}
	return finding("Call heartbeat() about as often as heartbeatInterval.",
		"heartbeat-every (%s) is not below sessionTimeout (%s), so it cannot keep a long message's session alive",
		sim.Span(p.does.HeartbeatEvery), sim.Span(p.config.SessionTimeout))
}

func kafkaJSUncaught(_ *checker, p *process) *Finding {
	const fix = "Catch the error in the handler, with on-error: dead-letter."
	has := func(bad func(spec.RecordRule) bool) bool { return slices.ContainsFunc(p.does.Records, bad) }
	switch {
	case !p.isKafkaJS() || p.does.OnError != spec.OnErrorCrash || p.does.RestartAfter > 0:
	case has(func(r spec.RecordRule) bool { return r.Poison }):
		return finding(fix, "a message that cannot be parsed throws a SyntaxError, which KafkaJS does not retry, so each consumer that gets it stops for good")
	case has(func(r spec.RecordRule) bool { return r.Fails < 0 }) && config.KafkaJSOptionsOf(p.config).Restart:
		return finding(fix, "a message that always throws uses up the retries, so the consumer leaves the group, restarts and meets it again, for ever")
	}
	return nil
}

func kafkaJSTopicsDiffer(c *checker, g *group) *Finding {
	if len(g.members) < 2 || slices.ContainsFunc(g.members, func(p *process) bool { return !p.isKafkaJS() }) {
		return nil
	}
	topicsOf := func(p *process) []string { return slices.Sorted(slices.Values(c.topics(p.subscription))) }
	first := topicsOf(g.members[0])
	for _, p := range g.members[1:] {
		if !slices.Equal(first, topicsOf(p)) {
			return finding("Subscribe all to the same topics, or give each topic its own groupId.",
				"%s and %s subscribe to different topics, but KafkaJS deals only the leader's, and to every member, so some partitions are never read", g.members[0].Name, p.Name)
		}
	}
	return nil
}
