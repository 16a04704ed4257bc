title: One member is overloaded under cooperative-sticky
about: Both members have four partitions. One is flat out and the other nearly idle.
lesson:
  show: [consumers, lag]
  try: >-
    Press v to play the variant called fixed, or read it with `kafkasim run overloaded-member
    --variant fixed`
duration: 60s
topics:
  orders: {partitions: 2}
  refunds: {partitions: 6}
groups:
  billing:
    topics: [orders, refunds]
    consumers: [a, b]
    config: {partition.assignment.strategy: cooperative-sticky, max.poll.records: 10}
    process: {time: 100ms}
variants:
  fixed: {partition.assignment.strategy: range}
steps:
  - at: 0s
    say:
      text: >-
        a and b will share a busy topic, orders, and a quiet one, refunds. Watch the lag of each
        row.
      pause: true
  - {at: 0s, start: a}
  - {at: 4s, start: b}
  - {at: 12s, produce: {topic: orders, rate: 15, partition: round-robin}}
  - {at: 12s, produce: {topic: refunds, rate: 1, partition: round-robin}}
  - at: 58s
    variant: base
    ask:
      question: a and b have four partitions each. Why is only a falling behind?
      choices:
        - a is the leader, which costs time
        - a's machine is slower
        - a has both partitions of the busy topic
      answer: a has both partitions of the busy topic
  - {at: 59s, variant: base, expect: {owner: {orders-0: a, orders-1: a}, waiting: '> 200'}}
  - {at: 59s, variant: base, expect: {consumer: b, partitions: 4, busy: < 10%}}
  - at: 59s
    variant: base
    say:
      text: >-
        Both rows of orders end at a. The sticky assignors even out the number of partitions,
        and look neither at topics nor at traffic. Range splits each topic, or the busy topic
        can have a group of its own.
      pause: true
  - {at: 59s, variant: fixed, expect: {owner: {orders-0: a, orders-1: b}, waiting: < 10}}
  - at: 59s
    variant: fixed
    say:
      text: Range gives a and b one row of orders each, and both keep up.
      pause: true
