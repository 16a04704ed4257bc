title: A pause holds across a rebalance, and a seek is a commit
duration: 25s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: 2}
groups:
  billing:
    client: kafkajs
    topics: [orders]
    consumers: [a, b]
    config: {fromBeginning: true, sessionTimeout: 6000, heartbeatInterval: 1000, maxWaitTimeInMs: 500}
    process: {time: 10ms}
steps:
  - {at: 0s, produce: {topic: orders, rate: 10, for: 20s, partition: round-robin}}
  - {at: 0s, start: a}
  - {at: 6s, pause: a}
  - {at: 8.2s, start: b}
  - {at: 13s, resume: a}
  - {at: 17s, seek: {consumer: b, to: 5}}
