title: librdkafka has no assignor in common with Java
duration: 20s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: 4}
groups:
  billing:
    topics: [orders]
    consumers: {a: {config: {partition.assignment.strategy: sticky}}, b: {client: librdkafka}}
    config: {auto.offset.reset: earliest}
    process: {time: 20ms}
steps:
  - {at: 0s, produce: {topic: orders, rate: 4.7, partition: round-robin}}
  - {at: 0.3s, start: a}
  - {at: 8.2s, start: b}
