title: close() during a join runs lost, and its LeaveGroup waits behind the JoinGroup
duration: 40s
topics: {orders: 4}
groups:
  g: {topics: [orders], consumers: [a, b, c], config: {partition.assignment.strategy: cooperative-sticky}}
steps:
  - {at: 0s, start: [a, b]}
  - {at: 9.5s, stall: {consumer: b, for: 15s}}
  - {at: 10s, start: c}
  - {at: 14s, stop: a}
  - {at: 24s, expect: {members: 3, happened: {event: lost, consumer: a}, never: closed}}
  - {at: 25.5s, expect: {members: 2, happened: closed}}
