title: A cooperative member that works through a batch after sending JoinGroup sends no heartbeats
duration: 60s
topics: {orders: 2}
groups:
  g:
    topics: [orders]
    consumers: [a, b, c]
    config: {session.timeout.ms: 10000, partition.assignment.strategy: cooperative-sticky}
    process: {time: 1s}
steps:
  - {at: 0s, start: [a, b]}
  - {at: 9.5s, stall: {consumer: a, for: 6s}}
  - {at: 10s, start: c}
  - {at: 13s, produce: {topic: orders, count: 20, partition: 1}}
  # The join phase ends at 15.5 s, and b's session 10 s later.
  - {at: 25s, expect: {never: member-expired}}
  - {at: 26s, expect: {happened: {event: member-expired, consumer: b}}}
  - {at: 34s, expect: {happened: {event: lost, consumer: b}, never: poll-timeout}}
