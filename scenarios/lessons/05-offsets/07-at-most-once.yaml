title: At most once
about: Commit before the work, and a crash loses records.
lesson:
  show: [consumers, commit]
  try: "Ask what became of one of them: `kafkasim why at-most-once orders-0@7`"
duration: 21s
topics:
  orders: {partitions: 1}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, max.poll.records: 10, session.timeout.ms: 10000}
    process: {time: 500ms, commit: before-batch}
steps:
  - {at: 0s, produce: {topic: orders, count: 20}}
  - at: 0s
    say:
      text: >-
        Doing the work and committing it are two steps, and a crash can come between them. This
        consumer commits first: it polls ten records, commits, and then works.
      pause: true
  - {at: 0s, start: a}
  - {at: 5.2s, expect: {committed: 10, processed: 4}}
  - at: 5.2s
    ask:
      question: >-
        a has committed 10, and has finished four records. It crashes now, and restarts. What
        becomes of the other six?
      choices: [They are delivered again, They are never processed]
      answer: They are never processed
  - {at: 5.3s, crash: a}
  - {at: 6s, start: a}
  - at: 6s
    say:
      text: The new process waits for the old one's session to run out.
      show: [group, session]
  - {at: 20s, expect: {processed: 14, lost_committed_early: 6, duplicates: 0, lag: 0}}
  - at: 20s
    say:
      text: >-
        Offsets 4 to 9 have a cross: they are lost. The commit is at the end, so Kafka thinks
        that all is well. This is at-most-once: never twice, but sometimes not at all.
      show: [totals]
      pause: true
