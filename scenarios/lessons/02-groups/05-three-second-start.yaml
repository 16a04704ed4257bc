title: Why starting takes three seconds
about: An empty group waits for more members before its first rebalance.
lesson:
  show: [consumers, group]
  try: >-
    Rewind to 17 s and add one more with `:add-consumer: {group: billing, name: d}`. When does
    the wait end now?
duration: 22s
topics:
  orders: {partitions: 6}
groups:
  billing:
    topics: [orders]
    consumers: [a, b, c]
steps:
  - {at: 0s, start: a}
  - {at: 2.8s, expect: {state: PreparingRebalance, held: 0}}
  - at: 2.8s
    say:
      text: >-
        a joined at once, but has no partition yet, and the heading counts down. An empty group
        waits 3 s in case more members are starting. The broker's
        group.initial.rebalance.delay.ms sets this.
      pause: true
  - {at: 3.3s, expect: {state: Stable, held: 6}}
  - at: 4s
    say:
      text: Nobody came, so a got all six lines.
      pause: true
  - {at: 6s, stop: a}
  - at: 6s
    say:
      text: a stops, and the group is empty again.
  - {at: 9s, expect: {state: Empty}}
  - at: 9s
    ask:
      question: a starts at 10 s, b at 11 s and c at 14 s. When does anyone get a partition?
      choices: [At 13 s, At 17 s, At 19 s]
      answer: At 19 s
  - {at: 10s, start: a}
  - {at: 11s, start: b}
  - {at: 14s, start: c}
  - {at: 18.8s, expect: {held: 0}}
  - {at: 19.3s, expect: {state: Stable, members: 3, held: 6, happened: {event: assigned, since: 10s, times: 3}}}
  - at: 21s
    say:
      text: >-
        The timeline shows the past, with each rebalance as a block. If anyone joins during a 3
        s wait, another whole wait follows. It makes for a slow start, but one rebalance did the
        work of three.
      pane: timeline
      pause: true
