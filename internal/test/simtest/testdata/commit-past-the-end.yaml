title: A group starts with an offset past the end of the log
duration: 91s
seed: 392
topics:
  orders: {partitions: 5}
  refunds: {partitions: 3}
  results: {partitions: 2}
  dead-letters: {partitions: 1}
services:
  database: {concurrency: 4}
groups:
  billing:
    topics: [orders]
    consumers:
      a: {config: {group.instance.id: shared, group.protocol: classic, partition.assignment.strategy: sticky, session.timeout.ms: 6000}}
    process: {time: 1s}
    offsets: {orders-0: 18}
steps:
  - {at: 0s, produce: {topic: orders, rate: 1, ramp-to: 5, ramp-over: 20s, keys: 7, hot: 0.5, partition: round-robin}}
  - {at: 0s, start: a}
