title: Orders go missing in a crash
about: After each crash, a few customers never get their goods.
lesson:
  show: [consumers, group, commit, position, totals, events]
exercise:
  goal: Lose no record, and repeat at most five.
  may-change: [process.commit, max.poll.records, auto.offset.reset]
  hints:
    - Does this consumer commit before its work, or after it?
    - A crash repeats whatever was done since the last commit. How can you keep that small?
  seeds: 5
  solution: {process.commit: after-batch, max.poll.records: 5}
  tempting: {max.poll.records: 1}
  why: >-
    Committing first loses work however small the batch is. Commit afterwards, and the size of a
    batch limits the repeats.
duration: 60s
topics:
  orders: {partitions: 1}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, max.poll.records: 50, session.timeout.ms: 10000}
    process: {time: 200ms, jitter: 100ms, commit: before-batch}
steps:
  - {at: 0s, produce: {topic: orders, count: 100}}
  - {at: 0s, start: a}
  - {at: 9s, crash: a}
  - {at: 10s, start: a}
  - {at: 60s, expect: {lost: 0, duplicates: <= 5, committed: 100}}
