title: Exactly once, by ignoring repeats
about: Records still repeat, but the second time has no effect.
lesson:
  show: [consumers, commit]
  try: >-
    Turn it off, and compare: `kafkasim compare idempotence --vary process.idempotent=true,false
    --show duplicates,duplicate_effects`
duration: 26s
topics:
  orders: {partitions: 1}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, max.poll.records: 10, session.timeout.ms: 10000}
    process: {time: 500ms, commit: after-batch, idempotent: true}
steps:
  - {at: 0s, produce: {topic: orders, count: 20}}
  - at: 0s
    say:
      text: >-
        Work is idempotent if doing it twice has the same effect as doing it once. This consumer
        stores each order's id along with its charge, and skips an id that it finds there.
      pause: true
  - {at: 0s, start: a}
  - {at: 5.2s, expect: {processed: 4}}
  - at: 5.2s
    ask:
      question: a crashes after four records, before it commits. What happens to those four?
      choices:
        - They come again, and change nothing
        - Kafka does not deliver them again
        - They are charged twice
      answer: They come again, and change nothing
  - {at: 5.3s, crash: a}
  - {at: 6s, start: a}
  - at: 6s
    say:
      text: The new process waits for the old one's session to run out.
      show: [group, session]
  - {at: 25s, expect: {duplicates: 4, duplicate_effects: 0, lost: 0}}
  - at: 25s
    say:
      text: >-
        Four records have two ticks, but the heading says harmlessly: nobody was charged twice.
        Kafka did nothing special. The id and the charge must be stored in one database
        transaction, or a crash can come between those too.
      show: [totals]
      pause: true
