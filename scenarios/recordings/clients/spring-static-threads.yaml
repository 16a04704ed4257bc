title: Each thread of a static member has an instance id of its own
duration: 30s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: 4}
groups:
  billing:
    client: spring
    topics: [orders]
    consumers: [a, b]
    config: {auto.offset.reset: earliest, session.timeout.ms: 10000, heartbeat.interval.ms: 1000, group.instance.id: '{name}', spring.kafka.listener.concurrency: 2}
    process: {time: 20ms}
steps:
  - {at: 0s, produce: {topic: orders, rate: 4.7, partition: round-robin}}
  - {at: 0.3s, start: a}
  - {at: 1s, start: b}
  - {at: 13s, stop: b}
  - {at: 17s, start: b}
