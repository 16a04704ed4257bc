title: The group that gets nowhere
about: A consumer is busy all the time, but its lag never falls.
lesson:
  show: [consumers, group, commit, position, heartbeat, session, poll-timer, totals, events]
exercise:
  goal: Get all 600 records committed within 11 minutes, with none done twice.
  may-change: [session.timeout.ms, heartbeat.interval.ms, max.poll.records]
  hints:
    - Watch the two timers in a's box. Which one runs out?
    - A record takes 1 s, and a batch must be done within max.poll.interval.ms, 5 minutes.
  solution: {max.poll.records: 100}
  tempting: {session.timeout.ms: 900000}
  why: >-
    A batch of 500 took over 8 minutes, so the consumer left the group before it could commit.
    The session had nothing to do with it.
duration: 11m
topics:
  orders: {partitions: 1}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest}
    process: {time: 1s, commit: after-batch}
steps:
  - {at: 0s, produce: {topic: orders, count: 600}}
  - {at: 0s, start: a}
  - {at: 11m, expect: {committed: 600, duplicates: 0}}
