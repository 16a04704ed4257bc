title: Partitions without a commit are read first, while the others are validated
duration: 43s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: {partitions: 2}}
groups:
  billing:
    topics: [orders]
    config: {auto.offset.reset: earliest, max.poll.interval.ms: 12000, max.poll.records: 500, metadata.max.age.ms: 9000, auto.commit.interval.ms: 1300}
    process: {time: 60ms, commit: auto}
    consumers:
      a: {config: {session.timeout.ms: 10000, heartbeat.interval.ms: 700, partition.assignment.strategy: [cooperative-sticky]}}
      b: {config: {session.timeout.ms: 10000, heartbeat.interval.ms: 1900, partition.assignment.strategy: [cooperative-sticky]}}
steps:
  - {at: 0ms, produce: {topic: orders, rate: 2.3, keys: 3}}
  - {at: 300ms, start: b}
  - {at: 1340ms, start: a}
  - {at: 6250ms, crash: a}
  - {at: 6640ms, freeze: {consumer: b, for: 1520ms}}
  - {at: 12860ms, crash: b}
  - {at: 18560ms, start: a}
  - {at: 21270ms, crash: a}
  - {at: 28250ms, start: a}
  - {at: 33140ms, stall: {consumer: a, for: 4780ms}}
  - {at: 34950ms, reset-offsets: {group: billing, topic: orders, to: earliest}}
