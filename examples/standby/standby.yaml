title: One active consumer and a standby
duration: 70s
topics:
  orders: {partitions: 3}
groups:
  billing:
    topics: [orders]
    consumers: [a, b]
    config:
      partition.assignment.strategy: active-standby
      session.timeout.ms: 10000
      auto.offset.reset: earliest
    process: {time: 20ms}
steps:
  - {at: 0s, produce: {topic: orders, rate: 15, partition: round-robin}}
  - {at: 0s, start: [a, b]}
  - {at: 10s, say: a reads all three partitions. b is a member with nothing to do.}
  - {at: 10s, expect: {owner: {orders-0: a, orders-1: a, orders-2: a}}}
  - {at: 20s, crash: a}
  - {at: 40s, say: "a's session has run out, and b has taken over."}
  - {at: 40s, expect: {owner: {orders-0: b, orders-1: b, orders-2: b}}}
  - {at: 45s, start: a}
  - {at: 60s, say: a is back as the standby. b stays active.}
  - {at: 60s, expect: {members: 2, owner: {orders-0: b, orders-1: b, orders-2: b}}}
