title: Members join, stop and crash under KIP-848
duration: 38s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: 6}
groups:
  billing:
    client: librdkafka
    topics: [orders]
    consumers: [a, b, c]
    config: {auto.offset.reset: earliest, group.protocol: consumer}
    process: {time: 20ms}
steps:
  - {at: 0s, produce: {topic: orders, rate: 4.7, partition: round-robin}}
  - {at: 0.3s, start: a}
  - {at: 5.2s, start: b}
  - {at: 11.1s, start: c}
  - {at: 17.6s, stop: b}
  - {at: 23.4s, crash: c}
