title: A batch listener names the record that failed
duration: 20s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: 1, dead: 1}
groups:
  billing:
    client: spring
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, spring.kafka.listener.type: batch}
    process: {time: 10ms, retries: 2, backoff: 2s, batch-error: one-record, dead-letter: dead, records: [{record: orders-0@5, fails: always}]}
steps:
  - {at: 0s, produce: {topic: orders, count: 20, partition: round-robin}}
  - {at: 0.3s, start: a}
