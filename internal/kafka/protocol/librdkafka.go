package protocol

// The errors that librdkafka raises by itself, as confluent-kafka names them.
const (
	RdAssignmentLost       Exception = "_ASSIGNMENT_LOST"
	RdAutoOffsetReset      Exception = "_AUTO_OFFSET_RESET"
	RdFatal                Exception = "_FATAL"
	RdInvalidArg           Exception = "_INVALID_ARG"
	RdMaxPollExceeded      Exception = "_MAX_POLL_EXCEEDED"
	RdState                Exception = "_STATE"
	RdValueDeserialization Exception = "_VALUE_DESERIALIZATION"
	RdWaitCoord            Exception = "_WAIT_COORD"
)

// RdName returns librdkafka's name for an error code.
func RdName(code ErrorCode) Exception {
	switch code {
	case NetworkException:
		return "_TRANSPORT"
	case UnknownTopicOrPartition:
		return "UNKNOWN_TOPIC_OR_PART"
	default:
		return Exception(code.String())
	}
}

func librdkafkaErrors() []Exception {
	all := []Exception{RdAssignmentLost, RdAutoOffsetReset, RdFatal, RdInvalidArg, RdMaxPollExceeded, RdState, RdValueDeserialization, RdWaitCoord}
	for code, known := range codes {
		if known.exception != "" {
			all = append(all, RdName(ErrorCode(code)))
		}
	}
	return all
}
