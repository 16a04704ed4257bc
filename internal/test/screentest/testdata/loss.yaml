# A crash after an early commit, with a topic that nobody reads.
duration: 30s
topics: {orders: {partitions: 1}, spare: {partitions: 1}}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, max.poll.records: 10, session.timeout.ms: 6000}
    process: {time: 500ms, commit: before-batch}
steps:
  - {at: 0s, produce: {topic: orders, count: 1000}}
  - {at: 0s, start: a}
  - {at: 5.2s, crash: a}
  - {at: 13s, start: a}
