title: Keep reading through a rebalance
about: A member joins while another is stuck, and the whole group stops.
lesson:
  show: [consumers, group, generation, commit, totals]
exercise:
  goal: Keep the healthy member reading while the group waits, and process no record twice.
  may-change: [partition.assignment.strategy, process.commit-on-revoke, session.timeout.ms]
  hints:
    - A member is cooperative only if every assignor in its list is.
    - >-
      Auto-commit does not run during a rebalance. When is the last chance to commit a partition
      that moves?
  solution: {partition.assignment.strategy: cooperative-sticky, process.commit-on-revoke: true}
  tempting: {partition.assignment.strategy: sticky}
  why: >-
    Only cooperative-sticky lets a keep its partitions while it waits. What it reads meanwhile
    has to be committed when one is revoked.
duration: 50s
topics:
  orders: {partitions: 6}
groups:
  billing:
    topics: [orders]
    consumers: [a, b, c]
    config: {auto.offset.reset: earliest}
    process: {time: 10ms}
steps:
  - {at: 0s, produce: {topic: orders, rate: 30, partition: round-robin}}
  - {at: 0s, start: [a, b]}
  - {at: 9.5s, stall: {consumer: b, for: 20s}}
  - {at: 10.5s, start: c}
  - {at: 25s, expect: {consumer: a, held: '>= 2'}}
  - {at: 50s, expect: {members: 3, duplicates: 0, lost: 0, waiting: < 10}}
