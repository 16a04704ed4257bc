title: A SyntaxError stops the consumer for good
duration: 15s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: 2}
groups:
  billing:
    client: kafkajs
    topics: [orders]
    consumers: [a, b]
    config: {fromBeginning: true, sessionTimeout: 6000, heartbeatInterval: 1000, maxWaitTimeInMs: 500}
    process: {time: 50ms, records: [{record: orders-0@10, poison: true}]}
steps:
  - {at: 0s, produce: {topic: orders, count: 60, partition: round-robin}}
  - {at: 0s, start: a}
  - {at: 0.5s, start: b}
