title: "Quiz: groups"
about: Four questions on members, owners and rebalances.
lesson:
  show: [consumers, group]
  quiz: true
duration: 20s
topics:
  orders: {partitions: 3}
groups:
  billing:
    topics: [orders]
    consumers: [a, b, c, d, e]
    config: {auto.offset.reset: earliest}
  audit:
    topics: [orders]
    consumers: [x]
    config: {auto.offset.reset: earliest}
steps:
  - {at: 0s, produce: {topic: orders, count: 30, partition: round-robin}}
  - at: 0s
    ask:
      question: Five members of one group read a topic with three partitions. How many are idle?
      choices: [0, 2, 4]
      answer: 2
      because: A partition has one owner in a group, so only three can work.
  - {at: 0s, start: billing}
  - {at: 7.9s, expect: {group: billing, idle_members: 2, processed: 30}}
  - at: 7.9s
    ask:
      question: >-
        They have read all 30 records. A second group now reads the topic from its start. How
        many records does it get?
      choices: [0, 15, 30]
      answer: 30
      because: Reading removes nothing, and each group has its own commits.
  - {at: 8s, start: x}
  - {at: 12.5s, expect: {group: audit, processed: 30}}
  - at: 12.5s
    ask:
      question: >-
        a leaves the first group at 13 s. The others heartbeat at 12 s, 15 s and 18 s. When do
        they hear of it?
      choices: [At 13 s, At 15 s, At 18 s]
      answer: At 15 s
      because: News of a rebalance comes in the reply to a heartbeat.
  - at: 12.5s
    ask:
      question: Does the second group rebalance too?
      choices: ["Yes, since it reads the same topic", "No"]
      answer: "No"
      because: Groups know nothing of each other.
  - {at: 13s, stop: a}
  - {at: 14.8s, expect: {group: billing, state: PreparingRebalance, never: {event: revoked, consumer: b}}}
  - {at: 16s, expect: {group: billing, state: Stable, generation: 2}}
  - {at: 19s, expect: {group: audit, generation: 1}}
  - at: 19s
    say:
      text: >-
        billing has shared out its partitions again, and audit never noticed. The next chapter
        is about the rule that decides who gets which.
      group: billing
      pause: true
