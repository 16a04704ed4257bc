title: Processing models on uneven load
about: A model that waits for its whole batch cannot see new work.
lesson:
  try: >-
    Compare all the models: `kafkasim compare uneven-load --vary
    process.model=sequential,poll-partitions,partitions,keys,unordered`
duration: 28s
topics:
  input: {partitions: 2}
groups:
  poll-partitions: {topics: [input], consumers: [b], process: {time: 1s, model: poll-partitions}}
  partitions: {topics: [input], consumers: [c], process: {time: 1s, model: partitions}}
  keys: {topics: [input], consumers: [d], process: {time: 1s, model: keys}}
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
        poll-partitions runs a batch's partitions side by side, and polls again when all are
        done. How long does it take?
      choices: [10 s, 13 s, 20 s]
      answer: 20 s
  - {at: 6s, produce: {topic: input, count: 10, keys: 3, partition: 0}}
  - {at: 9s, produce: {topic: input, count: 10, keys: [red, green, blue], partition: 1}}
  - {at: 11.5s, expect: {group: poll-partitions, working: 1}}
  - at: 11.5s
    say:
      text: >-
        Only one lane is busy. The first batch held one partition, and b will not poll again
        until it is finished. It has not seen the other ten.
      pane: workers
      group: poll-partitions
      pause: true
  - {at: 11.5s, expect: {group: partitions, working: 2}}
  - at: 11.5s
    say:
      text: c keeps polling while its workers run, so it started on the second partition at once.
      pane: workers
      group: partitions
      pause: true
  - {at: 27s, expect: {group: poll-partitions, processed: 20, drain_ms: 20s..20.2s}}
  - {at: 27s, expect: {group: partitions, processed: 20, drain_ms: 13s..13.2s}}
  - {at: 27s, expect: {group: keys, processed: 20, drain_ms: 7s..7.2s}}
  - at: 27s
    say:
      text: >-
        poll-partitions took 20 s, no better than one at a time. partitions took 13 s, and keys
        7 s. Real load is uneven, so it pays to keep polling.
      pane: charts
      group: poll-partitions
      pause: true
