title: disconnect() during the first join leaves a member behind
duration: 20s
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
  - {at: 0s, start: a}
  - {at: 0.5s, start: b}
  - {at: 2s, stop: b}
