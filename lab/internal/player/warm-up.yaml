title: Both protocols, every assignor and transactions, so that their classes are loaded
duration: 9s
topics: {in: 4, out: 1}
groups:
  classic:
    topics: [in]
    config: {auto.offset.reset: earliest, max.poll.records: 5, heartbeat.interval.ms: 200, partition.assignment.strategy: [sticky, range, roundrobin]}
    process: {commit: after-batch}
    consumers: {a: , b: {process: {commit: async}}}
  cooperative:
    pattern: in
    config: {auto.offset.reset: earliest, max.poll.records: 5, partition.assignment.strategy: [cooperative-sticky]}
    process: {model: keys}
    consumers: [c]
  consumer:
    topics: [in]
    config: {auto.offset.reset: earliest, group.protocol: consumer}
    consumers: {d: {process: {commit: transaction, output: out}}, e: }
steps:
  - {at: 0s, produce: {topic: in, count: 200, keys: 9}}
  - {at: 0s, produce: {topic: in, rate: 50, keys: 9}}
  - {at: 0s, start: [classic, cooperative, consumer]}
  - {at: 5s, freeze: {consumer: a, for: 100ms}}
  - {at: 5s, delay: {consumer: a, by: 1ms}}
  - {at: 6s, add-partitions: {topic: in, to: 5}}
  - {at: 6s, delete-records: {topic: in, before: 1}}
  - {at: 7s, stop: [b, e]}
  - {at: 7s, reset-offsets: {group: classic, topic: in, to: latest}}
