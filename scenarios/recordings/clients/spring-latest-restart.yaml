title: The starting position is committed, so a restart skips nothing
duration: 25s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: 2}
groups:
  billing:
    client: spring
    topics: [orders]
    consumers: [a]
    config: {session.timeout.ms: 6000, heartbeat.interval.ms: 1000}
    process: {time: 5ms}
steps:
  - {at: 0.3s, start: a}
  - {at: 8s, crash: a}
  - {at: 9s, produce: {topic: orders, count: 50, partition: round-robin}}
  - {at: 10s, start: a}
