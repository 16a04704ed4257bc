title: Notice a crash sooner
duration: 30s
exercise:
  goal: a has both partitions by the end.
  may-change: [session.timeout.ms, max.poll.interval.ms]
  hints: [Who notices a crash?, Which timer does it use?]
  solution: {session.timeout.ms: 10000}
  tempting: {max.poll.interval.ms: 10000}
  why: The session is what runs out.
topics:
  orders: {partitions: 2}
groups:
  billing: {topics: [orders], consumers: [a, b]}
steps:
  - {at: 0s, start: [a, b]}
  - {at: 10s, crash: b}
  - {at: 30s, expect: {owner: {orders-1: a}}}
