title: A crash repeats only what came after the interval
duration: 25s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: 1}
groups:
  billing:
    client: kafkajs
    topics: [orders]
    consumers: [a]
    config: {fromBeginning: true, sessionTimeout: 6000, heartbeatInterval: 1000, maxWaitTimeInMs: 500, autoCommitInterval: 3500}
    process: {time: 50ms}
steps:
  - {at: 0s, produce: {topic: orders, count: 200, partition: round-robin}}
  - {at: 0s, start: a}
  - {at: 8.1s, crash: a}
  - {at: 9s, start: a}
