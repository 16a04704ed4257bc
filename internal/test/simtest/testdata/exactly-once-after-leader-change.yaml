title: Results stay single when brokers fail under a transaction
duration: 5m58s
seed: 298
brokers: 2
topics:
  orders: {partitions: 5}
  refunds: {partitions: 3}
  results: {partitions: 2}
  dead-letters: {partitions: 1}
services:
  database: {concurrency: 4}
groups:
  billing:
    topics: [orders, refunds]
    consumers:
      a: {config: {group.instance.id: '{name}', group.protocol: consumer}}
    config: {auto.offset.reset: earliest}
    process: {commit: transaction, output: results, time: 200ms}
steps:
  - {at: 0s, produce: {topic: orders, count: 20, every: 4s, partition: round-robin}}
  - {at: 0s, start: a}
  - {at: 1.501s, stop-broker: 2}
  - {at: 7.601s, crash-broker: 1}
  - {at: 12.501s, roll: {consumer: billing, down: 0s, wait: 8s, kill: true, config: {group.protocol: classic, heartbeat.interval.ms: 1000, partition.assignment.strategy: cooperative-sticky, session.timeout.ms: 6000, group.remote.assignor: null}}}
  - {at: 16s, start-broker: 1}
  - {at: 16s, start-broker: 2}
  - {at: 16s, stop-producing: orders}
  - {at: 16s, start: billing}
  - {at: 16s, say: 'The faults are over, and every group must settle.'}
