package spec

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/scenario/quickyaml"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
)

// ProcessTable holds the keys under process.
var ProcessTable = &config.Table{Noun: "process key", Settings: []config.Setting{
	span("time", "0s", 0, "How long one record takes."),
	span("jitter", "0s", 0, "Varies that time evenly, by up to this much either way."),
	{Name: "outliers", Type: config.Share, Default: "0", Help: "The share of records that take outlier-time instead."},
	span("outlier-time", "", 0, "How long an outlier takes."),
	name("service", "The work is a call to this service, and waits when the service is full."),

	choice("model", Sequential, "Which records may be in progress at once. The last four keep polling while workers run.",
		Sequential, PollPartitions, Partitions, PartitionKeys, Keys, Unordered),
	count("workers", "16", MaxWorkers, "The most records in progress at once, for any model but sequential."),
	count("cores", "", MaxWorkers, "Makes time CPU time: running records share this many cores. Without it the work is waiting, which overlaps freely."),
	count("max-in-flight", "", math.MaxInt32, "Partitions are paused while this many records are polled but unfinished. By default 10000, or twice workers if that is more."),
	choice("on-revoke", Drain, "What becomes of work in flight on a partition that is revoked: finish and commit it, drop it, or let it run and commit it late.",
		Drain, Abandon, Ignore),
	span("poll-timeout", "100ms", 0, "How long poll() waits for records."),
	span("poll-every", "", time.Millisecond, "Call poll(0) on this timer, instead of waiting in poll()."),
	span("debounce", "", 0, "Hold each key this long, and process only its newest record."),

	choice("commit", "", "When the application commits. By default completed for the models that keep polling, else auto, or after-batch if enable.auto.commit is false.",
		CommitAuto, CommitAfterBatch, CommitBeforeBatch, CommitAfterRecord, CommitAsync, CommitCompleted, CommitOffByOne, CommitTransaction, CommitNever),
	span("commit-interval", "5s", time.Millisecond, "The time between commits, for commit: completed."),
	toggle("commit-on-revoke", "Commit finished work in onPartitionsRevoked."),
	toggle("commit-metadata", "Store which later offsets are finished in the commit's metadata, so that the next owner skips them."),

	toggle("idempotent", "A repeated record has no second effect."),
	name("output", "The topic that gets one result for each record."),
	{Name: "transactional-id", Type: config.Text, Default: config.NamePlaceholder, Help: "The producer's transactional.id, for commit: transaction."},
	span("transaction-timeout", "1m", time.Millisecond, "The producer's transaction.timeout.ms, for commit: transaction."),

	{Name: "records", Type: config.Rules, Help: "Chosen records that are slow, that fail, or that cannot be deserialized."},
	choice("on-error", OnErrorCrash, "What the application does about a record that fails or cannot be deserialized.",
		OnErrorCrash, OnErrorRetry, OnErrorPauseRetry, OnErrorSkip, OnErrorDeadLetter),
	{Name: "retries", Default: "forever", Max: math.MaxInt32, Choices: []string{"forever"},
		Help: "How often to try again. After that the record goes to dead-letter if that is set, and is skipped if not."},
	span("backoff", "1s", time.Millisecond, "The wait before each retry."),
	name("dead-letter", "The topic for records that the application gives up on."),

	count("max-messages", "", math.MaxInt32, "Close after this many records."),
	span("restart-after", "", time.Millisecond, "Start again this long after failing or crashing."),
}}

func span(key, byDefault string, least time.Duration, help string) config.Setting {
	return config.Setting{Name: key, Type: config.Duration, Default: byDefault, Min: int64(least), Max: int64(MaxDuration), Help: help}
}

func count(key, byDefault string, most int64, help string) config.Setting {
	return config.Setting{Name: key, Default: byDefault, Min: 1, Max: most, Help: help}
}

func name(key, help string) config.Setting {
	return config.Setting{Name: key, Type: config.Text, Help: help}
}

func toggle(key, help string) config.Setting {
	return config.Setting{Name: key, Type: config.Bool, Default: "false", Help: help}
}

func choice[T ~string](key string, byDefault T, help string, choices ...T) config.Setting {
	s := config.Setting{Name: key, Type: config.Choice, Default: string(byDefault), Help: help}
	for _, c := range choices {
		s.Choices = append(s.Choices, string(c))
	}
	return s
}

