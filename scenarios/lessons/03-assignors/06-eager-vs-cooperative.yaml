title: Eager against cooperative
about: The same slow rebalance in two groups. One stops and the other keeps reading.
lesson:
  show: [consumers, group]
  try: >-
    Rewind to 15 s and crash the stuck members with `:crash: [b, y]`. How long do the groups
    wait now?
duration: 40s
topics:
  orders: {partitions: 6}
groups:
  eager:
    topics: [orders]
    consumers: [a, b, c]
    config: {auto.offset.reset: earliest, auto.commit.interval.ms: 1000, partition.assignment.strategy: range}
    process: {time: 10ms}
  cooperative:
    topics: [orders]
    consumers: [x, y, z]
    config: {auto.offset.reset: earliest, auto.commit.interval.ms: 1000, partition.assignment.strategy: cooperative-sticky}
    process: {time: 10ms}
steps:
  - {at: 0s, produce: {topic: orders, rate: 30, partition: round-robin}}
  - {at: 0s, start: [a, b, x, y]}
  - at: 0s
    say:
      text: >-
        Two groups read the same partitions. In the eager one, members will give up all of
        theirs when a rebalance starts. In the cooperative one, they will give up only those
        that move.
      pause: true
  - at: 9s
    ask:
      question: >-
        In each group one member is stuck for 20 s, just as a third joins. In which group does
        the healthy member keep reading?
      choices: [In both, Only in the cooperative group, In neither]
      answer: Only in the cooperative group
  - {at: 9.5s, stall: {consumer: [b, y], for: 20s}}
  - {at: 10.5s, start: [c, z]}
  - {at: 25s, expect: {group: eager, consumer: a, held: 0}}
  - {at: 25s, expect: {group: eager, state: PreparingRebalance, waiting: '> 400'}}
  - at: 25s
    say:
      text: >-
        The eager group has stopped altogether. a is healthy, but it gave up its partitions at
        12 s, and has no line while the group waits for b to rejoin.
      group: eager
      pause: true
  - {at: 25s, expect: {group: cooperative, consumer: x, held: 3}}
  - {at: 25s, expect: {group: cooperative, state: PreparingRebalance, waiting: < 250}}
  - at: 25s
    say:
      text: >-
        The cooperative group waits just as long. But x has kept its three lines, and those rows
        have ticks up to their ends. Only y's records pile up.
      group: cooperative
      pause: true
  - {at: 39s, expect: {group: eager, state: Stable, rebalances: 2, duplicates: 0}}
  - {at: 39s, expect: {group: cooperative, state: Stable, rebalances: '> 2', duplicates: '> 0'}}
  - at: 39s
    say:
      text: >-
        It has a price: more rounds, and the repeats that its heading counts. Those records were
        read during the rebalance, when auto-commit is held up, and then moved. Committing when
        they are revoked prevents that.
      show: [totals]
      group: cooperative
      pause: true
