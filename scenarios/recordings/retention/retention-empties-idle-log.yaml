title: Retention deletes even the newest segment, once its last record is old
duration: 24s
broker: {log.retention.check.interval.ms: 200}
topics: {orders: {partitions: 1, config: {retention.ms: 6000}}}
groups:
  billing:
    topics: [orders]
    config: {auto.offset.reset: earliest}
    process: {commit: after-batch}
    consumers: [a]
steps:
  - {at: 0s, produce: {topic: orders, count: 50}}
  - {at: 10s, start: a}
  - {at: 11s, produce: {topic: orders, count: 20}}
