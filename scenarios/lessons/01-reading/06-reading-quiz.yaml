title: "Quiz: reading"
about: Four questions on partitions, keys, polls and commits.
lesson:
  show: [producer, consumers, commit, position]
  quiz: true
duration: 22s
topics:
  orders: {partitions: 3}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, max.poll.records: 5}
    process: {time: 500ms, commit: after-batch}
steps:
  - at: 0s
    ask:
      question: >-
        Eight records with one key go to a new topic with three partitions. How many partitions
        get records?
      choices: [One, Two, Three]
      answer: One
      because: A key always hashes to the same partition.
  - {at: 1s, produce: {topic: orders, count: 8, keys: [pink]}}
  - {at: 1.9s, expect: {partition: orders-1, log_end: 8}}
  - at: 1.9s
    ask:
      question: a polls five of them and has finished two. What is its position?
      choices: [0, 2, 5]
      answer: 5
      because: The position moves when poll() returns records, before any work is done.
  - {at: 2s, start: a}
  - {at: 6.3s, expect: {processed: 2, position: 5}}
  - at: 6.3s
    ask:
      question: a finishes all eight, offsets 0 to 7. What does it commit?
      choices: [7, 8, 9]
      answer: 8
      because: A commit holds the next offset to read.
  - {at: 11s, expect: {processed: 8, committed: 8}}
  - at: 11s
    ask:
      question: a stops, and three more records arrive. What is the lag?
      choices: [0, 3, 11]
      answer: 3
      because: Lag is the end of the log, 11, minus the commit, 8.
  - {at: 12s, stop: a}
  - {at: 13s, produce: {topic: orders, count: 3, keys: [pink]}}
  - {at: 14s, expect: {lag: 3, log_end: 11}}
  - at: 14s
    say:
      text: >-
        The lag is 3, from the commit to the end. That is how one consumer reads. The next
        chapter shares the work between several.
      show: [lag]
      pause: true
