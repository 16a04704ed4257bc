package check

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// springHas reports whether a consumer is Spring's, and has a bad record of some kind.
func springHas(p *process, bad func(spec.RecordRule) bool) bool {
	return p.config.Client == config.Spring && slices.ContainsFunc(p.does.Records, bad)
}

// retriesWholeBatch reports whether a failure sends the whole batch round again, with polls in between.
func retriesWholeBatch(p *process) bool {
	return config.SpringContainerOf(p.config).Batch && p.does.BatchError == spec.WholeBatch
}

// springBackOff looks at one back-off alone, since Spring polls between attempts.
func springBackOff(_ *checker, p *process) *Finding {
	if !springHas(p, func(r spec.RecordRule) bool { return r.Fails != 0 }) || !p.blocks() || retriesWholeBatch(p) {
		return nil
	}
	total := p.does.Time + p.does.Backoff
	if p.does.OnError != spec.OnErrorRetry || p.does.Retries == 0 || total < p.config.MaxPollInterval {
		return nil
	}
	return finding("Shorten backoff, or use on-error: pause-retry, which pauses the container and keeps polling.",
		"an attempt and its back-off take %s + %s = %s with no poll(), but max.poll.interval.ms is %s, so each retry costs the member its place",
		sim.Span(p.does.Time), sim.Span(p.does.Backoff), sim.Span(total), sim.Span(p.config.MaxPollInterval))
}

func springPoison(_ *checker, p *process) *Finding {
	if !springHas(p, func(r spec.RecordRule) bool { return r.Poison }) || p.does.OnError == spec.OnErrorCrash || config.SpringContainerOf(p.config).CatchesPoison {
		return nil
	}
	return finding("Set value.deserializer: ErrorHandlingDeserializer.",
		"poll() throws on a record that cannot be deserialized, and the error handler never sees it, so the container meets it again for ever")
}

func springDiscards(_ *checker, p *process) *Finding {
	retries := p.does.Retries
	outlasts := func(r spec.RecordRule) bool { return r.Fails < 0 || r.Fails > retries }
	retrying := p.does.OnError == spec.OnErrorRetry || p.does.OnError == spec.OnErrorPauseRetry
	if !springHas(p, outlasts) || !retrying || retries < 0 || p.does.DeadLetter != "" {
		return nil
	}
	what := "the record"
	if retriesWholeBatch(p) {
		what = "the whole batch"
	}
	return finding("Name a dead-letter topic.", "after %d attempts the error handler logs %s and commits past it, so it is lost", retries+1, what)
}
