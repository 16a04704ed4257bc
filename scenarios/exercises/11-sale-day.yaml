title: Ten times the traffic
about: Orders climb to 200 a second on four partitions. Each waits about 100 ms for a database.
lesson:
  show: [producer, consumers, group, lag, totals]
exercise:
  goal: Finish 99% of the records within 2 s, and keep each key's records in order.
  may-change: [consumers, process.model, process.workers]
  hints:
    - 200 records a second at 100 ms each means at least 20 in progress at once.
    - Partitions allow only four lanes. What is there more of, that still keeps the order you need?
  seeds: 3
  solution: {process.model: keys, process.workers: 32}
  tempting: {consumers: 24}
  why: >-
    Only four consumers can have a partition. A lane for each key gives enough records in
    progress, and keeps each key in order.
duration: 70s
topics:
  orders: {partitions: 4}
groups:
  billing:
    topics: [orders]
    consumers: 2
    process: {time: 100ms, jitter: 50ms, outliers: 1%, outlier-time: 800ms}
steps:
  - {at: 0s, start: billing}
  - {at: 8s, produce: {topic: orders, rate: 20, ramp-to: 200, ramp-over: 20s, for: 55s, keys: 100}}
  - {at: 70s, expect: {waiting: 0, lost: 0, out_of_order: 0, latency_p99_ms: <= 2s}}
