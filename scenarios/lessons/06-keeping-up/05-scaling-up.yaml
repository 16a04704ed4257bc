title: Scaling up
about: Workers inside one consumer, with one lane for each key.
lesson:
  show: [producer, consumers, commit, lag]
  try: >-
    Rewind to 22 s and send a burst with one key: `:produce: {topic: orders, count: 30, keys:
    [big]}`. How many lanes work on it?
duration: 42s
topics:
  orders: {partitions: 1}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, max.poll.records: 20}
    process: {time: 100ms, jitter: 90ms, commit: after-batch}
steps:
  - {at: 0s, produce: {topic: orders, rate: 30, keys: 10}}
  - {at: 0s, start: a}
  - {at: 8.9s, expect: {lag: '> 180'}}
  - at: 8.9s
    say:
      text: >-
        Thirty records arrive a second, and each waits 100 ms for a database, so the lag grows.
        With one partition, a second consumer would be idle. But a could have many records in
        progress at once.
      pause: true
  - at: 8.9s
    ask:
      question: >-
        We give a 16 worker threads, and never let two records of one key run at once. What
        happens to each key's order?
      choices: [It is kept, It is lost]
      answer: It is kept
  - {at: 9s, stop: a}
  - {at: 9s, configure: {consumer: a, process: {model: keys, commit: completed, commit-interval: 500ms}}}
  - {at: 12s, start: a}
  - {at: 16.5s, expect: {working: 10}}
  - at: 16.5s
    say:
      text: >-
        a now works on ten at once. Each key has a lane: a queue whose records are done in turn.
        The poll loop only hands out records, and commits up to the oldest unfinished one.
      pane: workers
      pause: true
  - {at: 25.9s, expect: {lag: < 25, out_of_order: 0}}
  - at: 25.9s
    say:
      text: >-
        The lag is nearly gone, and no record is marked out of order. Now we restart a as a
        plain thread pool, where any worker takes any record.
      pane: picture
      pause: true
  - {at: 26s, stop: a}
  - {at: 26s, configure: {consumer: a, process: {model: unordered}}}
  - {at: 28s, start: a}
  - {at: 40s, expect: {out_of_order: '> 0'}}
  - at: 40s
    say:
      text: >-
        That is quick too, but the heading counts records that are out of order: a newer one
        with the same key overtook each. Choose the model by the order that you need.
      show: [totals]
      pause: true
