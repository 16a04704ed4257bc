title: A stable group follows its coordinator and its leaders without a rebalance
duration: 80s
brokers: 3
topics: {orders: 3}
groups:
  g: {topics: [orders], consumers: [a, b], config: {auto.offset.reset: earliest}}
variants:
  kip848: {group.protocol: consumer}
steps:
  - {at: 0s, produce: {topic: orders, rate: 10, count: 600, keys: 30}}
  - {at: 0s, start: g}
  - {at: 20s, stop-broker: 1}
  - {at: 25s, start-broker: 1}
  - {at: 30s, crash-broker: 2}
  - {at: 45s, start-broker: 2}
  - {at: 50s, stop-broker: 3}
  - at: 80s
    expect:
      committed: 600
      duplicates: 0
      happened: coordinator-lost
      never: [error, lost, {event: assigned, since: 19s}]
