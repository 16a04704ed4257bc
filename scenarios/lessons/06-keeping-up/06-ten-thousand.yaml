title: 10,000 records, four ways
about: One consumer or five, with or without workers.
lesson:
  show: [consumers]
  try: >-
    Vary the pool: `kafkasim compare ten-thousand-1 --set process.model=keys --vary
    process.workers=10,100,1000`
duration: 215s
topics:
  input: {partitions: 5}
groups:
  one:
    topics: [input]
    consumers: 1
    offsets: &start {input-0: 0, input-1: 0, input-2: 0, input-3: 0, input-4: 0}
    process: &plain {time: 20ms, commit: after-batch}
  five:
    topics: [input]
    consumers: 5
    offsets: *start
    process: *plain
  one-pool:
    topics: [input]
    consumers: 1
    offsets: *start
    process: &pool {time: 20ms, model: partition-keys, workers: 100, commit-interval: 200ms}
  five-pools:
    topics: [input]
    consumers: 5
    offsets: *start
    process: *pool
steps:
  - {at: 0s, start: [one, five, one-pool, five-pools]}
  - at: 0s
    say:
      text: >-
        10,000 records will arrive on five partitions. Each has its own key, and takes 20 ms of
        waiting. Each bar is a group in the race: one consumer, five, one with 100 workers, and
        five with 100 each.
      pause: true
  - at: 7s
    ask:
      question: "Which finishes first: five plain consumers, or one consumer with 100 workers?"
      choices: [The one with workers, The five consumers, They are about level]
      answer: The one with workers
  - {at: 8s, produce: {topic: input, count: 10000, keys: 10000, partition: round-robin}}
  - {at: 11s, expect: {group: one-pool, processed: 10000, drain_ms: 2s..2.4s}}
  - {at: 11s, expect: {group: five-pools, processed: 10000, drain_ms: 400ms..499ms}}
  - at: 11s
    say:
      text: >-
        one-pool, the one consumer with workers, has filled its bar already. It took 2 s, at 100
        records at a time.
      group: one-pool
      pause: true
  - at: 11s
    say:
      text: >-
        five-pools came first, in under half a second: 500 at a time.
      group: five-pools
      pause: true
  - at: 12s
    say:
      text: The five plain consumers have five records in progress, one square each.
      group: five
  - {at: 50s, expect: {group: five, processed: 10000, drain_ms: 40s..42s}}
  - at: 50s
    say:
      text: >-
        The five plain consumers needed 40 s. With five partitions, that is the best that
        scaling out can do.
      group: five
      pause: true
  - at: 51s
    say:
      text: The top bar, the single plain consumer, has a long way to go.
      group: one
  - {at: 212s, expect: {group: one, processed: 10000, drain_ms: 200s..203s}}
  - at: 212s
    say:
      text: >-
        The single one took 3 min 20 s. For every bar, the time is the total work divided by the
        number of records in progress at once. Partitions limit consumers, but they need not
        limit that.
      group: one
      pause: true
