title: The topic grows
about: Partitions are added while the group is running.
lesson:
  show: [producer, consumers, group, commit, totals]
exercise:
  goal: Lose no record, and finish each within 30 s of its arrival.
  may-change: [auto.offset.reset, metadata.max.age.ms, max.poll.records]
  hints:
    - How soon does the group find out about new partitions?
    - A new partition has no commit. Where does its reader start?
  solution: {auto.offset.reset: earliest, metadata.max.age.ms: 20000}
  tempting: {metadata.max.age.ms: 5000}
  why: >-
    Refreshing sooner shortens the gap, but never closes it. Only earliest reads what was
    written during it.
duration: 2m
topics:
  orders: {partitions: 2}
groups:
  billing:
    topics: [orders]
    consumers: [a, b]
    process: {time: 10ms}
steps:
  - {at: 0s, start: billing}
  - {at: 8s, produce: {topic: orders, rate: 10, count: 900, partition: round-robin}}
  - {at: 21s, add-partitions: {topic: orders, to: 6}}
  - {at: 21s, produce: {topic: orders, count: 60, partition: round-robin}}
  - {at: 2m, expect: {processed: '>= 960', lost: 0, latency_max_ms: <= 30s}}
