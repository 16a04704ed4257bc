title: "Quiz: assignors"
about: Three questions on who gets what, and who stops.
lesson:
  show: [consumers, group, leader, generation]
  quiz: true
duration: 24s
topics:
  orders: {partitions: 1}
  payments: {partitions: 1}
  refunds: {partitions: 1}
groups:
  billing:
    topics: [orders, payments, refunds]
    consumers:
      a: {}
      b: {}
      c: {}
      d: {config: {partition.assignment.strategy: roundrobin}}
steps:
  - at: 0s
    ask:
      question: >-
        Three members with default settings read three topics of one partition each. How are
        they shared?
      choices: [One each, One member gets all three]
      answer: One member gets all three
      because: Range shares out each topic by itself, starting with the first member.
  - {at: 0s, start: [a, b, c]}
  - {at: 8s, expect: {consumer: a, partitions: 3}}
  - at: 8s
    ask:
      question: d lists only roundrobin, and tries to join. What happens?
      choices: [The group changes to roundrobin, "d is outvoted, and uses range", d is refused]
      answer: d is refused
      because: A member must list an assignor that all the others list.
  - {at: 9s, start: d}
  - {at: 11s, expect: {members: 3, happened: InconsistentGroupProtocolException}}
  - at: 11s
    ask:
      question: c, which owns nothing, leaves. Does a give up its partitions?
      choices: ["Yes, and then gets them back", "No, since nothing has to move"]
      answer: Yes, and then gets them back
      because: The default list is eager, so every rebalance revokes everything.
  - {at: 13s, stop: c}
  - {at: 17s, expect: {partitions_moved: 0, happened: {event: revoked, consumer: a, partition: orders-0}}}
  - at: 17s
    say:
      text: >-
        The last block in a's row is that rebalance: a let go, though nothing moved. The next
        chapter is about members that do not leave politely.
      pane: timeline
      pause: true
