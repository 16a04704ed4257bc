title: Notice a crash, but not a pause
about: One member freezes for 8 s. Later, another dies.
lesson:
  show: [consumers, group, lag, heartbeat, session, poll-timer]
exercise:
  goal: Ride out the pause with no rebalance, and take over from the dead member within 20 s.
  may-change: [session.timeout.ms, heartbeat.interval.ms, max.poll.interval.ms]
  hints:
    - A frozen process and a dead one look the same to the coordinator. Which timer catches both?
    - >-
      Allow for a heartbeat interval on each side. The session runs from the last heartbeat, and
      the others hear of its end at their next.
  solution: {session.timeout.ms: 15000}
  tempting: {session.timeout.ms: 6000}
  why: >-
    The session must be longer than the longest pause plus a heartbeat interval. Any more than
    that only delays a takeover.
duration: 65s
topics:
  orders: {partitions: 6}
groups:
  billing:
    topics: [orders]
    consumers: [a, b, c]
    config: {auto.offset.reset: earliest}
steps:
  - {at: 0s, produce: {topic: orders, rate: 12, partition: round-robin}}
  - {at: 0s, start: billing}
  - {at: 14.5s, freeze: {consumer: b, for: 8s}}
  - {at: 39s, expect: {rebalances: 1, members: 3}}
  - {at: 40s, crash: c}
  - {at: 60s, expect: {members: 2, held: 6}}
