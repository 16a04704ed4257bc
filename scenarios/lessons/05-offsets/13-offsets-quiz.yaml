title: "Quiz: offsets"
about: Three questions on crashes, commits and resets.
lesson:
  show: [consumers, group, commit, totals]
  quiz: true
duration: 34s
topics:
  orders: {partitions: 1}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, max.poll.records: 5, session.timeout.ms: 6000}
    process: {time: 200ms, commit: after-batch}
steps:
  - {at: 0s, produce: {topic: orders, count: 10}}
  - at: 0s
    ask:
      question: >-
        a commits after each batch of five. It crashes with seven records done, and restarts.
        How many are done twice?
      choices: [0, 2, 7]
      answer: 2
      because: It goes on from its last commit, 5. So offsets 5 and 6 repeat.
  - {at: 0s, start: a}
  - {at: 4.5s, expect: {processed: 7, committed: 5}}
  - {at: 4.5s, crash: a}
  - {at: 5s, start: a}
  - {at: 12.9s, expect: {duplicates: 2, committed: 10}}
  - at: 12.9s
    ask:
      question: >-
        a stops, and four records arrive. It restarts with auto.offset.reset=latest. Does it
        read the four?
      choices: ["Yes", "No"]
      answer: "Yes"
      because: The group has a commit, so auto.offset.reset is not used.
  - {at: 13s, stop: a}
  - {at: 14s, produce: {topic: orders, count: 4}}
  - {at: 14s, configure: {consumer: a, config: {auto.offset.reset: latest}}}
  - {at: 15s, start: a}
  - {at: 20s, expect: {committed: 14, lost: 0}}
  - at: 20s
    ask:
      question: >-
        a stops, its group is deleted, and four more arrive. It restarts, still with latest.
        Does it read these four?
      choices: ["Yes", "No"]
      answer: "No"
      because: With no commit, latest starts at the end of the log.
  - {at: 21s, stop: a}
  - {at: 22s, delete-group: billing}
  - {at: 23s, produce: {topic: orders, count: 4}}
  - {at: 24s, start: a}
  - {at: 30s, expect: {processed: 16, position: 18, lost_by_reset: 4}}
  - at: 30s
    say:
      text: >-
        Two records were repeated, and four were lost. The next chapter is about speed: what to
        do when records arrive faster than you finish them.
      pause: true
