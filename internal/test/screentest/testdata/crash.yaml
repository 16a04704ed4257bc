# b crashes, and d is started again before the coordinator has noticed.
duration: 90s
topics: {orders: {partitions: 6}}
groups:
  billing:
    topics: [orders]
    consumers: [a, b, c, d]
    config: {auto.offset.reset: earliest, partition.assignment.strategy: round-robin}
    process: {time: 5ms}
steps:
  - {at: 0s, produce: {topic: orders, rate: 12, partition: round-robin}}
  - {at: 0s, start: [a, b, c, d]}
  - {at: 15s, crash: b}
  - {at: 35s, crash: d}
  - {at: 36s, start: d}