// defaultProcess is worked out once, since a file can change settings a hundred thousand times.
var defaultProcess = func() (p Process) {
	for _, key := range ProcessTable.Names() {
		p.set(config.Values{Table: ProcessTable}, key)
	}
	return p
}()

func (p *Process) set(v config.Values, key string) {
	switch key {
	case "time":
		p.Time = v.Duration(key)
	case "jitter":
		p.Jitter = v.Duration(key)
	case "outliers":
		p.Outliers, _ = spelling.Share(v.Text(key))
	case "outlier-time":
		p.OutlierTime = v.Duration(key)
	case "service":
		p.Service = v.Text(key)
	case "model":
		p.Model = Model(v.Text(key))
	case "workers":
		p.Workers = v.Int(key)
	case "cores":
		p.Cores = v.Int(key)
	case "max-in-flight":
		p.MaxInFlight = v.Int(key)
	case "on-revoke":
		p.OnRevoke = RevokePolicy(v.Text(key))
	case "poll-timeout":
		p.PollTimeout = v.Duration(key)
	case "poll-every":
		p.PollEvery = v.Duration(key)
	case "debounce":
		p.Debounce = v.Duration(key)
	case "commit-interval":
		p.CommitInterval = v.Duration(key)
	case "commit-on-revoke":
		p.CommitOnRevoke = v.Bool(key)
	case "commit-metadata":
		p.CommitMetadata = v.Bool(key)
	case "idempotent":
		p.Idempotent = v.Bool(key)
	case "output":
		p.Output = v.Text(key)
	case "transactional-id":
		p.TransactionalID = v.Text(key)
	case "transaction-timeout":
		p.TransactionTimeout = v.Duration(key)
	case "records":
		p.Records = parseRecordRules(v.Text(key))
	case "on-error":
		p.OnError = ErrorPolicy(v.Text(key))
	case "retries":
		p.Retries = v.Int(key)
	case "backoff":
		p.Backoff = v.Duration(key)
	case "dead-letter":
		p.DeadLetter = v.Text(key)
	case "max-messages":
		p.MaxMessages = v.Int(key)
	case "restart-after":
		p.RestartAfter = v.Duration(key)
	}
}

// NewProcess applies the defaults, for the consumer with this name.
func NewProcess(s Settings, name string) Process {
	p := defaultProcess
	for key := range s.Process {
		p.set(config.Values{Table: ProcessTable, Given: s.Process}, key)
	}
	p.Commit, p.TransactionalID = s.commitMode(), strings.ReplaceAll(p.TransactionalID, config.NamePlaceholder, name)
	if p.MaxInFlight == 0 {
		p.MaxInFlight = max(10_000, 2*p.Workers)
	}
	return p
}

// parseRecordRules reads the value of the records key, which has been validated.
func parseRecordRules(text string) []RecordRule {
	if text == "" {
		return nil
	}
	rules, key := []RecordRule{}, ""
	read := quickyaml.Read(text, func(e quickyaml.Event) bool {
		switch {
		case e.Kind == quickyaml.Map:
			rules = append(rules, RecordRule{})
		case e.Kind != quickyaml.Scalar:
		case key == "":
			key = e.Text
		default:
			rules[len(rules)-1].set(key, e.Text)
			key = ""
		}
		return true
	})
	if !read {
		panic("spec: the records key was not validated")
	}
	return rules
}

func (r *RecordRule) set(key, text string) {
	switch key {
	case "record":
		id, _ := ParseRecordID(text)
		r.Record = &id
	case "key":
		r.Key = text
	case "every":
		r.Every, _ = strconv.ParseInt(text, 10, 64)
	case "time":
		r.Time, _ = spelling.Duration(text)
	case "fails":
		if r.Fails, _ = strconv.Atoi(text); text == "always" {
			r.Fails = -1
		}
	case "poison":
		r.Poison = text == "true"
	}
}

// ParseRecordID reads a record's name, such as orders-2@117.
func ParseRecordID(text string) (protocol.RecordID, error) {
	partition, digits, _ := strings.Cut(text, "@")
	tp, err := assignors.ParseTopicPartition(partition)
	offset, notNumber := spelling.Integer(digits)
	if err != nil || notNumber != nil || offset < 0 {
		return protocol.RecordID{}, fmt.Errorf("%s is not a record; write TOPIC-PARTITION@OFFSET, as in orders-2@117", spelling.Quote(text))
	}
	return protocol.RecordID{TopicPartition: tp, Offset: offset}, nil
}
