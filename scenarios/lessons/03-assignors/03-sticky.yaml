title: The sticky assignor
about: It moves as few partitions as it can, but still stops the whole group.
lesson:
  show: [consumers, group, leader, generation]
  myth: The sticky assignor avoids stopping the group.
  try: >-
    Compare the time that partitions go unread: `kafkasim compare sticky --vary
    partition.assignment.strategy=sticky,cooperative-sticky`
duration: 32s
topics:
  orders: {partitions: 6}
groups:
  billing:
    topics: [orders]
    consumers: [a, b, c]
    config: {partition.assignment.strategy: sticky}
steps:
  - {at: 0s, start: billing}
  - at: 0s
    say:
      text: >-
        The sticky assignor will give a, b and c equal shares too. But in later rebalances it
        looks at who had what, and leaves all that it can in place.
      pause: true
  - at: 8s
    ask:
      question: Each member has two partitions. a leaves. How many move?
      choices: [2, 4, 6]
      answer: 2
  - {at: 10s, stop: a}
  - {at: 14s, expect: {partitions_moved: 2, owner: {orders-1: b, orders-4: b, orders-2: c, orders-5: c}}}
  - at: 14s
    say:
      text: >-
        Only a's two moved, 0 and 3. b still has 1 and 4, and c still has 2 and 5. Sticky
        remembers only what it assigned itself, so after a change from another assignor it
        starts afresh.
      pause: true
  - at: 15.5s
    ask:
      question: >-
        a comes back while c is busy for 10 s, so the rebalance has to wait. Does b read its
        partitions meanwhile?
      choices: ["Yes, they stick to it", "No"]
      answer: "No"
  - {at: 16s, stall: {consumer: c, for: 10s}}
  - {at: 16s, start: a}
  - {at: 22s, expect: {consumer: b, held: 0}}
  - at: 22s
    say:
      text: >-
        b has no lines. It gave up everything in order to rejoin, and now waits for c, which is
        stalled. Rebalancing in this way is called eager. Range and round-robin are eager too.
      pause: true
  - {at: 30s, expect: {state: Stable, partitions_moved: 4, owner: {orders-0: b, orders-1: b}}}
  - at: 30s
    say:
      text: >-
        b has 0 and 1 again, which it need never have let go. Sticky decides where partitions
        end up. It does not keep them flowing on the way.
      pause: true
