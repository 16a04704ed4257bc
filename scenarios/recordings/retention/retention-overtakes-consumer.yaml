title: Retention deletes records that a stopped consumer has not read
duration: 36s
broker: {log.retention.check.interval.ms: 200}
topics: {orders: {partitions: 1, config: {retention.ms: 9000, segment.ms: 3000}}}
groups:
  billing:
    topics: [orders]
    config: {auto.offset.reset: earliest}
    process: {commit: after-batch}
    offsets: {orders-0: 0}
    consumers: [a]
steps:
  - {at: 0s, produce: {topic: orders, count: 20, every: 2s}}
  - {at: 0.3s, start: a}
  - {at: 5s, stop: a}
  - {at: 26s, start: a}
