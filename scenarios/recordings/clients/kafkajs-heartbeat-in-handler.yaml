title: A handler that calls heartbeat() outlasts the session
duration: 20s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: 1}
groups:
  billing:
    client: kafkajs
    topics: [orders]
    consumers: [a]
    config: {fromBeginning: true, sessionTimeout: 6000, heartbeatInterval: 1000, maxWaitTimeInMs: 500}
    process: {time: 50ms, heartbeat-every: 1s, records: [{record: orders-0@10, time: 10s}]}
steps:
  - {at: 0s, produce: {topic: orders, count: 30, partition: round-robin}}
  - {at: 0s, start: a}
