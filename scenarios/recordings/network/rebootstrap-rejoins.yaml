title: A client that can reach no broker bootstraps again, and rejoins for its empty metadata
duration: 45s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: 5, refunds: 5, results: 2}
groups:
  billing:
    topics: [orders, refunds]
    config: {auto.commit.interval.ms: 5000, auto.offset.reset: earliest, default.api.timeout.ms: 5900, max.poll.interval.ms: 12000, max.poll.records: 500, metadata.max.age.ms: 9000, request.timeout.ms: 7700}
    process: {commit: transaction, output: results, time: 0ms, transaction-timeout: 60s}
    consumers:
      a: {config: {heartbeat.interval.ms: 1900, partition.assignment.strategy: [sticky, cooperative-sticky], session.timeout.ms: 7300}}
      b: {config: {heartbeat.interval.ms: 1000, partition.assignment.strategy: [cooperative-sticky], session.timeout.ms: 10000}}
      c: {config: {heartbeat.interval.ms: 700, partition.assignment.strategy: [sticky, cooperative-sticky], session.timeout.ms: 10000}}
  audit:
    topics: [results]
    config: {auto.offset.reset: earliest, isolation.level: read_uncommitted}
    process: {commit: after-batch}
    consumers: [r]
steps:
  - {at: 0ms, start: r}
  - {at: 0ms, produce: {partition: round-robin, rate: 1.3, topic: orders}}
  - {at: 0ms, produce: {count: 50, partition: round-robin, topic: refunds}}
  - {at: 0ms, produce: {partition: round-robin, rate: 2.3, topic: refunds}}
  - {at: 300ms, start: a}
  - {at: 790ms, start: c}
  - {at: 3720ms, subscribe: {consumer: c, topics: [orders, refunds]}}
  - {at: 6040ms, stall: {consumer: c, for: 14850ms}}
  - {at: 8840ms, crash: c}
  - {at: 9270ms, start: c}
  - {at: 10180ms, crash: a}
  - {at: 14110ms, produce: {count: 50, partition: round-robin, topic: refunds}}
  - {at: 18830ms, disconnect: {consumer: c, for: 12250ms}}
  - {at: 20230ms, start: a}
  - {at: 23100ms, subscribe: {consumer: a, topics: [orders, refunds]}}
  - {at: 29010ms, resume: a}
  - {at: 29310ms, start: b}
  - {at: 32110ms, produce: {count: 150, partition: round-robin, topic: refunds}}
  - {at: 38990ms, crash: c}
