title: A member with fifty partitions works on only one or two
about: After an outage most partitions stand still, though their owner is busy.
lesson:
  show: [consumers, lag]
  try: >-
    Press v to play the variant called fixed, or read it with `kafkasim run starved-partitions
    --variant fixed`
duration: 20s
topics:
  orders: {partitions: 50}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest}
    process: {time: 10ms, commit: after-batch}
variants:
  fixed: {max.partition.fetch.bytes: 20000}
steps:
  - at: 0s
    say:
      text: >-
        a comes back from an outage, to a backlog on all of its fifty partitions. The strip at
        the top has a column for each. Once a owns them, a column's height will be its lag.
      pane: partitions
      hide: [picture]
      pause: true
  - {at: 0s, produce: {topic: orders, count: 50000, partition: round-robin, size: 1000}}
  - {at: 0s, start: a}
  - at: 18s
    variant: base
    ask:
      question: >-
        a owns fifty partitions with 1,000 records each. After 15 s of work, 48 have not moved.
        Why?
      choices:
        - They are paused
        - Their broker is slow
        - poll() empties one partition's buffer before the next
      answer: poll() empties one partition's buffer before the next
  - {at: 19s, variant: base, expect: {last_poll_partitions: <= 2, paused: 0, processed: '> 1500'}}
  - {at: 19s, variant: base, expect: {partition: orders-2, done: 0}}
  - at: 19s
    variant: base
    say:
      text: >-
        Only the first two columns have dropped. a fetched up to 1 MB from each partition, and
        poll() hands that out a partition at a time. Nothing is stuck. A smaller
        max.partition.fetch.bytes makes the turns shorter.
      pane: partitions
      pause: true
  - {at: 19s, variant: fixed, expect: {last_poll_partitions: '> 10', processed: '> 1500'}}
  - {at: 19s, variant: fixed, expect: {partition: orders-49, done: '> 0'}}
  - at: 19s
    variant: fixed
    say:
      text: >-
        With 20 KB from each partition at a time, the last poll holds a few records from each of
        many partitions. All fifty move.
      pane: workers
      pause: true
