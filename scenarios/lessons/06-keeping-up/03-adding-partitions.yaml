title: Adding partitions
about: More partitions make room for more consumers, but keys move.
lesson:
  show: [producer, consumers]
  try: >-
    See what the default auto.offset.reset does to new partitions: `kafkasim run
    unread-partitions`
duration: 40s
topics:
  orders: {partitions: 2}
groups:
  billing:
    topics: [orders]
    consumers: [a, b]
    config: {auto.offset.reset: earliest, max.poll.records: 1, metadata.max.age.ms: 10000}
    process: {time: 1s, commit: after-batch}
steps:
  - {at: 0s, produce: {topic: orders, count: 25, keys: [pink]}}
  - {at: 0s, start: billing}
  - {at: 7s, expect: {partition: orders-0, log_end: 25}}
  - at: 7s
    say:
      text: >-
        25 records with the key pink are queued in orders-0. To make room for more consumers, we
        grow the topic from two partitions to four.
      pause: true
  - at: 7s
    ask:
      question: Then five more pink records are written. Are they processed after the first 25?
      choices: ["Yes, a key keeps its order", Not necessarily]
      answer: Not necessarily
  - {at: 8s, add-partitions: {topic: orders, to: 4}}
  - {at: 8.5s, produce: {topic: orders, count: 5, keys: [pink]}}
  - {at: 9.5s, expect: {generation: 1}}
  - at: 9.5s
    say:
      text: >-
        The hash now picks among four, so pink goes to orders-2, which has no reader yet. The
        group finds new partitions only every metadata.max.age.ms: 10 s here, 5 minutes by
        default.
      pause: true
  - {at: 20s, expect: {partition: orders-2, done: 5}}
  - {at: 20s, expect: {partition: orders-0, done: < 15}}
  - at: 20s
    say:
      text: >-
        b has finished the five newest pink records. Old records stay where they are, so a is
        still busy with those. Each one that it finishes now is marked out of order.
      pause: true
  - {at: 38s, expect: {processed: 30, out_of_order: '> 0'}}
  - at: 38s
    say:
      text: >-
        Most of orders-0 was done after newer records with the same key. If order by key
        matters, let the group drain before you add partitions. Better still, start with enough
        of them.
      show: [totals]
      pause: true
