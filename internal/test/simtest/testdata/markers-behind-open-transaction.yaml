title: Markers behind an open transaction are not skipped records
duration: 61s
broker: {group.consumer.assignment.interval.ms: 8000, group.consumer.heartbeat.interval.ms: 2000, group.consumer.min.heartbeat.interval.ms: 1000, group.consumer.min.session.timeout.ms: 6000, group.consumer.session.timeout.ms: 10000}
topics:
  orders: {partitions: 1}
  refunds: {partitions: 1}
  results: {partitions: 2}
  dead-letters: {partitions: 1}
services:
  database: {concurrency: 4}
groups:
  billing:
    topics: [orders]
    consumers:
      a: {config: {group.protocol: classic, session.timeout.ms: 5000}}
      b: {config: {group.protocol: classic, partition.assignment.strategy: range, session.timeout.ms: 6000}}
      c: {config: {group.instance.id: shared, group.protocol: classic, heartbeat.interval.ms: 6000, partition.assignment.strategy: range, session.timeout.ms: 5000}}
      d: {topics: [refunds], config: {group.instance.id: shared, group.protocol: classic, heartbeat.interval.ms: 6000, partition.assignment.strategy: range, session.timeout.ms: 10000}}
    config: {auto.offset.reset: earliest, max.poll.interval.ms: 1000, metadata.max.age.ms: 20000, request.timeout.ms: 300}
    process: {commit: transaction, output: results, restart-after: 2s, time: 200ms, transaction-timeout: 15s}
  audit:
    topics: [results]
    consumers: [z]
    config: {auto.commit.interval.ms: 1000, auto.offset.reset: earliest, fetch.min.bytes: 2000, max.poll.interval.ms: 20000, metadata.max.age.ms: 20000, request.timeout.ms: 300}
    process: {restart-after: 2s}
steps:
  - {at: 0s, produce: {topic: orders, rate: 1, ramp-to: 5, ramp-over: 20s, keys: 7, hot: 0.5, partition: round-robin}}
  - {at: 0s, start: b}
  - {at: 0s, start: z}
  - {at: 2.001s, stop: a}
  - {at: 4s, start: a}
  - {at: 4s, start: c}
  - {at: 4s, start: d}
  - {at: 8.25s, slow-service: {service: database, factor: 5, for: 50s}}
  - {at: 13.002s, resume: a}
  - {at: 17s, add-group: {group: reports, topics: [orders], consumers: ['y']}}
  - {at: 17.75s, subscribe: {consumer: a, pattern: 'orders.*'}}
  - {at: 22.002s, stop: b}
  - {at: 29.75s, roll: {consumer: billing, batch: 2, down: 1s, wait: 0s, config: {group.protocol: consumer, group.remote.assignor: null, heartbeat.interval.ms: null, partition.assignment.strategy: null, session.timeout.ms: null}}}
  - {at: 31s, stop-producing: orders}
  - {at: 31s, start: billing}
  - {at: 31s, start: audit}
