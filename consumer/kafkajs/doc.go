// Package kafkajs is the consumer of KafkaJS 2.2.4, run with an eachMessage handler.
//
// It has one thread, and no timer for heartbeats or commits. A Consumer starts a
// runner, which joins the group and then has a fetcher for each broker. A fetcher
// fetches, queues one batch for each partition, waits until the workers have
// finished them all, and fetches again. A worker awaits the handler for each
// message, and only then looks whether a heartbeat or a commit is due.
//
// News of a rebalance is an error like any other. It ends the batch that met it,
// and reaches the runner once the other batches have ended and the other fetchers
// have stopped. The runner then rejoins. Other errors it retries a few times,
// and then it crashes, after which the Consumer may start a new one.
//
// Where KafkaJS returns a promise, a function here takes a callback, which gets
// nil or what the promise was rejected with.
package kafkajs
