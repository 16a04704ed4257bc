title: Customers are charged twice
about: Each record charges a card. One member freezes, and later one crashes.
lesson:
  show: [consumers, group, commit, session, totals]
exercise:
  goal: Charge every order exactly once.
  may-change: [process.commit, max.poll.records, process.idempotent]
  hints:
    - A frozen member wakes up and finishes the record in its hands. Can any commit stop that?
    - If repeats cannot be prevented, make them harmless.
  seeds: 3
  solution: {process.idempotent: true}
  tempting: {process.commit: after-record, max.poll.records: 1}
  why: >-
    No timing of commits gives exactly one effect outside Kafka. The work itself has to
    recognise a repeat.
duration: 2m
topics:
  orders: {partitions: 2}
groups:
  billing:
    topics: [orders]
    consumers: [a, b]
    config: {auto.offset.reset: earliest, max.poll.records: 10, session.timeout.ms: 10000}
    process: {time: 400ms, jitter: 100ms, commit: after-batch}
steps:
  - {at: 0s, produce: {topic: orders, count: 200, partition: round-robin}}
  - {at: 0s, start: billing}
  - {at: 11s, freeze: {consumer: b, for: 20s}}
  - {at: 41s, crash: a}
  - {at: 2m, expect: {duplicate_effects: 0, lost: 0, committed: 200}}
