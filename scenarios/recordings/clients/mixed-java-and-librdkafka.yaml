title: Java and librdkafka share a group
duration: 30s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: 4}
groups:
  billing:
    topics: [orders]
    consumers: {a: {}, b: {client: librdkafka}}
    config: {auto.offset.reset: earliest, session.timeout.ms: 6000, heartbeat.interval.ms: 1000}
    process: {time: 20ms}
steps:
  - {at: 0s, produce: {topic: orders, rate: 4.7, partition: round-robin}}
  - {at: 0.3s, start: a}
  - {at: 8.2s, start: b}
  - {at: 17.4s, stop: a}
