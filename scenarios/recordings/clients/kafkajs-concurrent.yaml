title: One slow partition holds up the next fetch
duration: 22s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: 3}
groups:
  billing:
    client: kafkajs
    topics: [orders]
    consumers: [a]
    config: {fromBeginning: true, sessionTimeout: 6000, heartbeatInterval: 1000, maxWaitTimeInMs: 500, partitionsConsumedConcurrently: 3}
    process: {time: 50ms, records: [{record: orders-0@30, time: 5s}]}
steps:
  - {at: 0s, produce: {topic: orders, rate: 15, for: 15s, partition: round-robin}}
  - {at: 0s, start: a}
