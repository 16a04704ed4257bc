title: A back-off that pauses the container keeps its member
duration: 35s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: 2}
groups:
  billing:
    client: spring
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, session.timeout.ms: 6000, heartbeat.interval.ms: 1000, max.poll.interval.ms: 8000, spring.kafka.listener.concurrency: 2}
    process: {time: 10ms, on-error: pause-retry, retries: 2, backoff: 10s, records: [{record: orders-0@5, fails: always}]}
steps:
  - {at: 0s, produce: {topic: orders, rate: 4.7, partition: round-robin}}
  - {at: 0.3s, start: a}
