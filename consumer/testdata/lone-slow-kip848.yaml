title: A lone KIP-848 consumer that overruns its poll interval still commits, as its group is empty
duration: 70s
topics: {orders: 1}
groups:
  g:
    topics: [orders]
    consumers: [a]
    config: {group.protocol: consumer, auto.offset.reset: earliest, max.poll.interval.ms: 7000, max.poll.records: 20}
    process: {time: 1s, commit: after-batch}
steps:
  - {at: 0s, produce: {topic: orders, count: 60}}
  - {at: 0s, start: a}
  # The leave takes the place of the heartbeat at 10 s.
  - {at: 10s, expect: {members: 1}}
  - {at: 10.5s, expect: {members: 0}}
  - {at: 70s, expect: {committed: 60, duplicates: 0, happened: {event: lost, times: 3}, never: error}}
