title: A KIP-848 consumer that polls before its next heartbeat escapes max.poll.interval.ms
duration: 20s
topics: {orders: 1}
groups:
  g: {topics: [orders], consumers: [a], config: {group.protocol: consumer, max.poll.interval.ms: 2000}}
steps:
  - {at: 0s, start: a}
  - {at: 6s, stall: {consumer: a, for: 3s}}
  - {at: 20s, expect: {members: 1, never: [poll-timeout, lost]}}
