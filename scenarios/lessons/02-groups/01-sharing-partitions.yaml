title: A group shares the partitions
about: Consumers with one group id split a topic between them.
lesson:
  show: [producer, consumers, group]
  try: "Rewind to 19 s and stop one with `:stop: b`. Who gets its partition?"
duration: 26s
topics:
  orders: {partitions: 4}
groups:
  billing:
    topics: [orders]
    consumers: [a, b, c, d]
    config: {auto.offset.reset: earliest}
    process: {time: 20ms, commit: after-batch}
steps:
  - {at: 0s, produce: {topic: orders, rate: 8, partition: round-robin}}
  - {at: 0s, start: a}
  - at: 0s
    say:
      text: >-
        Consumers with the same group id form a consumer group, and are its members. The group
        on the right is called billing. So far only a has started.
      pause: true
  - {at: 5s, expect: {consumer: a, partitions: 4}}
  - at: 5s
    say:
      text: >-
        With nobody to share with, a owns all four partitions: every line ends at a.
      pause: true
  - at: 6s
    ask:
      question: b joins the group. What does it get?
      choices: [A copy of every record, Every second record of each partition, Two whole partitions]
      answer: Two whole partitions
  - {at: 7s, start: b}
  - {at: 11s, expect: {owner: {orders-0: a, orders-1: a, orders-2: b, orders-3: b}, duplicates: 0}}
  - at: 11s
    say:
      text: >-
        Two of the lines now end at b. Sharing the partitions out again is called a rebalance.
        Each has only one owner in a group, which is what keeps its records in order.
      pause: true
  - {at: 13s, start: [c, d]}
  - at: 13s
    say:
      text: c and d join too. Watch the lines.
  - {at: 18s, expect: {owner: {orders-0: a, orders-1: b, orders-2: c, orders-3: d}}}
  - {at: 25s, expect: {duplicates: 0, lost: 0, waiting: <= 1}}
  - at: 25s
    say:
      text: >-
        Four members, one line each. The commits belong to the group, so each new owner went on
        where the last one stopped. Nothing was missed or read twice.
      show: [commit]
      pause: true
