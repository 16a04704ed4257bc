// Package librdkafka is the consumer of librdkafka 2.14, which lies under
// confluent-kafka for Python, Go and .NET, and under kcat.
//
// Nearly everything happens on the library's own threads, whatever the
// application is doing. The main thread joins the group, sends heartbeats and
// commits stored offsets on a timer. A thread for each broker fetches ahead.
// Both put what they have for the application on one queue: messages, errors
// and rebalance events. All that poll() does is to take the next of these.
//
// A rebalance goes like this. The main thread pauses every partition, which
// voids the messages on the queue, and adds a revoke event. When poll() comes
// to that, the application's callback runs and the partitions are dropped.
// Their stored offsets are committed, and the member joins again. Its new
// partitions come through the queue in the same way.
package librdkafka
