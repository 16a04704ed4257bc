title: A static member restarts, and later stays away
duration: 38s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: 4}
groups:
  billing:
    client: librdkafka
    topics: [orders]
    consumers: [a, b]
    config: {auto.offset.reset: earliest, session.timeout.ms: 10000, heartbeat.interval.ms: 1000, group.instance.id: '{name}'}
    process: {time: 20ms}
steps:
  - {at: 0s, produce: {topic: orders, rate: 4.7, partition: round-robin}}
  - {at: 0.3s, start: a}
  - {at: 1s, start: b}
  - {at: 12s, stop: b}
  - {at: 16s, start: b}
  - {at: 22.4s, stop: b}
