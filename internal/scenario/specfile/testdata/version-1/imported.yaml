# Guessed: records are 100 bytes with no key, and no more arrive; add a produce step with a rate for live traffic.
# Guessed: billing commits after each batch (process.commit), since enable.auto.commit is false.
# Guessed: a record takes 10ms (process.time), and the run lasts 5m.
# Left out: what makes no difference here: bootstrap.servers.
# Left out: who owns which partition in billing, since its assignor decides that afresh.
title: 'Imported: billing'
duration: 5m
topics:
  orders: {partitions: 2}
groups:
  billing:
    topics: [orders]
    consumers: [a, b]
    config: {auto.offset.reset: earliest, enable.auto.commit: false, max.poll.records: 200, partition.assignment.strategy: cooperative-sticky, session.timeout.ms: 10000}
    process: {time: 10ms}
    offsets: {orders-0: 1200, orders-1: 900}
steps:
  - {at: 0s, produce: {topic: orders, count: 1250, partition: 0}}
  - {at: 0s, produce: {topic: orders, count: 1400, partition: 1}}
  - {at: 0s, start: billing}
