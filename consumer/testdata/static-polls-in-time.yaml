title: A static member that overruns its poll interval, but not its session, comes back with no rebalance
duration: 40s
topics: {orders: 2}
groups:
  g: {topics: [orders], consumers: [a, b], config: {group.instance.id: '{name}', max.poll.interval.ms: 10000}}
steps:
  - {at: 0s, start: g}
  - {at: 10s, stall: {consumer: b, for: 20s}}
  - {at: 29s, expect: {members: 2, happened: poll-timeout, never: member-left}}
  - {at: 31s, expect: {generation: 1, happened: [{event: lost, consumer: b}, {event: assigned, consumer: b, times: 2}]}}
