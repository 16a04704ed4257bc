title: Two groups, one topic
about: Each group gets every record, and keeps its own place.
lesson:
  show: [consumers, group, commit]
  try: "Rewind to 12 s and stop billing with `:stop: billing`. Does audit notice?"
duration: 26s
topics:
  orders: {partitions: 2}
groups:
  billing:
    topics: [orders]
    consumers: [a, b]
    config: {auto.offset.reset: earliest}
    process: {time: 20ms, commit: after-batch}
  audit:
    topics: [orders]
    consumers: [x]
    config: {auto.offset.reset: earliest, max.poll.records: 2}
    process: {time: 500ms, commit: after-batch}
steps:
  - {at: 0s, produce: {topic: orders, count: 40, partition: round-robin}}
  - at: 0s
    say:
      text: >-
        Two services want the orders, and each has its own group id: billing is quick, and audit
        is slow. There is only one topic. It is drawn twice, as each group sees it.
      pause: true
  - at: 0s
    ask:
      question: There are 40 records. How many does each group get?
      choices: [20 each, 40 each, The quicker group gets most]
      answer: 40 each
  - {at: 0s, start: [billing, audit]}
  - {at: 9s, expect: {group: billing, processed: 40, lag: 0}}
  - at: 9s
    say:
      text: >-
        billing has read all 40: a and b took a partition each, and both commits are at 20.
      group: billing
      pause: true
  - {at: 9s, expect: {group: audit, processed: 10..13}}
  - at: 9s
    say:
      text: >-
        audit has the same records, but its own ticks and its own commits, far behind. Neither
        group holds up the other.
      group: audit
      pause: true
  - {at: 25s, expect: {group: audit, processed: 40, lag: 0}}
  - at: 25s
    say:
      text: >-
        audit got all 40 too. Use the same group id to share work. Use different ones to give
        each service everything.
      group: audit
      pause: true
