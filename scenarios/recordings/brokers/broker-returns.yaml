title: A broker comes back, and takes over when the other one stops
duration: 46s
brokers: 2
topics: {orders: {partitions: 2}}
groups:
  billing:
    topics: [orders]
    config: {auto.offset.reset: earliest, session.timeout.ms: 20000, heartbeat.interval.ms: 1000}
    process: {commit: after-batch}
    consumers: [a, b]
steps:
  - {at: 0s, produce: {topic: orders, rate: 3, partition: round-robin}}
  - {at: 0.3s, start: a}
  - {at: 1.7s, start: b}
  - {at: 12s, stop-broker: 1}
  - {at: 17s, start-broker: 1}
  - {at: 35s, stop-broker: 2}
  - {at: 40.6s, stop: b}
