title: Processing models on uneven load
about: A model that waits for its whole batch cannot see new work.
lesson:
  show: [consumers]
  try: >-
    Rewind to 12 s and type `:produce: {topic: input, count: 5, keys: [gold], partition: 1}`.
    Who starts on them first?
duration: 28s
topics:
  input: {partitions: 2}
groups:
  by-batch:
    topics: [input]
    consumers: [b]
    offsets: &start {input-0: 0, input-1: 0}
    process: {time: 1s, model: poll-partitions, commit: after-batch}
  by-partition:
    topics: [input]
    consumers: [c]
    offsets: *start
    process: {time: 1s, model: partitions, commit-interval: 100ms}
  by-key:
    topics: [input]
    consumers: [d]
    offsets: *start
    process: {time: 1s, model: keys, commit-interval: 100ms}
steps:
  - {at: 0s, start: [b, c, d]}
  - at: 0s
    say:
      text: >-
        This time ten records of 1 s arrive on one partition, and 3 s later ten more on the
        other. One at a time, they would take 20 s.
      pause: true
  - at: 5s
    ask:
      question: >-
        The group by-batch runs a batch's partitions side by side, and polls again when all are
        done. How long does it take?
      choices: [10 s, 13 s, 20 s]
      answer: 20 s
  - {at: 6s, produce: {topic: input, count: 10, keys: 3, partition: 0}}
  - {at: 9s, produce: {topic: input, count: 10, keys: [red, green, blue], partition: 1}}
  - {at: 11.5s, expect: {group: by-batch, working: 1}}
  - at: 11.5s
    say:
      text: >-
        It will take 20 s: by-batch has only one record in progress. Its first batch held one
        partition, and it will not poll again until that is finished. It has not seen the other
        ten.
      group: by-batch
      pause: true
  - {at: 11.5s, expect: {group: by-partition, working: 2}}
  - at: 11.5s
    say:
      text: >-
        by-partition has two in progress. It keeps polling while its workers run, so it started
        on the second partition at once.
      group: by-partition
      pause: true
  - {at: 27s, expect: {group: by-batch, processed: 20, drain_ms: 20s..20.2s}}
  - {at: 27s, expect: {group: by-partition, processed: 20, drain_ms: 13s..13.2s}}
  - {at: 27s, expect: {group: by-key, processed: 20, drain_ms: 7s..7.2s}}
  - at: 27s
    say:
      text: >-
        by-batch took 20 s, no better than one at a time. by-partition took 13 s, and by-key 7
        s. Real load is uneven, so it pays to keep polling.
      group: by-batch
      pause: true
