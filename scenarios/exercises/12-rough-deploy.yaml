title: A deploy that kills
about: The members use thread pools, and the deploy kills each without warning.
lesson:
  show: [consumers, group, commit, lag, session, totals]
exercise:
  goal: Lose no record, and keep the lag under 100 throughout.
  may-change:
    - process.commit
    - process.commit-interval
    - group.instance.id
    - partition.assignment.strategy
    - process.workers
  hints:
    - There are two faults. First, what does auto-commit do with records that are still in the pool?
    - >-
      A killed member holds its partitions for 45 s, unless its successor can claim them. {name}
      stands for a consumer's name.
    - Lag counts from the last commit, so commit often.
  seeds: 3
  solution: {process.commit: completed, process.commit-interval: 1s, group.instance.id: '{name}'}
  tempting: {process.commit: completed, partition.assignment.strategy: cooperative-sticky}
  why: >-
    Committing only finished work stops the losses. A static member's successor takes over at
    once, without waiting for the session to end.
duration: 80s
topics:
  orders: {partitions: 6}
groups:
  billing:
    topics: [orders]
    consumers: [a, b, c]
    process: {model: keys, time: 1500ms, jitter: 500ms, commit: auto}
steps:
  - {at: 0s, start: billing}
  - {at: 8s, produce: {topic: orders, rate: 12, keys: 200, for: 60s}}
  - {at: 21.5s, roll: {consumer: billing, down: 3s, wait: 8s, kill: true}}
  - {at: 80s, expect: {lost: 0, peak_lag: < 100, committed: 720}}
