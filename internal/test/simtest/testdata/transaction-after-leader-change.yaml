title: A transaction commits while its position awaits a new leader
duration: 6m49s
seed: 251
brokers: 3
topics:
  orders: {partitions: 1}
  refunds: {partitions: 2}
  results: {partitions: 2}
  dead-letters: {partitions: 1}
services:
  database: {concurrency: 4}
groups:
  billing:
    topics: [orders, refunds]
    consumers:
      a: {config: {group.instance.id: '{name}', group.protocol: consumer, group.remote.assignor: uniform}}
      c: {config: {group.instance.id: '{name}', group.protocol: classic, heartbeat.interval.ms: 1000, partition.assignment.strategy: [roundrobin, sticky], session.timeout.ms: 6000}}
    config: {metadata.max.age.ms: 5000}
    process: {commit: transaction, time: 200ms}
steps:
  - {at: 0s, produce: {topic: orders, count: 20, every: 4s, keys: 2}}
  - {at: 0s, start: c}
  - {at: 7.501s, stall: {consumer: c, for: 12s}}
  - {at: 9s, start: a}
  - {at: 12s, stop-broker: 1}
  - {at: 16s, stop-producing: orders}
