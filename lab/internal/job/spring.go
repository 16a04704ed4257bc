package job

import (
	"maps"
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

// spring is how a listener container and its error handler are set up.
type spring struct {
	// Threads names the consumers of the container.
	Threads       []string `json:"threads"`
	AckMode       string   `json:"ackMode"`
	AckCount      int      `json:"ackCount"`
	AckTime       int64    `json:"ackTime"`
	Batch         bool     `json:"batch"`
	StopImmediate bool     `json:"stopImmediate"`
	CatchesPoison bool     `json:"catchesPoison"`
	// Forgetful is a listener that never acknowledges, and NamesRecord one that throws BatchListenerFailedException.
	Forgetful   bool `json:"forgetful"`
	NamesRecord bool `json:"namesRecord"`
	// Retries is negative for no end.
	Retries    int    `json:"retries"`
	DeadLetter string `json:"deadLetter,omitzero"`
}

// addSpring completes the settings of a Spring consumer.
func (b *builder) addSpring(s *settings, m *spec.Member, p spec.Process) {
	cfg := m.Settings().Consumer(m.Name, m.Group)
	container := config.SpringContainerOf(cfg)
	forgetful := p.Commit == spec.CommitNever || p.Commit == spec.CommitAuto && !cfg.AutoCommit
	mode := container.AckMode
	if forgetful && !mode.IsManual() {
		mode = config.AckManual
	} else if p.Commit == spec.CommitAfterRecord && mode == config.AckBatch && !container.Batch {
		mode = config.AckRecord
	}
	s.Spring = &spring{
		AckMode: strings.ToUpper(string(mode)), AckCount: container.AckCount, AckTime: container.AckTime.Milliseconds(),
		Batch: container.Batch, StopImmediate: container.StopImmediate, CatchesPoison: container.CatchesPoison,
		Forgetful: forgetful, NamesRecord: p.BatchError == spec.OneRecord, Retries: p.Retries,
	}
	for i := range cfg.Threads() {
		s.Spring.Threads = append(s.Spring.Threads, spec.ThreadName(m.Name, i))
		b.groupOf[spec.ThreadName(m.Name, i)] = m.Group
	}
	if p.OnError == spec.OnErrorSkip || p.OnError == spec.OnErrorDeadLetter {
		s.Spring.Retries = 0
	}
	if p.DeadLetter != "" && p.OnError != spec.OnErrorSkip {
		s.Spring.DeadLetter = b.knownTopic(p.DeadLetter).Name
		s.Producer = b.producerProperties(m, p)
	}
	if p.Output != "" {
		b.refuse("process.output with Spring")
	}
	if _, given := m.Settings().Config[config.AutoCommit]; !given && !cfg.AutoCommit {
		// The container is to turn it off by itself.
		delete(s.Consumer, config.AutoCommit)
	}
	maps.DeleteFunc(s.Consumer, func(name, _ string) bool { return !slices.Contains(javaProperties, name) })
}

var javaProperties = append(config.Java.Table.Names(), "bootstrap.servers")

// withoutErrorHandling leaves out what a client with retries of its own does, and the recorder's loop does not.
func withoutErrorHandling(p spec.Process) spec.Process {
	p.Retries = -1
	p.OnError = spec.OnErrorRetry
	p.Records = slices.Clone(p.Records)
	for i := range p.Records {
		p.Records[i].Fails = 0
	}
	return p
}
