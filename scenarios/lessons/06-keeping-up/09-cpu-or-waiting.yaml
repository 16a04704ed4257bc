title: CPU or waiting?
about: Workers overlap waiting for free. Computing needs cores.
lesson:
  show: [consumers]
  try: >-
    Add cores: `kafkasim compare even --set process.model=unordered --vary process.cores=1,2,10`
duration: 24s
topics:
  input: {partitions: 1}
groups:
  waiting:
    topics: [input]
    consumers: [a]
    offsets: &start {input-0: 0}
    process: {time: 1s, model: keys, commit-interval: 100ms}
  four-cores:
    topics: [input]
    consumers: [b]
    offsets: *start
    process: {time: 1s, model: keys, cores: 4, commit-interval: 100ms}
  one-core:
    topics: [input]
    consumers: [c]
    offsets: *start
    process: {time: 1s, model: keys, cores: 1, commit-interval: 100ms}
steps:
  - {at: 0s, start: [a, b, c]}
  - at: 0s
    say:
      text: >-
        Each bar is a consumer with 16 workers, and will get 16 records of 1 s. The top one
        spends that second waiting for a database. The other two spend it computing, on four
        cores and on one.
      pause: true
  - at: 5s
    ask:
      question: How long does one-core take, with its 16 workers?
      choices: [1 s, 4 s, 16 s]
      answer: 16 s
  - {at: 6s, produce: {topic: input, count: 16, keys: 16}}
  - {at: 7.5s, expect: {group: waiting, processed: 16, drain_ms: 1s..1.1s}}
  - at: 7.5s
    say:
      text: >-
        one-core will need 16 s, as you will see. The top bar is full after 1 s: sixteen threads
        can all wait at the same time.
      group: waiting
      pause: true
  - {at: 10.5s, expect: {group: four-cores, processed: 16, drain_ms: 4s..4.1s}}
  - {at: 10.5s, expect: {group: one-core, working: 16, processed: 0}}
  - at: 10.5s
    say:
      text: >-
        four-cores took 4 s. one-core has all 16 records in progress and none finished: they
        take turns on its one core.
      group: one-core
      pause: true
  - {at: 23s, expect: {group: one-core, processed: 16, drain_ms: 16s..16.1s}}
  - at: 23s
    say:
      text: >-
        one-core took 16 s, just what one thread would take. Before you add workers, find out
        whether the time goes on waiting or on computing.
      group: one-core
      pause: true
