package protocol

// The errors of KafkaJS.
const (
	KafkaJSError                    Exception = "KafkaJSError"
	KafkaJSConnectionError          Exception = "KafkaJSConnectionError"
	KafkaJSConnectionClosedError    Exception = "KafkaJSConnectionClosedError"
	KafkaJSGroupCoordinatorNotFound Exception = "KafkaJSGroupCoordinatorNotFound"
	KafkaJSNoBrokerAvailableError   Exception = "KafkaJSNoBrokerAvailableError"
	KafkaJSNonRetriableError        Exception = "KafkaJSNonRetriableError"
	KafkaJSNumberOfRetriesExceeded  Exception = "KafkaJSNumberOfRetriesExceeded"
	KafkaJSProtocolError            Exception = "KafkaJSProtocolError"
	KafkaJSRequestTimeoutError      Exception = "KafkaJSRequestTimeoutError"
)

// What a handler throws: SyntaxError from JSON.parse, and JavaScriptError from its work.
// KafkaJS wraps both before the application sees them again.
const (
	JavaScriptError Exception = "Error"
	SyntaxError     Exception = "SyntaxError"
)

// kafkaJSErrors lists those that can reach an application.
var kafkaJSErrors = []Exception{
	KafkaJSConnectionError, KafkaJSConnectionClosedError, KafkaJSGroupCoordinatorNotFound, KafkaJSNoBrokerAvailableError,
	KafkaJSNonRetriableError, KafkaJSNumberOfRetriesExceeded, KafkaJSProtocolError, KafkaJSRequestTimeoutError,
}
