# b freezes in a batch, and a does its records again.
duration: 40s
topics: {orders: {partitions: 2}}
groups:
  billing:
    topics: [orders]
    consumers: [a, b]
    config: {auto.offset.reset: earliest, session.timeout.ms: 10000}
    process: {time: 300ms, commit: after-batch}
steps:
  - {at: 0s, start: [a, b]}
  - {at: 8s, produce: {topic: orders, count: 40, partition: round-robin}}
  - {at: 10s, freeze: {consumer: b, for: 20s}}
