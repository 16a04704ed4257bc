title: Auto-commit covers records that the workers still hold, so a crash loses them
duration: 28s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: {partitions: 1}}
groups:
  billing:
    topics: [orders]
    config: {auto.offset.reset: earliest, auto.commit.interval.ms: 1300, session.timeout.ms: 6000, heartbeat.interval.ms: 1000}
    process: {time: 700ms, model: unordered, workers: 4, commit: auto}
    consumers: [a]
steps:
  - {at: 0s, produce: {topic: orders, count: 120}}
  - {at: 0.3s, start: a}
  - {at: 10.6s, crash: a}
  - {at: 18s, start: a}
  - {at: 24s, produce: {topic: orders, count: 8}}
