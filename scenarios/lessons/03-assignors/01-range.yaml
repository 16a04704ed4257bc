title: The range assignor
about: The default rule cuts a topic into blocks.
lesson:
  show: [consumers, group, leader, generation]
  try: >-
    Count the moves under each rule: `kafkasim compare range --vary
    partition.assignment.strategy=range,roundrobin,sticky`
duration: 18s
topics:
  orders: {partitions: 7}
groups:
  billing:
    topics: [orders]
    consumers: [a, b, c]
steps:
  - at: 0s
    say:
      text: >-
        The leader is about to share these seven partitions between a, b and c. The rule that it
        uses is called an assignor. The setting partition.assignment.strategy chooses it, and by
        default that is range.
      pause: true
  - at: 0s
    ask:
      question: >-
        Range sorts the members and gives each a block of neighbouring partitions. With seven
        partitions and three members, who gets three?
      choices: ["a, the first", "c, the last", It is random]
      answer: a, the first
  - {at: 0s, start: billing}
  - {at: 8s, expect: {assignor: range, owner: {orders-0: a, orders-2: a, orders-3: b, orders-4: b, orders-5: c, orders-6: c}}}
  - at: 8s
    say:
      text: >-
        a has 0 to 2, b has 3 and 4, and c has 5 and 6. What does not divide evenly goes to the
        first members. The heading names the assignor.
      pause: true
  - at: 9s
    ask:
      question: a leaves, so its three partitions have to move. How many move in all?
      choices: [3, 4, 7]
      answer: 4
  - {at: 10s, stop: a}
  - {at: 15s, expect: {partitions_moved: 4, owner: {orders-0: b, orders-3: b, orders-4: c}}}
  - at: 15s
    say:
      text: >-
        b has a's three, but orders-4 also went from b to c, though both stayed. Range cuts the
        blocks afresh each time, and ignores who had what.
      pause: true
