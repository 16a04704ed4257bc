title: A crash in mid-batch, with the ack mode manual
duration: 40s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: 2}
groups:
  billing:
    client: spring
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, session.timeout.ms: 6000, heartbeat.interval.ms: 1000, spring.kafka.listener.ack-mode: manual}
    process: {time: 100ms, restart-after: 1s}
steps:
  - {at: 0s, produce: {topic: orders, count: 200, partition: round-robin}}
  - {at: 0.3s, start: a}
  - {at: 12s, crash: a}
