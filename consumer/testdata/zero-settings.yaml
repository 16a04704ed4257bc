title: Waits of zero still let time pass
duration: 5s
broker: {group.initial.rebalance.delay.ms: 0}
topics: {orders: 1}
groups:
  g:
    topics: [orders]
    consumers: [a, b]
    config: {auto.offset.reset: earliest, fetch.max.wait.ms: 0, auto.commit.interval.ms: 0, retry.backoff.ms: 0, metadata.max.age.ms: 0}
variants:
  kip848: {group.protocol: consumer}
steps:
  - {at: 0s, produce: {topic: orders, count: 10}}
  - {at: 0s, start: g}
  - {at: 5s, expect: {committed: 10}}
