title: A coordinator fails just after its group has turned classic
duration: 5m37s
brokers: 2
broker: {offsets.topic.num.partitions: 1}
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
      a: {config: {group.protocol: consumer}}
    config: {auto.offset.reset: earliest, max.poll.interval.ms: 20000, max.poll.records: 5, metadata.max.age.ms: 20000}
    process: {restart-after: 2s}
steps:
  - {at: 0s, produce: {topic: orders, count: 1, keys: 7}}
  - {at: 0s, start: a}
  - {at: 2.5s, crash-broker: 1}
  - {at: 22.5s, crash: a}
  - {at: 45s, roll: {consumer: billing, down: 1s, wait: 1s, config: {group.protocol: classic, partition.assignment.strategy: range, session.timeout.ms: 10000, group.remote.assignor: null, heartbeat.interval.ms: null}}}
  - {at: 67.5s, stop-broker: 2}
  - {at: 91s, start-broker: 1}
  - {at: 91s, start-broker: 2}
  - {at: 91s, stop-producing: orders}
  - {at: 91s, start: billing}
  - {at: 91s, say: 'The faults are over, and every group must settle.'}
