title: Ten minutes with 100 members and 1,000 partitions
duration: 10m
topics:
  orders: {partitions: 1000}
groups:
  billing:
    topics: [orders]
    consumers: 100
    config: {auto.offset.reset: earliest, partition.assignment.strategy: cooperative-sticky}
    process: {time: 50ms}
steps:
  - {at: 0s, produce: {topic: orders, rate: 200, keys: 50000}}
  - {at: 0s, start: billing}
  - {at: 20s, crash: billing-77}
