title: An assignor of your own
about: Active and standby, as an example of a rule that Kafka does not ship.
lesson:
  show: [producer, consumers, group, leader, generation]
  try: "See which promises this one keeps: `kafkasim properties active-standby`"
duration: 24s
topics:
  orders: {partitions: 4}
groups:
  billing:
    topics: [orders]
    consumers: [a, b]
    config: {auto.offset.reset: earliest, partition.assignment.strategy: active-standby}
    process: {commit: after-batch}
steps:
  - {at: 0s, produce: {topic: orders, rate: 8, partition: round-robin}}
  - {at: 0s, start: b}
  - at: 0s
    say:
      text: >-
        An assignor runs in the leader, which is one of your own consumers. So you can write
        your own rule. a and b use one called active-standby, which gives a whole topic to
        whoever had it last.
      pause: true
  - {at: 5s, expect: {consumer: b, partitions: 4}}
  - at: 5s
    ask:
      question: >-
        b has all four partitions, and a joins. Will the coordinator insist on a fair share for
        a?
      choices: ["Yes, it evens them out", "No, it passes on the leader's plan"]
      answer: No, it passes on the leader's plan
  - {at: 7s, start: a}
  - {at: 11s, expect: {state: Stable, members: 2, assignor: active-standby}}
  - {at: 11s, expect: {consumer: a, partitions: 0}}
  - at: 11s
    say:
      text: >-
        a is idle: the coordinator does not judge the plan, and would pass on a forgotten
        partition too. A Java leader makes one check of its own, and throws if a cooperative
        assignor moves a partition that is still owned.
      pause: true
  - {at: 13s, stop: b}
  - {at: 18s, expect: {consumer: a, partitions: 4}}
  - at: 18s
    say:
      text: >-
        b left, and all four lines now end at a. That suits work that must all be done in one
        process, with a spare at hand.
      pause: true
