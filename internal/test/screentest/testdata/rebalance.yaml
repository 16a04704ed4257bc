# A stalled member holds up a rebalance, in an eager group and a cooperative one.
duration: 40s
topics: {orders: {partitions: 6}}
groups:
  eager:
    topics: [orders]
    consumers: [a, b, c]
    config: {auto.offset.reset: earliest}
  cooperative:
    topics: [orders]
    consumers: [x, y, z]
    config: {auto.offset.reset: earliest, partition.assignment.strategy: cooperative-sticky}
steps:
  - {at: 0s, produce: {topic: orders, rate: 30, partition: round-robin}}
  - {at: 0s, start: [a, b, x, y]}
  - {at: 9s, stall: {consumer: b, for: 20s}}
  - {at: 9s, stall: {consumer: y, for: 20s}}
  - {at: 10s, start: [c, z]}
