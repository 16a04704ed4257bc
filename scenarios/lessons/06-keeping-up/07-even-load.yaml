title: Processing models on even load
about: By record, by partition or by key, and what polling on a timer costs.
lesson:
  show: [consumers]
  try: >-
    Compare the models by their names in a file: `kafkasim compare even --vary
    process.model=sequential,poll-partitions,partitions,keys`
duration: 18s
topics:
  input: {partitions: 2}
groups:
  one-by-one:
    topics: [input]
    consumers: [a]
    offsets: &start {input-0: 0, input-1: 0}
    process: {time: 1s, commit: after-batch}
  by-batch:
    topics: [input]
    consumers: [b]
    offsets: *start
    process: {time: 1s, model: poll-partitions, commit: after-batch}
  by-partition:
    topics: [input]
    consumers: [c]
    offsets: *start
    process: {time: 1s, model: partitions, poll-every: 500ms, commit-interval: 100ms}
  by-key:
    topics: [input]
    consumers: [d]
    offsets: *start
    process: {time: 1s, model: keys, commit-interval: 100ms}
steps:
  - {at: 0s, start: [a, b, c, d]}
  - at: 0s
    say:
      text: >-
        Ten records of 1 s each will arrive together, on two partitions, with three keys. Each
        bar is a group that takes them in its own way. one-by-one is a plain consumer.
      pause: true
  - at: 0s
    say:
      text: >-
        by-batch runs a batch's partitions side by side, and polls when all are done.
        by-partition has a lane for each partition, and polls on a 500 ms timer. by-key has a
        lane for each key.
      pause: true
  - at: 5s
    ask:
      question: Which finishes first?
      choices: [by-batch, by-partition, by-key]
      answer: by-key
  - {at: 6.1s, produce: {topic: input, count: 10, keys: 3, partition: round-robin}}
  - {at: 7.5s, expect: {group: by-key, working: 3}}
  - at: 7.5s
    say:
      text: >-
        Nobody has finished yet, but by-key is ahead. Each square is a record in progress, and
        by-key has three: a lane for each key.
      group: by-key
      pause: true
  - {at: 10.5s, expect: {group: by-key, processed: 10, drain_ms: 4s..4.1s}}
  - at: 10.5s
    say:
      text: >-
        by-key took 4 s, since its longest lane holds four records. The longest lane always sets
        the time.
      group: by-key
      pause: true
  - {at: 12.5s, expect: {group: by-batch, processed: 10, drain_ms: 5s..5.1s}}
  - {at: 12.5s, expect: {group: by-partition, processed: 10, drain_ms: 5.2s..6.1s}}
  - at: 12.5s
    say:
      text: >-
        by-batch and by-partition both have two lanes of five. The first took 5 s, and the
        second up to a second more. That is only its timer: the records sat waiting for its next
        poll.
      group: by-partition
      pause: true
  - {at: 17s, expect: {group: one-by-one, processed: 10, drain_ms: 10s..10.1s}}
  - at: 17s
    say:
      text: >-
        one-by-one took 10 s. On even load, the simple by-batch is as good as a lane for each
        partition. The next lesson makes the load uneven.
      group: one-by-one
      pause: true
