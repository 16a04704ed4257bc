title: Wait out the outage, in Spring
about: A payment service wants 8 s between attempts, and Spring gives up too soon.
exercise:
  goal: >-
    One order fails its first 12 attempts. Get all 40 orders processed within 3 minutes, with none
    lost and nobody leaving the group.
  may-change: [process.retries, process.on-error, session.timeout.ms]
  hints:
    - What does Spring's error handler do after its tenth attempt?
    - More retries are not enough. Compare one back-off with max.poll.interval.ms, which is 6 s.
    - A paused container goes on polling. Look at process.on-error.
  solution: {process.retries: 15, process.on-error: pause-retry}
  tempting: {process.retries: 15, session.timeout.ms: 120000}
  why: >-
    After nine retries Spring logs the record and commits past it, so it needs more. And each
    back-off was a sleep of 8 s with no poll, unless the container is paused for it instead.
duration: 3m
topics:
  orders: {partitions: 1}
groups:
  billing:
    client: spring
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, max.poll.interval.ms: 6000}
    process: {time: 50ms, records: [{record: orders-0@7, fails: 12}], backoff: 8s}
steps:
  - {at: 0s, produce: {topic: orders, count: 40}}
  - {at: 0s, start: a}
  - {at: 3m, expect: {processed: 40, lost: 0, committed: 40, never: poll-timeout}}
