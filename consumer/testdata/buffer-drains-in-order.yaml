title: poll() drains one partition before the next, and fetches only once the buffer is empty
duration: 20s
topics: {orders: 2}
groups:
  g: {topics: [orders], consumers: [a], config: {auto.offset.reset: earliest, max.poll.records: 10}, process: {time: 100ms}}
steps:
  - {at: 0s, produce: {topic: orders, count: 60, partition: round-robin}}
  - {at: 0s, start: a}
  - {at: 4s, produce: {topic: orders, count: 5, partition: 0}}
  - {at: 5.5s, expect: {partition: orders-0, position: 30}}
  - {at: 5.5s, expect: {partition: orders-1, position: 0}}
  # The poll at 8 s stops on the last record, which does not count as emptying.
  - {at: 8.5s, expect: {position: 60, buffered: 0}}
  - {at: 9.2s, expect: {position: 65}}
