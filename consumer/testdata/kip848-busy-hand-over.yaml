title: A busy KIP-848 member spreads a hand-over across three polls, with batches between
duration: 15s
topics: {orders: 2, refunds: 1}
groups:
  g:
    topics: [orders]
    consumers:
      a: {topics: [orders, refunds]}
    config: {group.protocol: consumer, auto.offset.reset: earliest, max.poll.records: 10}
    process: {time: 200ms}
steps:
  - {at: 0s, produce: {topic: orders, count: 100, partition: 0}}
  - {at: 0s, start: a}
  - {at: 1s, subscribe: {consumer: a, topics: [orders]}}
  # The heartbeat at 5.1 s brings the news. The poll at 6.1 s commits.
  - {at: 8s, expect: {committed: 30, never: revoked}}
  - {at: 10s, expect: {happened: [revoked, {event: assigned, times: 1}]}}
  - {at: 10.2s, expect: {happened: {event: assigned, times: 2}}}
