title: Processing models on even load
about: By record, by partition or by key, and what polling on a timer costs.
lesson:
  try: >-
    Give every group the timer: `kafkasim compare even-load --vary
    process.poll-every=10ms,500ms`
duration: 18s
topics:
  input: {partitions: 2}
groups:
  sequential: {topics: [input], consumers: [a], process: {time: 1s}}
  poll-partitions: {topics: [input], consumers: [b], process: {time: 1s, model: poll-partitions}}
  partitions: {topics: [input], consumers: [c], process: {time: 1s, model: partitions, poll-every: 500ms}}
  keys: {topics: [input], consumers: [d], process: {time: 1s, model: keys}}
steps:
  - {at: 0s, start: [a, b, c, d]}
  - at: 0s
    say:
      text: >-
        Ten records of 1 s each will arrive together, on two partitions, with three keys. Four
        groups take them in four ways. The first, sequential, does one at a time.
      pause: true
  - at: 0s
    say:
      text: >-
        poll-partitions runs a batch's partitions side by side, and polls when all are done.
        partitions has a lane for each partition, and polls on a 500 ms timer. keys has a lane
        for each key.
      pause: true
  - at: 5s
    ask:
      question: Which finishes first?
      choices: [poll-partitions, partitions, keys]
      answer: keys
  - {at: 6.1s, produce: {topic: input, count: 10, keys: 3, partition: round-robin}}
  - {at: 7.5s, expect: {group: keys, working: 3}}
  - at: 7.5s
    say:
      text: keys has three lanes running, one for each key.
      pane: workers
      group: keys
      pause: true
  - {at: 10.5s, expect: {group: keys, processed: 10, drain_ms: 4s..4.1s}}
  - at: 10.5s
    say:
      text: >-
        keys took 4 s, since its longest lane holds four records. The longest lane always sets
        the time.
      pane: charts
      group: keys
      pause: true
  - {at: 12.5s, expect: {group: poll-partitions, processed: 10, drain_ms: 5s..5.1s}}
  - {at: 12.5s, expect: {group: partitions, processed: 10, drain_ms: 5.2s..6.1s}}
  - at: 12.5s
    say:
      text: >-
        Both partition models have two lanes of five. poll-partitions took 5 s, and partitions a
        little longer. That is only its timer: the records sat waiting for its next poll.
      pane: charts
      group: partitions
      pause: true
  - {at: 17s, expect: {group: sequential, processed: 10, drain_ms: 10s..10.1s}}
  - at: 17s
    say:
      text: >-
        sequential took 10 s. On even load, the simple poll-partitions is as good as a lane for
        each partition. The next lesson makes the load uneven.
      pane: charts
      group: sequential
      pause: true
