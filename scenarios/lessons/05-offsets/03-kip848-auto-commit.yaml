title: Auto-commit under KIP-848
about: The commit can cover the batch in hand, and then a crash loses records.
lesson:
  show: [consumers, group, commit, position]
  myth: A plain poll loop with auto-commit never loses records.
  try: >-
    See the cure, and a seed with which the race goes the other way: `kafkasim compare
    kip848-auto-commit --show lost,duplicates`
duration: 32s
broker: {group.consumer.min.session.timeout.ms: 10000, group.consumer.session.timeout.ms: 10000, group.consumer.min.heartbeat.interval.ms: 3000, group.consumer.heartbeat.interval.ms: 3000}
topics:
  orders: {partitions: 1}
groups:
  classic:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, max.poll.records: 10, session.timeout.ms: 10000}
    process: {time: 600ms}
  kip848:
    topics: [orders]
    consumers: [x]
    config: {auto.offset.reset: earliest, max.poll.records: 10, group.protocol: consumer}
    process: {time: 600ms}
variants:
  after-batch: {process.commit: after-batch}
  lucky: {seed: 11}
steps:
  - {at: 0s, start: [a, x]}
  - {at: 4s, produce: {topic: orders, count: 20}}
  - at: 5s
    variant: base
    say:
      text: >-
        a uses the classic protocol, and x uses KIP-848. Both are Java clients with auto-commit,
        and both finish each batch of ten before they poll again.
      pause: true
  - at: 5s
    variant: base
    ask:
      question: Both will crash in the middle of their second batch. Which of them can lose records?
      choices: [Neither, Only x, Both]
      answer: Only x
  - {at: 12.6s, expect: {group: classic, processed: 14, position: 20, committed: 10}}
  - {at: 12.6s, variant: base, expect: {group: kip848, processed: 14, position: 20, committed: 20}}
  - at: 12.6s
    variant: base
    say:
      text: >-
        Both are at work on offset 14. a's poll() committed 10 before it took this batch. x's
        poll() only signalled a background thread, which woke after the position had moved, and
        committed 20.
      pause: true
  - {at: 12.7s, crash: [a, x]}
  - {at: 13s, start: [a, x]}
  - at: 13s
    say:
      text: Both crash. The new processes wait for the old sessions to run out.
      show: [session]
  - {at: 31s, expect: {group: classic, lost: 0, duplicates: 4}}
  - {at: 31s, variant: base, expect: {group: kip848, lost_committed_early: 6, duplicates: 0}}
  - at: 31s
    variant: base
    say:
      text: >-
        Each went on from its commit. a did four records twice, and lost none. x began at 20, so
        offsets 14 to 19 have a cross: they are lost.
      show: [totals]
      pause: true
  - at: 31s
    variant: base
    say:
      text: >-
        Those crosses come from a race between two threads, so a test may pass. Here the
        scenario's seed settles it. The cure is to set enable.auto.commit=false, and to commit
        after each batch.
      pause: true
  - {at: 31s, variant: after-batch, expect: {group: kip848, lost: 0, duplicates: 4}}
  - at: 31s
    variant: after-batch
    say:
      text: x committed only after each batch. It repeats four records, like a, and loses none.
      show: [totals]
      pause: true
  - {at: 31s, variant: lucky, expect: {group: kip848, lost: 0, duplicates: 4}}
  - at: 31s
    variant: lucky
    say:
      text: >-
        With this seed x's background thread woke before the position moved, and committed 10.
        Nothing is lost, though the code and the settings are the same.
      show: [totals]
      pause: true
