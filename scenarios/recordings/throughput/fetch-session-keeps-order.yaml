title: A fetch session keeps its order of partitions across a rebalance
duration: 57s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: {partitions: 6}}
groups:
  billing:
    topics: [orders]
    config: {auto.offset.reset: earliest, max.poll.interval.ms: 12000, max.poll.records: 5, metadata.max.age.ms: 300000, auto.commit.interval.ms: 1300}
    process: {time: 130ms, commit: never}
    consumers:
      a: {config: {session.timeout.ms: 7300, heartbeat.interval.ms: 700, partition.assignment.strategy: [cooperative-sticky, roundrobin]}}
      b: {config: {session.timeout.ms: 6000, heartbeat.interval.ms: 1000, partition.assignment.strategy: [roundrobin]}}
      c: {config: {session.timeout.ms: 10000, heartbeat.interval.ms: 1900, partition.assignment.strategy: [roundrobin]}}
steps:
  - {at: 0ms, produce: {topic: orders, count: 180, partition: round-robin}}
  - {at: 0ms, produce: {topic: orders, rate: 2.3, partition: round-robin}}
  - {at: 300ms, start: c}
  - {at: 2240ms, crash: c}
  - {at: 9450ms, start: b}
  - {at: 11170ms, stall: {consumer: b, for: 13430ms}}
  - {at: 16920ms, start: c}
  - {at: 19410ms, configure: {consumer: a, config: {session.timeout.ms: 6000, heartbeat.interval.ms: 700, partition.assignment.strategy: [roundrobin], group.protocol: null, group.instance.id: null}}}
  - {at: 28100ms, stop: c}
  - {at: 36580ms, configure: {consumer: a, config: {session.timeout.ms: 6000, heartbeat.interval.ms: 1000, partition.assignment.strategy: [roundrobin], group.protocol: null, group.instance.id: null}}}
  - {at: 44330ms, configure: {consumer: a, config: {session.timeout.ms: 6000, heartbeat.interval.ms: 1900, partition.assignment.strategy: [roundrobin], group.protocol: null}}}
  - {at: 47640ms, start: a}
