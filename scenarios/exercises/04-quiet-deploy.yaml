title: A deploy with no rebalance
about: Each member holds a large cache for its partitions, and takes 50 s to restart.
lesson:
  show: [consumers, group, generation, session]
exercise:
  goal: Get through the deploy without any partition changing hands.
  may-change: [partition.assignment.strategy, group.instance.id, session.timeout.ms]
  hints:
    - Any member that leaves loses its partitions, whatever the assignor. Which kind does not leave?
    - In a value, {name} stands for each consumer's own name.
    - How long does the coordinator keep a static member's place?
  solution: {group.instance.id: '{name}', session.timeout.ms: 70000}
  tempting: {group.instance.id: '{name}'}
  why: >-
    A static member's partitions are kept for one session timeout. The default, 45 s, is shorter
    than this restart.
duration: 3m30s
topics:
  orders: {partitions: 6}
groups:
  billing:
    topics: [orders]
    consumers: [a, b, c]
    config: {auto.offset.reset: earliest}
steps:
  - {at: 0s, produce: {topic: orders, rate: 6, partition: round-robin}}
  - {at: 0s, start: billing}
  - {at: 10s, roll: {consumer: billing, down: 50s, wait: 10s}}
  - {at: 3m30s, expect: {partitions_moved: 0, members: 3, waiting: < 10, never: error}}
