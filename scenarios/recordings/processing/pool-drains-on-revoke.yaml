title: A pool with a backlog keeps polling, and drains when a newcomer joins
duration: 30s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: {partitions: 4}}
groups:
  billing:
    topics: [orders]
    config: {auto.offset.reset: earliest, max.poll.records: 5, max.poll.interval.ms: 6500, session.timeout.ms: 6000, heartbeat.interval.ms: 1000}
    process: {time: 1700ms, model: partitions, max-in-flight: 40}
    consumers: [a, b]
steps:
  - {at: 0s, produce: {topic: orders, count: 120, partition: round-robin}}
  - {at: 0.3s, start: a}
  - {at: 13.8s, start: b}
