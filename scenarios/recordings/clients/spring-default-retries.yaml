title: Ten attempts, and then the record is skipped
duration: 20s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: 1}
groups:
  billing:
    client: spring
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest}
    process: {time: 10ms, records: [{record: orders-0@5, fails: always}]}
steps:
  - {at: 0s, produce: {topic: orders, count: 20, partition: round-robin}}
  - {at: 0.3s, start: a}
