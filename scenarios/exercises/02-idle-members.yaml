title: Six consumers, and four are idle
about: The group reads three topics, and cannot keep up.
lesson:
  show: [consumers, group, generation, lag]
exercise:
  goal: Leave no member idle, and have fewer than 20 records waiting at the end.
  may-change: [consumers, partition.assignment.strategy]
  hints:
    - There are six partitions in all. Where do their lines end?
    - The default assignor shares out each topic by itself.
  solution: {partition.assignment.strategy: roundrobin}
  tempting: {consumers: 12}
  why: >-
    Range gave the first two members a partition of every topic. The other assignors count all
    the topics together.
duration: 60s
topics:
  orders: {partitions: 2}
  payments: {partitions: 2}
  refunds: {partitions: 2}
groups:
  billing:
    topics: [orders, payments, refunds]
    consumers: 6
    process: {time: 100ms}
steps:
  - {at: 0s, start: billing}
  - {at: 8s, produce: {topic: orders, rate: 14, partition: round-robin}}
  - {at: 8s, produce: {topic: payments, rate: 14, partition: round-robin}}
  - {at: 8s, produce: {topic: refunds, rate: 14, partition: round-robin}}
  - {at: 60s, expect: {idle_members: 0, waiting: < 20, lost: 0}}
