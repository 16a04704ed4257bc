title: At least once
about: Commit after the work, and a crash repeats records.
lesson:
  try: >-
    Committing more often narrows the gap, though it never closes it: `kafkasim compare
    at-least-once --vary process.commit=after-batch,after-record`
duration: 26s
topics:
  orders: {partitions: 1}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, max.poll.records: 10, session.timeout.ms: 10000}
    process: {time: 500ms, commit: after-batch}
steps:
  - {at: 0s, produce: {topic: orders, count: 20}}
  - at: 0s
    say:
      text: >-
        Here is the same crash, with the two steps the other way round. a polls ten records,
        works through them, and then commits.
      pause: true
  - {at: 0s, start: a}
  - {at: 5.2s, expect: {committed: 0, processed: 4}}
  - at: 5.2s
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
      pane: members
  - {at: 25s, expect: {processed: 24, duplicates: 4, lost: 0}}
  - at: 25s
    say:
      text: >-
        24: offsets 0 to 3 were done twice, and none was lost. This is at-least-once, the usual
        choice. If the work is charging a card, four customers paid twice.
      pane: records
      pause: true
