title: One invoice for each order
about: >-
  billing writes invoices to a topic, and mail sends them. A crash and a long pause send some
  twice.
lesson:
  show: [producer, consumers, group, commit, totals]
exercise:
  goal: Have mail read exactly 60 invoices for the 60 orders.
  may-change: ['billing:process.commit', 'mail:isolation.level']
  hints:
    - >-
      The invoices and the commit must count together or not at all. One value of process.commit
      does that.
    - What does a reader see of a transaction that was aborted?
  solution: {'billing:process.commit': transaction, 'mail:isolation.level': read_committed}
  tempting: {'billing:process.commit': transaction}
  why: >-
    It takes both sides. The writer's transaction marks the first attempt as aborted, and only a
    read_committed reader leaves it out.
duration: 70s
topics:
  orders: {partitions: 1}
  invoices: {partitions: 1}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, max.poll.records: 20, session.timeout.ms: 10000}
    process: {time: 200ms, commit: after-batch, output: invoices}
  mail:
    topics: [invoices]
    consumers: [m]
    config: {auto.offset.reset: earliest}
steps:
  - {at: 0s, produce: {topic: orders, count: 60}}
  - {at: 0s, start: [a, m]}
  - {at: 9.5s, crash: a}
  - {at: 10s, start: a}
  - {at: 21.2s, freeze: {consumer: a, for: 15s}}
  - {at: 70s, expect: {group: billing, committed: 60, lost: 0}}
  - {at: 70s, expect: {group: mail, processed: 60}}
