title: Errors add up however many messages succeed between them
duration: 25s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: 1}
groups:
  billing:
    client: kafkajs
    topics: [orders]
    consumers: [a]
    config: {fromBeginning: true, sessionTimeout: 6000, heartbeatInterval: 1000, maxWaitTimeInMs: 500, retry.factor: 0, retry.initialRetryTime: 100}
    process: {time: 50ms, records: [{every: 10, fails: 1}]}
steps:
  - {at: 0s, produce: {topic: orders, count: 80, partition: round-robin}}
  - {at: 0s, start: a}
