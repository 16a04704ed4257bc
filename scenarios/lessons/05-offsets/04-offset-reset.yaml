title: What auto.offset.reset does
about: It chooses where to start only when there is no usable commit.
lesson:
  show: [consumers, group, commit]
  myth: auto.offset.reset=earliest replays a group that has commits.
  try: "See the third value, none, refuse to guess: `kafkasim run reset-none`"
duration: 22s
topics:
  orders: {partitions: 1}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    process: {time: 100ms}
steps:
  - {at: 0s, produce: {topic: orders, count: 10}}
  - at: 0s
    say:
      text: >-
        Ten records are waiting, and this group is new: there is no commit mark.
        auto.offset.reset says where to start in that case. Its default is latest.
      pause: true
  - {at: 0s, start: a}
  - {at: 5s, produce: {topic: orders, count: 5}}
  - {at: 9s, expect: {processed: 5, lost_by_reset: 10, committed: 15}}
  - at: 9s
    say:
      text: >-
        a started at the end. It read five new records, but the first ten have a cross: the
        group will never read them. With earliest it would have started at offset 0.
      show: [totals]
      pause: true
  - at: 9.9s
    ask:
      question: >-
        We want those ten, so we restart a with auto.offset.reset=earliest. What does it read?
      choices: [All 15, The ten that it missed, Nothing]
      answer: Nothing
  - {at: 10s, stop: a}
  - {at: 11s, configure: {consumer: a, config: {auto.offset.reset: earliest}}}
  - {at: 12s, start: a}
  - {at: 20s, expect: {processed: 5, position: 15, never: {event: offset-reset, since: 12s}}}
  - at: 20s
    say:
      text: >-
        Nothing. The group has a commit now, at 15, and a commit always wins. The setting counts
        only if there is none, or if that offset is gone: a topic deletes records after its
        retention time, 7 days by default.
      pause: true
