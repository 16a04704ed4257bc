package check

import (
	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

func librdkafkaStoresEarly(_ *checker, p *process) *Finding {
	if p.config.Client != config.Librdkafka || p.does.Commit != spec.CommitAuto || !config.LibrdkafkaOptionsOf(p.config).AutoStore {
		return nil
	}
	return finding("Set enable.auto.offset.store=false, and store each offset after the work.",
		"poll() stores a message's offset before the work and a timer commits it, so a crash can lose the message in hand")
}
