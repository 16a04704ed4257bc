title: The cooperative-sticky assignor
about: Members keep reading what they keep. What moves takes two rounds.
lesson:
  show: [producer, consumers, group, leader, generation]
  try: >-
    Rewind to 17 s and stop a with `:stop: a`. Its partitions are free already, so one round is
    enough.
duration: 24s
topics:
  orders: {partitions: 6}
groups:
  billing:
    topics: [orders]
    consumers: [a, b, c]
    config: {auto.offset.reset: earliest, partition.assignment.strategy: cooperative-sticky}
    process: {commit: async}
steps:
  - {at: 0s, produce: {topic: orders, rate: 12, partition: round-robin}}
  - {at: 0s, start: [a, b]}
  - at: 0s
    say:
      text: >-
        These members use the cooperative-sticky assignor. They will hold on to their partitions
        while they rejoin, and give up only those that have to move.
      pause: true
  - at: 9s
    ask:
      question: >-
        a and b have three partitions each. c joins, and is due two. What does it have when the
        rebalance ends?
      choices: [Two partitions, One partition, Nothing yet]
      answer: Nothing yet
  - {at: 10.5s, start: c}
  - {at: 14.5s, expect: {generation: 2, held: 4, unowned: 2, waiting: 9..12}}
  - {at: 14.5s, expect: {consumer: c, held: 0}}
  - at: 14.5s
    say:
      text: >-
        c has no line, and nor have orders-4 and orders-5. a and b were still reading those, and
        a partition must never have two owners, so round one only took them away. The other four
        never stopped.
      pause: true
  - at: 16s
    expect: {generation: 3, state: Stable, owner: {orders-4: c, orders-5: c}, never: {event: revoked, partition: orders-0}}
  - at: 16s
    say:
      text: >-
        Having let go, a and b rejoined at once, and this second round gave the two free
        partitions to c. The generation has gone from 1 to 3. Two rebalances for one new member
        is normal here.
      pause: true
