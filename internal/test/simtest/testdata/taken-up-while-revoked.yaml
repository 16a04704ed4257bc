title: A partition waits for a member that is about to take it up
duration: 61s
broker: {group.consumer.heartbeat.interval.ms: 2000, group.consumer.min.heartbeat.interval.ms: 1000, group.consumer.min.session.timeout.ms: 6000, group.consumer.session.timeout.ms: 10000}
topics:
  orders: {partitions: 2}
  refunds: {partitions: 1}
  results: {partitions: 2}
  dead-letters: {partitions: 1}
services:
  database: {concurrency: 4}
groups:
  billing:
    topics: [orders]
    consumers:
      a: {config: {group.protocol: consumer}}
      b: {config: {group.protocol: consumer}}
    config: {auto.offset.reset: earliest, max.poll.interval.ms: 20000, request.timeout.ms: 300}
    process: {commit: transaction, output: results, poll-timeout: 3s, restart-after: 2s, time: 200ms}
steps:
  - {at: 0s, produce: {topic: orders, rate: 2, keys: 7}}
  - {at: 0s, start: a}
  - {at: 0s, start: b}
  - {at: 31s, stop-producing: orders}
  - {at: 31s, start: billing}
