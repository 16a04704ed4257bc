title: Records are deleted under a paused consumer
duration: 18s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: 1}
groups:
  billing:
    client: kafkajs
    topics: [orders]
    consumers: [a]
    config: {fromBeginning: true, sessionTimeout: 6000, heartbeatInterval: 1000, maxWaitTimeInMs: 500}
    process: {time: 10ms}
steps:
  - {at: 0s, produce: {topic: orders, count: 20, partition: round-robin}}
  - {at: 0s, start: a}
  - {at: 6s, pause: a}
  - {at: 8s, produce: {topic: orders, count: 40, partition: round-robin}}
  - {at: 9s, delete-records: {topic: orders, before: 40}}
  - {at: 11s, resume: a}
