title: What a rolling deploy costs
about: The same deploy under eager, cooperative, static and KIP-848.
lesson:
  show: [consumers, group, generation]
  try: >-
    Put all four in one table: `kafkasim compare rolling-deploy --vary
    variant=eager,cooperative,static,kip848 --show rebalances,partitions_moved,unread_ms`
duration: 75s
topics:
  orders: {partitions: 12}
groups:
  billing:
    topics: [orders]
    consumers: [a, b, c, d]
    config: {auto.offset.reset: earliest}
    process: {time: 50ms, commit-on-revoke: true}
variants:
  eager: {partition.assignment.strategy: range}
  cooperative: {partition.assignment.strategy: cooperative-sticky}
  static: {group.instance.id: '{name}'}
  kip848: {group.protocol: consumer}
steps:
  - {at: 0s, start: billing}
  - {at: 11s, produce: {topic: orders, rate: 24, partition: round-robin}}
  - at: 12s
    variant: base
    say:
      text: >-
        A rolling deploy restarts the members one at a time. Each is down for 5 s. This group
        has four members and the default settings, and is in its first generation.
      pause: true
  - at: 12s
    variant: base
    ask:
      question: How many rebalances does the deploy cause?
      choices: [1, 4, 8]
      answer: 8
  - {at: 12s, variant: kip848, expect: {state: Stable, partitions_moved: 9}}
  - at: 12s
    variant: kip848
    say:
      text: >-
        With no initial delay, the first member took everything and then handed nine partitions
        on, so that each has three. Those nine count as moved, though the deploy has not begun.
      pause: true
  - {at: 13s, roll: {consumer: billing, down: 5s, wait: 9s}}
  - at: 14s
    variant: base
    say:
      text: Watch the members stop and start in turn. The generation counts rebalances.
  - {at: 74s, variant: base, expect: {rebalances: 9, partitions_moved: '> 30', lost: 0}}
  - at: 74s
    variant: base
    say:
      text: >-
        Eight, so this is generation 9: one rebalance for each stop and one for each start.
        Every member gave up everything each time, and partitions changed hands over 30 times.
      pause: true
  - at: 74s
    variant: base
    say:
      text: >-
        The timeline shows each member's gap, and a rebalance at both ends of it. This lesson's
        variants play the deploy with other settings. Cooperative and KIP-848 move fewer
        partitions, but each waits a heartbeat or two.
      hide: [picture]
      pane: timeline
      pause: true
  - at: 74s
    variant: base
    say:
      text: >-
        Static members move none, but their partitions wait out each restart. Here eager leaves
        partitions unread for the least time, because every member polls promptly. Its risk is
        that one slow member stops them all.
      pause: true
  - {at: 74s, variant: eager, expect: {rebalances: 9, partitions_moved: '> 33', unread_ms: < 40s, lost: 0}}
  - {at: 74s, variant: cooperative, expect: {partitions_moved: 24, unread_ms: '> 40s', lost: 0}}
  - {at: 74s, variant: static, expect: {rebalances: 1, partitions_moved: 0, unread_ms: '>= 60s', lost: 0}}
  - {at: 74s, variant: kip848, expect: {partitions_moved: 33, unread_ms: '> 40s', lost: 0}}
