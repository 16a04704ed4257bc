title: Some failures pass, and one does not
about: A few records fail twice and then work. One will never work.
lesson:
  show: [consumers, group, commit, lag, totals, events]
exercise:
  goal: Process all 59 good records, and send only the bad one to the topic orders-dead.
  may-change: [process.on-error, process.retries, process.backoff, process.dead-letter]
  hints:
    - Retrying for ever blocks the partition. Never retrying gives up on good records.
    - When process.retries run out, the record goes to process.dead-letter if that is set.
  solution: {process.retries: 3, process.dead-letter: orders-dead}
  tempting: {process.on-error: dead-letter, process.dead-letter: orders-dead}
  why: >-
    A few retries get past the passing failures. The dead-letter topic takes the one that is
    left, so that nothing is lost.
duration: 60s
topics:
  orders: {partitions: 1}
  orders-dead: {partitions: 1}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest}
    process:
      time: 100ms
      commit: after-record
      on-error: retry
      records:
        - {record: orders-0@24, fails: always}
        - {every: 10, fails: 2}
steps:
  - {at: 0s, produce: {topic: orders, count: 60}}
  - {at: 0s, start: a}
  - {at: 60s, expect: {processed: 59, dead_lettered: 1, lost: 0}}
