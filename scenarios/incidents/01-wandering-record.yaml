title: One record passes from member to member
about: The group keeps rebalancing, and one partition never moves on.
lesson:
  show: [consumers, group, commit, poll-timer]
  try: >-
    Press v to play the variant called fixed, or read it with `kafkasim run wandering-record
    --variant fixed`
duration: 42s
topics:
  orders: {partitions: 2}
groups:
  billing:
    topics: [orders]
    consumers: [a, b]
    config: {max.poll.interval.ms: 10000, max.poll.records: 1}
    process: {time: 20ms, commit: after-batch, records: [{record: orders-0@5, time: 20s}]}
variants:
  fixed: {max.poll.interval.ms: 30000}
steps:
  - at: 0s
    say:
      text: Two members will get 40 records, and are allowed 10 s between polls. Watch orders-0.
      pause: true
  - {at: 0s, start: billing}
  - {at: 7s, produce: {topic: orders, count: 40, partition: round-robin}}
  - at: 40s
    variant: base
    ask:
      question: >-
        First a was evicted, then b, and now a again. Batches hold one record, and most take 20
        ms. What is wrong?
      choices:
        - One record outlasts the poll interval
        - Heartbeats are getting lost
        - The batches are too large
      answer: One record outlasts the poll interval
  - {at: 41s, variant: base, expect: {partition: orders-0, committed: 5}}
  - at: 41s
    variant: base
    expect: {duplicates: '>= 1', happened: [{event: poll-timeout, consumer: a}, {event: poll-timeout, consumer: b}]}
  - at: 41s
    variant: base
    say:
      text: >-
        The commit is stuck at offset 5, which takes 20 s when the limit is 10 s. Each owner is
        evicted and its commit refused, so the next gets the same record. The limit has to cover
        the slowest record.
      pause: true
  - {at: 41s, variant: fixed, expect: {committed: 40, duplicates: 0, never: poll-timeout}}
  - at: 41s
    variant: fixed
    say:
      text: >-
        With max.poll.interval.ms at 30 s, the slow record was done once, and both commits are
        at the end.
      pause: true
