title: A member with a pattern joins although it never waits in poll()
duration: 3m45s
seed: 67
topics:
  orders: {partitions: 4}
  refunds: {partitions: 3}
  results: {partitions: 2}
  dead-letters: {partitions: 1}
services:
  database: {concurrency: 4}
groups:
  billing:
    pattern: 'orders.*'
    consumers:
      a: {config: {group.protocol: classic, heartbeat.interval.ms: 1000, partition.assignment.strategy: sticky, session.timeout.ms: 6000}}
    config: {max.poll.interval.ms: 10000, max.poll.records: 20, metadata.max.age.ms: 20000}
    process: {poll-every: 300ms, restart-after: 2s}
steps:
  - {at: 0s, produce: {topic: orders, count: 20, every: 4s, keys: 2}}
  - {at: 11s, stop-producing: orders}
  - {at: 11s, start: billing}
  - {at: 11s, say: 'The faults are over, and every group must settle.'}
