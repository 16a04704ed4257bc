title: A pool of workers crashes, and the next owner repeats what it had not committed
duration: 30s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: {partitions: 2}}
groups:
  billing:
    topics: [orders]
    config: {auto.offset.reset: earliest, session.timeout.ms: 6000, heartbeat.interval.ms: 1000}
    process: {time: 430ms, model: keys, workers: 8, commit-interval: 5s}
    consumers: [a, b]
steps:
  - {at: 0s, produce: {topic: orders, rate: 13, keys: 17}}
  - {at: 0.3s, start: a}
  - {at: 1s, start: b}
  - {at: 13.8s, crash: b}
