title: Reading records again
about: Move the group's commits while it is stopped, or seek from inside.
lesson:
  show: [consumers, group, commit]
  try: >-
    Rewind to 12 s and go back by just five instead: `:reset-offsets: {group: billing, topic:
    orders, to: 15}`
duration: 26s
topics:
  orders: {partitions: 1}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest}
    process: {time: 100ms, commit: after-batch}
steps:
  - {at: 0s, produce: {topic: orders, count: 20}}
  - {at: 0s, start: a}
  - {at: 6s, expect: {committed: 20}}
  - at: 6s
    say:
      text: >-
        a has done all 20 records, but with a bug. To do them again, move the commit back:
        kafka-consumer-groups --reset-offsets --to-earliest --execute. Without --execute it is a
        dry run, which only prints the plan.
      pause: true
  - at: 6s
    ask:
      question: We run that command, with --execute, while a is running. What happens?
      choices: [a starts over at once, a starts over when it restarts, The reset is refused]
      answer: The reset is refused
  - {at: 7s, reset-offsets: {group: billing, topic: orders, to: earliest}}
  - {at: 8s, expect: {committed: 20, happened: refused}}
  - at: 8s
    say:
      text: >-
        Refused: the commit is still at 20. A running member would only overwrite the reset with
        its next commit. The group has to be empty, so we stop a and try again.
      pause: true
  - {at: 9s, stop: a}
  - {at: 11s, reset-offsets: {group: billing, topic: orders, to: earliest}}
  - {at: 12s, expect: {committed: 0, lag: 20}}
  - at: 12s
    say:
      text: The group is empty, and this time the commit has moved back to 0. Now we start a.
      pause: true
  - {at: 13s, start: a}
  - {at: 19s, expect: {processed: 40, duplicates: 20}}
  - at: 19s
    say:
      text: >-
        All 20 have a second tick. The other way needs no stop: the program itself calls seek()
        to move its position. a will now seek to offset 15.
      show: [position, totals]
      pause: true
  - {at: 20s, seek: {consumer: a, to: 15}}
  - {at: 24s, expect: {processed: 45, committed: 20, duplicates: 25}}
  - at: 24s
    say:
      text: >-
        That replayed the last five, so the heading counts 25 repeats. Either way, everything
        that your code does with a record happens again, emails and payments included.
      pause: true
