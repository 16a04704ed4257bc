package trace

// Kind is an event's name in JSON output and in expectations.
type Kind string

// Steps and the scenario.
const (
	Step         Kind = "step"
	Ignored      Kind = "ignored"
	Refused      Kind = "refused"
	Narration    Kind = "say"
	Question     Kind = "ask"
	ExpectPassed Kind = "expect-passed"
	ExpectFailed Kind = "expect-failed"
)

// Brokers.
const (
	TopicChanged       Kind = "topic-changed"
	RecordsDeleted     Kind = "records-deleted"
	BrokerFenced       Kind = "broker-fenced"
	BrokerJoined       Kind = "broker-joined"
	LeaderMoved        Kind = "leader-moved"
	CoordinatorLoading Kind = "coordinator-loading"
	CoordinatorLoaded  Kind = "coordinator-loaded"
	Compacted          Kind = "compacted"
	TransactionAborted Kind = "transaction-aborted"
	ProducerFenced     Kind = "producer-fenced"
)

// The coordinator.
const (
	GroupCreated     Kind = "group-created"
	GroupDeleted     Kind = "group-deleted"
	GroupConverted   Kind = "group-converted"
	GroupState       Kind = "group-state"
	GroupEpoch       Kind = "group-epoch"
	TargetAssignment Kind = "target-assignment"
	MemberEpoch      Kind = "member-epoch"
	MemberJoined     Kind = "member-joined"
	MemberRejoined   Kind = "member-rejoined"
	MemberReplaced   Kind = "member-replaced"
	MemberLeft       Kind = "member-left"
	MemberExpired    Kind = "member-expired"
	MemberDropped    Kind = "member-dropped"
	MemberRejected   Kind = "member-rejected"
	JoinDelayed      Kind = "join-delayed"
	OffsetsChanged   Kind = "offsets-changed"
	OffsetsExpired   Kind = "offsets-expired"
)

// The client.
const (
	Assigned        Kind = "assigned"
	Revoked         Kind = "revoked"
	Lost            Kind = "lost"
	Error           Kind = "error"
	RejoinNeeded    Kind = "rejoin-needed"
	MembershipLost  Kind = "membership-lost"
	PollTimeout     Kind = "poll-timeout"
	CoordinatorLost Kind = "coordinator-lost"
	CommitFailed    Kind = "commit-failed"
	Position        Kind = "position"
	OffsetReset     Kind = "offset-reset"
	OutOfRange      Kind = "out-of-range"
	Seek            Kind = "seek"
)

// The application.
const (
	Stalled       Kind = "stalled"
	Resumed       Kind = "resumed"
	NotPolling    Kind = "not-polling"
	SlowRecord    Kind = "slow-record"
	RecordFailed  Kind = "record-failed"
	RecordDropped Kind = "record-dropped"
	DeadLettered  Kind = "dead-lettered"
	WorkAbandoned Kind = "work-abandoned"
	Closed        Kind = "closed"
	Restarted     Kind = "restarted"
	Produced      Kind = "produced"
	Processed     Kind = "processed"
)

// Level says how much attention a kind of event deserves.
type Level uint8

// The levels, least first. The text story leaves out Detail.
const (
	Detail Level = iota
	Story
	Warning
	Trouble
)

// KindInfo describes a kind.
type KindInfo struct {
	Kind    Kind
	Level   Level
	Meaning string
}

// Kinds lists every kind of event.
var Kinds = []KindInfo{
	{Step, Story, "a step of the scenario ran"},
	{Ignored, Warning, "a step could not apply"},
	{Refused, Warning, "Kafka turned down an admin step"},
	{Narration, Story, "narration"},
	{Question, Story, "a question for the learner"},
	{ExpectPassed, Detail, "an expectation held"},
	{ExpectFailed, Trouble, "an expectation did not hold"},
	{TopicChanged, Story, "a topic was created or gained partitions"},
	{RecordsDeleted, Warning, "a log's start moved, by retention or by request"},
	{BrokerFenced, Warning, "the controller noticed that a broker had crashed"},
	{BrokerJoined, Story, "a broker came back"},
	{LeaderMoved, Story, "partitions have a new leader"},
	{CoordinatorLoading, Warning, "a broker is replaying __consumer_offsets for a group"},
	{CoordinatorLoaded, Story, "the group has a coordinator again"},
	{Compacted, Detail, "a partition of __consumer_offsets was compacted"},
	{TransactionAborted, Warning, "a transaction was aborted"},
	{ProducerFenced, Story, "a transactional.id passed to a new producer"},
	{GroupCreated, Detail, "a group came into being"},
	{GroupDeleted, Story, "a group was deleted"},
	{GroupConverted, Story, "a group changed protocol"},
	{GroupState, Story, "a group changed state"},
	{GroupEpoch, Detail, "a KIP-848 group's epoch rose"},
	{TargetAssignment, Story, "the coordinator computed a KIP-848 target"},
	{MemberEpoch, Detail, "a KIP-848 member moved toward its target"},
	{MemberJoined, Story, "the coordinator added a member"},
	{MemberRejoined, Detail, "a known member asked to join again"},
	{MemberReplaced, Story, "a static member's successor took its place"},
	{MemberLeft, Story, "a member left, or an administrator removed it"},
	{MemberExpired, Trouble, "a member's session ran out"},
	{MemberDropped, Trouble, "a member missed the rebalance timeout"},
	{MemberRejected, Warning, "the coordinator refused or fenced a member"},
	{JoinDelayed, Story, "the initial delay gained another window"},
	{OffsetsChanged, Story, "an administrator set a group's offsets"},
	{OffsetsExpired, Trouble, "committed offsets outlived their retention"},
	{Assigned, Story, "onPartitionsAssigned was called"},
	{Revoked, Story, "onPartitionsRevoked was called"},
	{Lost, Trouble, "onPartitionsLost was called"},
	{Error, Trouble, "an exception reached the application"},
	{RejoinNeeded, Detail, "a member learnt that it has to rejoin or reconcile"},
	{MembershipLost, Warning, "a member learnt that it is no longer in the group"},
	{PollTimeout, Trouble, "max.poll.interval.ms passed without a poll"},
	{CoordinatorLost, Warning, "a client is looking for its coordinator again"},
	{CommitFailed, Warning, "a commit failed and the client only logged it"},
	{Position, Detail, "a member starts from committed offsets"},
	{OffsetReset, Story, "auto.offset.reset chose a position"},
	{OutOfRange, Trouble, "a fetch asked for an offset that the log does not hold"},
	{Seek, Story, "the application moved its position"},
	{Stalled, Detail, "the application thread began to hang"},
	{Resumed, Story, "a freeze or a stall ended"},
	{NotPolling, Detail, "the application thread has been away from poll() for a long time"},
	{SlowRecord, Warning, "work began on a record marked as slow"},
	{RecordFailed, Warning, "work on a record failed"},
	{RecordDropped, Trouble, "the application gave up on a record"},
	{DeadLettered, Warning, "a record went to the dead-letter topic"},
	{WorkAbandoned, Warning, "unfinished work was dropped at a revocation"},
	{Closed, Story, "a consumer's process ended"},
	{Restarted, Story, "a consumer was started again, by a roll or after a failure"},
	{Produced, Detail, "a record was written"},
	{Processed, Detail, "work on a record ended"},
}

var levels = func() map[Kind]Level {
	m := make(map[Kind]Level, len(Kinds))
	for _, k := range Kinds {
		m[k.Kind] = k.Level
	}
	return m
}()

// Level returns the kind's level.
func (k Kind) Level() Level { return levels[k] }
