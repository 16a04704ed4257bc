title: A fetch that queued behind a lookup times out in a freeze, rested or not
duration: 70s
seed: 8
topics: {orders: 1}
groups:
  billing:
    pattern: 'orders.*'
    consumers: [a]
    config: {auto.offset.reset: earliest, session.timeout.ms: 10000, fetch.min.bytes: 2000, max.poll.interval.ms: 20000, metadata.max.age.ms: 5000, request.timeout.ms: 5000}
    offsets: {orders-0: 0}
steps:
  - {at: 0s, produce: {topic: orders, count: 2}}
  - {at: 4.5s, produce: {topic: orders, count: 2, every: 23s}}
  - {at: 12s, start: a}
  - {at: 40.5s, disconnect: {consumer: a, for: 25s}}
  - {at: 43.5s, freeze: {consumer: a, for: 2s}}
