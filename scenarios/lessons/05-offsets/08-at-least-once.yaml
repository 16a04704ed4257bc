title: At least once
about: Commit after the work, and a crash repeats records.
lesson:
  show: [consumers, commit]
  try: "Commit after each record: `kafkasim run at-least-once --variant each-record`"
duration: 26s
topics:
  orders: {partitions: 1}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, max.poll.records: 10, session.timeout.ms: 10000}
    process: {time: 500ms, commit: after-batch}
variants:
  each-record: {process.commit: after-record}
steps:
  - {at: 0s, produce: {topic: orders, count: 20}}
  - at: 0s
    variant: base
    say:
      text: >-
        Here is the same crash, with the two steps the other way round. a polls ten records,
        works through them, and only then commits.
      pause: true
  - {at: 0s, start: a}
  - {at: 5.2s, variant: base, expect: {committed: 0, processed: 4}}
  - at: 5.2s
    variant: base
    ask:
      question: >-
        a has finished four records, and crashes. There are 20 in all. How many will have been
        processed in the end, counting repeats?
      choices: [14, 20, 24]
      answer: 24
  - {at: 5.3s, crash: a}
  - {at: 6s, start: a}
  - at: 6s
    say:
      text: The new process waits for the old one's session to run out.
      show: [group, session]
  - {at: 25s, variant: base, expect: {processed: 24, duplicates: 4, lost: 0}}
  - {at: 25s, variant: each-record, expect: {duplicates: 0, lost: 0, committed: 20}}
  - at: 25s
    variant: each-record
    say:
      text: >-
        With a commit after each record, none has a second tick this time. A crash between a
        record and its commit would still repeat that one.
      pause: true
  - at: 25s
    variant: base
    say:
      text: >-
        24: offsets 0 to 3 have two ticks, and none is lost. This is at-least-once, the usual
        choice. If the work is charging a card, four customers paid twice.
      show: [totals]
      pause: true
