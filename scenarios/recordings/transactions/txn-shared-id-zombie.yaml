title: A zombie takes its transactional.id back
duration: 45s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: {partitions: 1}, invoices: {partitions: 1}}
groups:
  billing:
    topics: [orders]
    config: {auto.offset.reset: earliest, max.poll.records: 20, session.timeout.ms: 6000, heartbeat.interval.ms: 1000}
    process: {time: 200ms, commit: transaction, output: invoices, transactional-id: shared}
    consumers:
      a: {}
      b: {}
  ledger:
    topics: [invoices]
    config: {auto.offset.reset: earliest, session.timeout.ms: 6000, heartbeat.interval.ms: 1000, isolation.level: read_committed}
    process: {commit: after-batch}
    consumers:
      r: {}
  audit:
    topics: [invoices]
    config: {auto.offset.reset: earliest, session.timeout.ms: 6000, heartbeat.interval.ms: 1000}
    process: {commit: after-batch}
    consumers:
      u: {}
steps:
  - {at: 0s, start: [r, u]}
  - {at: 0.2s, start: a}
  - {at: 6s, produce: {topic: orders, count: 60, keys: 20, partition: round-robin}}
  - {at: 12.1s, freeze: {consumer: a, for: 14s}}
  - {at: 12.7s, start: b}
