title: A group turns classic while a member still waits for partitions
duration: 4m56s
seed: 230
topics:
  orders: {partitions: 6}
  refunds: {partitions: 3}
  results: {partitions: 2}
  dead-letters: {partitions: 1}
services:
  database: {concurrency: 4}
groups:
  billing:
    topics: [orders]
    consumers:
      a: {config: {group.instance.id: '{name}', group.protocol: consumer, group.remote.assignor: range}}
      b: {config: {group.instance.id: '{name}', group.protocol: consumer, group.remote.assignor: uniform}}
    config: {max.poll.interval.ms: 10000, max.poll.records: 5, metadata.max.age.ms: 20000}
    process: {backoff: 200ms, on-error: pause-retry, restart-after: 2s, retries: 3}
steps:
  - {at: 0s, produce: {topic: orders, rate: 1, ramp-to: 5, ramp-over: 20s, keys: 7, hot: 0.5, partition: round-robin}}
  - {at: 0s, start: a}
  - {at: 2s, stop-broker: 1}
  - {at: 22s, roll: {consumer: billing, batch: 2, down: 1s, wait: 0s, config: {group.protocol: classic, heartbeat.interval.ms: 1000, partition.assignment.strategy: cooperative-sticky, session.timeout.ms: 10000, group.remote.assignor: null}}}
  - {at: 31s, start-broker: 1}
  - {at: 31s, stop-producing: orders}
  - {at: 31s, start: billing}
  - {at: 31s, say: 'The faults are over, and every group must settle.'}
