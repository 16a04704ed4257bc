title: A slow message outlasts the poll interval under KIP-848
duration: 30s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: 1}
groups:
  billing:
    client: librdkafka
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, group.protocol: consumer, max.poll.interval.ms: 7000}
    process: {time: 100ms, records: [{record: orders-0@5, time: 10s}]}
steps:
  - {at: 0s, produce: {topic: orders, count: 20, partition: round-robin}}
  - {at: 0.3s, start: a}
