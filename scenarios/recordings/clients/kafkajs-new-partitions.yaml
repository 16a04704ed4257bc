title: Every member rejoins when it finds new partitions
duration: 25s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: 2}
groups:
  billing:
    client: kafkajs
    topics: [orders]
    consumers: [a, b]
    config: {fromBeginning: true, sessionTimeout: 6000, heartbeatInterval: 1000, maxWaitTimeInMs: 500, metadataMaxAge: 5000}
    process: {time: 10ms}
steps:
  - {at: 0s, start: a}
  - {at: 1.3s, start: b}
  - {at: 9s, add-partitions: {topic: orders, to: 4}}
