title: subscribe() throws for a topic that does not exist
duration: 8s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: 1}
groups:
  billing:
    client: kafkajs
    topics: [orders, refunds]
    consumers: [a]
    config: {fromBeginning: true, sessionTimeout: 6000, heartbeatInterval: 1000, maxWaitTimeInMs: 500}
    process: {time: 10ms}
steps:
  - {at: 0s, start: a}
