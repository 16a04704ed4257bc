duration: 30s
topics: {orders: {partitions: 400}}
groups:
  billing: {topics: [orders], consumers: 40, config: {auto.offset.reset: earliest}}
steps:
  - {at: 0s, produce: {topic: orders, rate: 200, partition: round-robin}}
  - {at: 0s, start: billing}
  - {at: 15s, crash: billing-33}
