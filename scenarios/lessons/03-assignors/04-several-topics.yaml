title: Several topics
about: Range treats each topic alone, which lines topics up but can leave members idle.
lesson:
  show: [consumers, group, leader, generation]
  try: >-
    Put the assignors side by side, for your own topics and members: see `kafkasim assign
    --help`
duration: 22s
topics:
  orders: {partitions: 2}
  payments: {partitions: 2}
groups:
  billing:
    topics: [orders, payments]
    consumers: [a, b, c, d]
steps:
  - at: 0s
    say:
      text: >-
        This group reads two topics, with two partitions each. That makes four partitions for
        four members.
      pause: true
  - at: 0s
    ask:
      question: Under range, the default, how many members get work?
      choices: [2, 3, 4]
      answer: 2
  - {at: 0s, start: billing}
  - {at: 8s, expect: {idle_members: 2, owner: {orders-0: a, payments-0: a, orders-1: b, payments-1: b}}}
  - at: 8s
    say:
      text: >-
        Range shares out each topic by itself, and always starts with the first member. So every
        line ends at a or b, and c and d are idle.
      pause: true
  - at: 8s
    say:
      text: >-
        It does so on purpose. a has partition 0 of both topics, so an order and a payment with
        the same key meet in one process. You need that to match them up.
      pause: true
  - {at: 10s, stop: billing}
  - {at: 11s, configure: {consumer: billing, config: {partition.assignment.strategy: roundrobin}}}
  - {at: 12s, start: billing}
  - at: 12s
    say:
      text: The group restarts with round-robin.
  - {at: 20s, expect: {idle_members: 0, owner: {orders-0: a, payments-0: c}}}
  - at: 20s
    say:
      text: >-
        Now all four work, but orders-0 and payments-0 are apart. Choose range when topics must
        line up, and another assignor when they need not.
      pause: true
